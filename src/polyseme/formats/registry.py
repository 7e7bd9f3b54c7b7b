"""The formats by name and by extension. A module is imported only when its format is used."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from importlib.util import find_spec
from pathlib import PurePath
from typing import Any, NamedTuple

from polyseme.display.rows import Style
from polyseme.errors import InputError, OptionError
from polyseme.formats.entry import Entry, Results
from polyseme.storage.decoding import PDF, WORD, Source, name_of, strictly


class Format(NamedTuple):
    module: str
    """In this package. A reader has `salvage(source, encoding, name)`, a writer `write(results, style)`."""
    extensions: tuple[str, ...]
    option: str = ""
    """What else a reader takes: `split` for running text, or `column` for a table."""
    arguments: Mapping[str, Any] = {}
    """What else a writer is given."""


READERS = {
    "text": Format("plain", (".txt", ".text", ""), "split"),
    "markdown": Format("markdown", (".md", ".markdown"), "split"),
    "html": Format("web_page", (".html", ".htm", ".xhtml"), "split"),
    "srt": Format("subtitles", (".srt",), "split"),
    "vtt": Format("subtitles", (".vtt",), "split"),
    "jsonl": Format("jsonl", (".jsonl", ".ndjson")),
    "json": Format("jsonl", (".json",)),
    "csv": Format("spreadsheet", (".csv",), "column"),
    "tsv": Format("spreadsheet", (".tsv", ".tab"), "column"),
    "conllu": Format("conllu", (".conllu",)),
    "xml": Format("raganato", (".xml",)),
}
WRITERS = {
    "table": Format("table", ()),
    "jsonl": Format("jsonl", (".jsonl", ".ndjson", ".json")),
    "csv": Format("word_rows", (".csv",)),
    "tsv": Format("word_rows", (".tsv",), arguments={"delimiter": "\t"}),
    "parquet": Format("parquet", (".parquet", ".pq")),
    "conllu": Format("conllu_writer", (".conllu",)),
    "key": Format("key", (".key", ".key.txt")),
    "html": Format("html", (".html", ".htm")),
}
BINARY = {".pdf": PDF} | dict.fromkeys(
    (".docx", ".doc", ".odt", ".rtf", ".xlsx", ".xls", ".ods", ".pptx"), WORD
)
"""What people bring that we neither read nor write."""


def format_of(path: str, formats: Mapping[str, Format]) -> str | None:
    """The format that a file's extension stands for, in any letter case and before any `.gz`."""
    name = PurePath(path).name.lower().removesuffix(".gz")
    for found, format in formats.items():
        if any(name.endswith(each) if each else not PurePath(name).suffix for each in format.extensions):
            return found
    return None


def binary_kind(path: str) -> str | None:
    return BINARY.get(PurePath(path).suffix.lower())


def read(
    source: Source,
    format: str | None = None,
    encoding: str | None = None,
    split: str | None = None,
    name: str | None = None,
    column: str | None = None,
) -> Iterator[Entry]:
    """A file's documents, lazily. Without `format` its extension decides, and a stream is plain text."""
    name = name or name_of(source)
    format = format or format_of(name, READERS)
    if format not in READERS:
        if kind := binary_kind(name):
            raise InputError(f"{name} is {kind}")
        raise OptionError(
            f"Can't tell the format of {name}. Name it .txt, .jsonl, .csv or the like, "
            f"or give --input-format {'|'.join(READERS)}."
        )
    if split and READERS[format].option != "split":
        raise OptionError(
            f"--split is for plain text, and {name} is {format}, which marks its own documents."
        )
    if column and READERS[format].option != "column":
        raise OptionError(f"--column is for CSV and TSV, and {name} is {format}.")
    return strictly(salvage(source, format, encoding, name, split, column))


def salvage(
    source: Source, format: str, encoding: str | None, name: str, split: str | None, column: str | None
) -> Iterator[Entry | InputError]:
    """`read`, but with an error in place of each bad record, where the format can go on after one."""
    module, _, option, _ = READERS[format]
    options = {"split": split or "paragraph", "column": column}
    reader = import_module(f"polyseme.formats.{module}").salvage
    return reader(source, encoding, name, **({option: options[option]} if option else {}))


def require_writer(format: str) -> None:
    if format not in WRITERS:
        raise OptionError(f"--format takes {', '.join(WRITERS)}, not {format!r}.")
    if format == "parquet" and not find_spec("pyarrow"):
        raise OptionError('Parquet needs pyarrow. In a clone, run: pip install ".[batch]". Or write CSV.')


def write(results: Results, format: str, style: Style) -> Iterator[bytes]:
    """The output, a document at a time."""
    require_writer(format)
    module, _, _, arguments = WRITERS[format]
    return import_module(f"polyseme.formats.{module}").write(results, style, **arguments)
