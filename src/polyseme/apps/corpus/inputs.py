"""Finding a corpus's files, and cutting each into chunks as it is read."""

import gzip
import posixpath
from collections.abc import Callable, Iterable, Iterator
from typing import IO, NamedTuple

from polyseme.apps.corpus.folder import Folder
from polyseme.apps.corpus.job import Job
from polyseme.apps.corpus.ledger import MANIFEST, RECORDS
from polyseme.errors import InputError
from polyseme.formats import jsonl, registry
from polyseme.formats.entry import Entry
from polyseme.formats.tagging import in_context
from polyseme.text.identify import Identifier
from polyseme.text.surroundings import Surroundings

FORMATS = {name: format for name, format in registry.READERS.items() if name != "xml"} | {
    "parquet": registry.Format("", (".parquet", ".pq"))
}
_PASSED_BYTES = 4_000_000
"""Of the fields that pass through a chunk. They cost no tagging, but they do take memory."""


class Input(NamedTuple):
    name: str
    format: str
    size: int


class Piece(NamedTuple):
    items: list[Entry | InputError]
    chars: int
    share: float
    """How much of the file has been read. It is for the progress bar only."""
    last: bool


def find_inputs(
    source: Folder, output: Folder, format: str | None, skip: Callable[[str, str], None], under: str = ""
) -> Iterator[Input]:
    """In order of name. `skip` gets every other name, with the reason."""
    for found in sorted(source.fs.ls(source.path(under), detail=True), key=lambda found: found["name"]):
        path = found["name"].rstrip("/")
        if path == source.path(under).rstrip("/"):  # An object store's marker for the folder itself.
            continue
        base = posixpath.basename(path)
        name = posixpath.join(under, base)
        is_folder, is_link = found["type"] == "directory", found.get("islink")
        if base.startswith(".") or base == RECORDS:
            skip(name, "it is hidden" if base != RECORDS else "it holds a run's records")
        elif (is_folder or is_link) and output.holds(source, name) and not output.holds(source):
            skip(name, "it is this run's output")
        elif is_folder and source.exists(f"{name}/{MANIFEST}"):
            skip(name, "it is another run's output")
        elif is_folder:
            try:
                yield from find_inputs(source, output, format, skip, name)
            except OSError as error:
                raise InputError(
                    f"Can't list {source.shown(name)}: {error.strerror or error}. Mend that, or move it away."
                ) from error
        elif not (source.fs.isfile(path) if is_link else found["type"] == "file"):
            skip(name, "it is neither a file nor a link to one")
        elif known := format or registry.format_of(name, FORMATS):
            yield Input(name, known, found["size"] or 0)
        else:
            kind = registry.binary_kind(name)
            skip(
                name,
                f"it is {kind.rstrip('.')}"
                if kind
                else "its extension is not that of a format that batch reads",
            )


def pieces(
    source: Folder, input: Input, job: Job, identifier: Identifier | None, chars: int, records: int
) -> Iterator[Piece]:
    """A piece ends once it has that many characters or records. The last may be empty."""
    with source.open(input.name) as raw:
        items: list[Entry | InputError] = []
        size = passed = 0
        found, share = _items(raw, input, job)
        if identifier:
            found = in_context(found, Surroundings(identifier, FORMATS[input.format].option != "split"))
        for item in found:
            if isinstance(item, Entry):
                item = item._replace(original=None)
                size += len(item.passage.text)
                passed += len(jsonl.dumps(item.passage.extra))
            items.append(item)
            if size >= chars or len(items) >= records or passed >= _PASSED_BYTES:
                yield Piece(items, size, share(), False)
                items, size, passed = [], 0, 0
        yield Piece(items, size, 1, True)


def _items(
    raw: IO[bytes], input: Input, job: Job
) -> tuple[Iterable[Entry | InputError], Callable[[], float]]:
    name = input.name
    stream: IO[bytes] = gzip.GzipFile(fileobj=raw) if name.lower().endswith(".gz") else raw  # type: ignore[assignment]

    def share() -> float:
        return raw.tell() / max(input.size, 1)

    if input.format == "parquet":
        from polyseme.apps.corpus.rows import Rows

        rows = Rows(stream, name)
        return rows, rows.share
    return registry.salvage(stream, input.format, job.encoding, name, job.split, job.column), share
