"""The formats by name and by extension. A module is imported only when its format is used."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import PurePath
from typing import NamedTuple

from polyseme.display.rows import Style
from polyseme.errors import OptionError
from polyseme.formats.entry import Entry, Results
from polyseme.storage.decoding import Source, name_of


class Format(NamedTuple):
    module: str
    """In this package. A reader has `entries(source, encoding, name)`, a writer `write(results, style)`."""
    extensions: tuple[str, ...]


READERS = {
    "text": Format("plain", (".txt", ".text", ".md", "")),
    "jsonl": Format("jsonl", (".jsonl", ".ndjson", ".json")),
    "conllu": Format("conllu", (".conllu",)),
    "xml": Format("raganato", (".xml",)),
}
WRITERS = {
    "table": Format("table", ()),
    "jsonl": Format("jsonl", (".jsonl", ".ndjson", ".json")),
    "conllu": Format("conllu_writer", (".conllu",)),
    "key": Format("key", (".key", ".key.txt")),
    "html": Format("html", (".html", ".htm")),
}


def format_of(path: str, formats: dict[str, Format]) -> str | None:
    """The format that a file's extension stands for, in any letter case and before any `.gz`."""
    name = PurePath(path).name.lower().removesuffix(".gz")
    for found, (_, extensions) in formats.items():
        if any(
            name.endswith(extension) if extension else not PurePath(name).suffix for extension in extensions
        ):
            return found
    return None


def read(
    source: Source,
    format: str | None = None,
    encoding: str | None = None,
    split: str | None = None,
    name: str | None = None,
) -> Iterator[Entry]:
    """A file's documents, lazily. Without `format` its extension decides, and a stream is plain text."""
    name = name or name_of(source)
    format = format or format_of(name, READERS)
    if format not in READERS:
        raise OptionError(
            f"Can't tell the format of {name}. Name it .txt, .jsonl, .conllu or .xml, "
            f"or give --input-format {'|'.join(READERS)}."
        )
    entries = import_module(f"polyseme.formats.{READERS[format].module}").entries
    if format == "text":
        return entries(source, encoding, name, split or "paragraph")
    if split:
        raise OptionError(
            f"--split is for plain text, and {name} is {format}, which marks its own documents."
        )
    return entries(source, encoding, name)


def write(results: Results, format: str, style: Style) -> Iterator[bytes]:
    """The output, a document at a time."""
    if format not in WRITERS:
        raise OptionError(f"--format takes {', '.join(WRITERS)}, not {format!r}.")
    return import_module(f"polyseme.formats.{WRITERS[format].module}").write(results, style)
