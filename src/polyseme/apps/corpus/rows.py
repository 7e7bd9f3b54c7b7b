"""Reading Parquet. A row is a record of JSON Lines, and its number, from 1, stands for the line."""

import base64
import math
import zlib
from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from polyseme.errors import InputError
from polyseme.formats.entry import Entry
from polyseme.formats.jsonl import from_record

_BATCH_ROWS = 256
_UNREADABLE = (pa.ArrowException, OSError, EOFError, zlib.error)


class Rows:
    def __init__(self, stream: IO[bytes], name: str) -> None:
        self._name = name
        self._read = 0
        try:
            # Without a buffer, a whole row group is read at once, and a file may be one group.
            self._file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        except _UNREADABLE as error:
            raise InputError(f"Can't read {name} as Parquet: {error}") from error
        self._columns = self._file.schema_arrow.names
        if "text" not in self._columns:
            raise InputError(f'{name} has no column "text". Rename one of {", ".join(self._columns[:20])}.')

    def share(self) -> float:
        return self._read / max(self._file.metadata.num_rows, 1)

    def __iter__(self) -> Iterator[Entry | InputError]:
        try:
            for batch in self._file.iter_batches(_BATCH_ROWS, use_threads=False):
                batch = batch.cast(pa.schema(map(_with_times_as_text, batch.schema)))
                for row in range(batch.num_rows):
                    self._read += 1
                    yield self._entry(batch.slice(row, 1))
        except _UNREADABLE as error:
            raise InputError(f"Can't read {self._name} from row {self._read + 1}: {error}") from error

    def _entry(self, row: pa.RecordBatch) -> Entry | InputError:
        try:
            record = row.to_pylist()[0]
            # Older writers don't mark a column of bytes as text.
            for field in ("text", "lang"):
                if isinstance(record.get(field), bytes):
                    record[field] = record[field].decode()
            return Entry(from_record(_as_json(record)), self._read)
        except UnicodeError:
            return InputError(f"{self._name}, line {self._read}: not valid utf-8, which Parquet requires.")
        except (ValueError, OverflowError) as error:
            return InputError(f"{self._name}, line {self._read}: {error}")


def _with_times_as_text(field: pa.Field) -> pa.Field:
    """Python's own types can't hold nanoseconds, and Arrow would use pandas's only where that is installed."""
    timed = pa.types.is_timestamp(field.type) or pa.types.is_time(field.type)
    return field.with_type(pa.string()) if timed else field


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_json(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(inner) for inner in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value if value is None or isinstance(value, str | int) else str(value)
