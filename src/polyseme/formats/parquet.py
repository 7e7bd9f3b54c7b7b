"""Writing Parquet, with a row for each word."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from polyseme.display.rows import Style
from polyseme.formats.entry import Results, encode
from polyseme.formats.jsonl import dumps
from polyseme.formats.records import word_records

_CHUNK_DOCUMENTS = 200
_GROUP_ROWS = 100_000
_TEXT, _WHOLE = pa.string(), pa.int64()
_SENSE = [(name, _TEXT) for name in ("ili", "definition", "supersense", "sensekey", "answer")]
_CHOICE = [("lemma", _TEXT), ("pos", _TEXT), ("synset", _TEXT), ("score", pa.float64())]
SCHEMA = pa.schema(
    [
        ("file", _TEXT),
        ("line", _WHOLE),
        ("id", _TEXT),
        ("lang", _TEXT),
        ("text", _TEXT),
        ("start", _WHOLE),
        ("end", _WHOLE),
        *_CHOICE,
        ("source", _TEXT),
        *_SENSE,
        ("guessed", pa.bool_()),
        ("target", _TEXT),
        ("spans", pa.list_(pa.list_(_WHOLE))),
        ("candidates", pa.list_(pa.struct([*_CHOICE, *_SENSE, ("guessed", pa.bool_())]))),
        ("meaning", _TEXT),
        ("meaning_score", pa.float64()),
    ]
)


def schema_of(sentences: bool, translated: bool = False) -> pa.Schema:
    translations = [("translations", pa.list_(_TEXT)), ("translation_scores", pa.list_(pa.float64()))]
    return pa.schema([*SCHEMA, *translations * translated, *[("sentence", _TEXT)] * sentences])


def write(results: Results, style: Style) -> Iterator[bytes]:
    results = iter(results)
    first = list(islice(results, 1))
    signature = first[0][1].signature if first else ""
    schema, results = schema_of(style.sentences, "|to:" in signature), chain(first, results)
    chunks = iter(lambda: list(islice(results, _CHUNK_DOCUMENTS)), [])
    with TemporaryFile() as file:
        join((pack(None, chunk, style, schema) for chunk in chunks), file, signature, schema)
        file.seek(0)
        yield from iter(lambda: file.read(1 << 20), b"")


def pack(name: str | None, results: Results, style: Style, schema: pa.Schema = SCHEMA) -> bytes:
    """One chunk's rows, as an Arrow stream."""
    rows: list[dict[str, Any]] = []
    for entry, document in results:
        # One column has one type, and ids may be of any.
        id = (
            document.id
            if document.id is None or isinstance(document.id, str)
            else dumps(document.id).decode()
        )
        shared = {"file": name, "line": entry.line, "id": id}
        rows += (word | shared for word in word_records(document, style))
    try:
        words = pa.array(rows, pa.struct(schema))
    except UnicodeError:
        words = pa.array(_without_surrogates(rows), pa.struct(schema))
    sink = pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    with pa.ipc.new_stream(sink, schema, options=options) as writer:
        writer.write_batch(pa.RecordBatch.from_struct_array(words))
    return sink.getvalue().to_pybytes()


def _without_surrogates(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_surrogates(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_without_surrogates(inner) for inner in value]
    return encode(value).decode() if isinstance(value, str) else value


def join(payloads: Iterable[bytes], file: IO[bytes], signature: str, schema: pa.Schema = SCHEMA) -> None:
    """Write what `pack` made as one Parquet file, holding a row group at a time."""
    with pq.ParquetWriter(file, schema.with_metadata({"signature": signature}), compression="zstd") as writer:
        group: list[pa.Table] = []
        rows = 0
        for payload in payloads:
            # A chunk that an earlier version saved may lack the newer columns.
            saved = pa.ipc.open_stream(payload).read_all()
            group.append(pa.concat_tables([schema.empty_table(), saved], promote_options="default"))
            rows += group[-1].num_rows
            if rows >= _GROUP_ROWS:
                writer.write_table(pa.concat_tables(group))
                group, rows = [], 0
        if rows:
            writer.write_table(pa.concat_tables(group))
