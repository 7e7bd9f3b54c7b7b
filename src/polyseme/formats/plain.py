"""Plain text, cut into documents at blank lines, at every line, or not at all."""

from collections.abc import Iterable, Iterator

from polyseme.decoding import Source, name_of, read_lines
from polyseme.document import Passage
from polyseme.errors import OptionError
from polyseme.formats.entry import Entry
from polyseme.limits import MAX_DOCUMENT_CHARS, document_too_long

SPLITS = ("line", "paragraph", "file")


def entries(
    source: Source, encoding: str | None = None, name: str | None = None, split: str = "paragraph"
) -> Iterator[Entry]:
    """Documents are numbered from 1; lines keep their numbers in the file, though blank ones are skipped."""
    if split not in SPLITS:
        raise OptionError(f"--split takes {', '.join(SPLITS)}, not {split!r}.")
    name = name or name_of(source)
    lines = enumerate(read_lines(source, encoding, name, limit=MAX_DOCUMENT_CHARS), 1)
    if split == "line":
        for number, line in lines:
            if not line.isspace():
                yield Entry(Passage(line.rstrip("\r\n"), number), number)
        return
    for count, (first, text) in enumerate(_runs(lines, name, split == "paragraph"), 1):
        if not text.isspace():
            yield Entry(Passage(text, count), first)


def _runs(lines: Iterable[tuple[int, str]], name: str, paragraphs: bool) -> Iterator[tuple[int, str]]:
    run: list[str] = []
    first = size = 0
    for number, line in lines:
        if paragraphs and line.isspace():
            if run:
                yield first, "".join(run).rstrip("\r\n")
                run, size = [], 0
            continue
        if not run:
            first = number
        run.append(line)
        size += len(line)
        if size > MAX_DOCUMENT_CHARS and (
            not paragraphs or size - len(line) + len(line.rstrip("\r\n")) > MAX_DOCUMENT_CHARS
        ):
            raise document_too_long(f"{name}, line {first}", "Add blank lines, or use --split line.")
    if run:
        yield first, "".join(run).rstrip("\r\n") if paragraphs else "".join(run)
