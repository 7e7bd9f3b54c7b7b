"""Plain text, cut into documents at blank lines, at every line, or not at all."""

from collections.abc import Iterable, Iterator
from itertools import chain

from polyseme.document import Passage
from polyseme.errors import InputError, OptionError
from polyseme.formats.entry import Entry
from polyseme.limits import MAX_DOCUMENT_CHARS, MAX_DOCUMENT_LINES, document_too_long, over_limit
from polyseme.storage.decoding import Source, name_of, salvage_lines, strictly

SPLITS = ("line", "paragraph", "file")
_REMEDY = "Add blank lines, or use --split line."


def entries(
    source: Source, encoding: str | None = None, name: str | None = None, split: str = "paragraph"
) -> Iterator[Entry]:
    return strictly(salvage(source, encoding, name, split))


def salvage(
    source: Source, encoding: str | None = None, name: str | None = None, split: str = "paragraph"
) -> Iterator[Entry | InputError]:
    """Documents are numbered from 1; lines keep their numbers in the file, though blank ones are skipped."""
    if split not in SPLITS:
        raise OptionError(f"--split takes {', '.join(SPLITS)}, not {split!r}.")
    name = name or name_of(source)
    lines = enumerate(salvage_lines(source, encoding, name, limit=MAX_DOCUMENT_CHARS), 1)
    if split != "line":
        yield from _runs(lines, name, split == "paragraph")
        return
    for number, line in lines:
        if isinstance(line, InputError):
            yield line
        elif not line.isspace():
            yield Entry(Passage(line.rstrip("\r\n"), number), number)


def _runs(
    lines: Iterable[tuple[int, str | InputError]], name: str, paragraphs: bool
) -> Iterator[Entry | InputError]:
    """A bad line spoils its whole run, which keeps its number, so that mending it changes no other id."""
    run: list[str] = []
    count = first = size = 0
    spoiled = False
    for number, line in chain(lines, [(0, "")]):
        if isinstance(line, str) and (not line or (paragraphs and line.isspace())):
            if not spoiled and (text := "".join(run)) and not text.isspace():
                yield Entry(Passage(text.rstrip("\r\n") if paragraphs else text, count), first)
            run, first, size, spoiled = [], 0, 0, False
            continue
        if not first:
            first, count = number, count + 1
        if isinstance(line, InputError):
            spoiled = True
            yield line
        elif not spoiled:
            run.append(line)
            size += len(line)
            if size > MAX_DOCUMENT_CHARS and (
                not paragraphs or size - len(line) + len(line.rstrip("\r\n")) > MAX_DOCUMENT_CHARS
            ):
                spoiled = True
                yield document_too_long(f"{name}, line {first}", _REMEDY)
            elif len(run) > MAX_DOCUMENT_LINES:
                spoiled = True
                yield over_limit(f"{name}, line {first}", "document", MAX_DOCUMENT_LINES, "lines", _REMEDY)
