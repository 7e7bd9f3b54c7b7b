"""Named arrays in one memory-mapped, checksummed safetensors file."""

import json
import mmap
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import xxhash

from polyseme.errors import DataError
from polyseme.storage.files import is_writable, replacing

DTYPES = {
    "BOOL": "?", "U8": "u1", "I8": "i1", "U16": "<u2", "I16": "<i2", "U32": "<u4", "I32": "<i4",
    "U64": "<u8", "I64": "<i8", "F16": "<f2", "F32": "<f4", "F64": "<f8",
}  # fmt: skip
BLANK_CHECKSUM = "0" * 16


class Bundle(NamedTuple):
    arrays: Mapping[str, np.ndarray]
    meta: Mapping[str, Any]
    """Anything that JSON can hold."""
    checksum: str = ""
    """Of the whole file. Empty until the bundle is saved."""


def save(path: Path, bundle: Bundle) -> None:
    from safetensors.numpy import save_file

    arrays = {name: np.ascontiguousarray(array) for name, array in bundle.arrays.items()}
    # One metadata key, because safetensors writes several in an order that differs from run to run.
    metadata = {"polyseme": BLANK_CHECKSUM + json.dumps(bundle.meta, sort_keys=True)}
    with replacing(path) as scratch:
        scratch.touch()
        mode = scratch.stat().st_mode
        save_file(arrays, scratch, metadata)
        scratch.chmod(mode)  # safetensors makes its files private to their owner
        position, _, checksum = _checksum(scratch)
        with scratch.open("r+b") as file:
            file.seek(position)
            file.write(checksum.encode())


def load(path: Path) -> Bundle:
    """Map a file, after checking every byte of it."""
    try:
        _, stated, checksum = _checksum(path)
        # Before mapping it, since Windows won't let a mapped file be replaced by a sound one.
        if stated != checksum:
            raise ValueError("its checksum differs")
        arrays, metadata = map_safetensors(path)
        meta = metadata["polyseme"][len(checksum) :]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise DataError(f"{path} is missing or damaged ({error}). Restore it from a good copy.") from error
    return Bundle(arrays, json.loads(meta), checksum)


def cached(path: Path, build: Callable[[], Bundle]) -> Bundle:
    """Open `path`, first building it if it is absent or damaged. Concurrent callers share one build."""
    try:
        return load(path)
    except DataError:
        pass
    from filelock import FileLock
    from safetensors import SafetensorError

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            try:
                return load(path)
            except DataError:
                for leftover in path.parent.glob(f".{path.name}.*.part"):
                    leftover.unlink()
                save(path, build())
                return load(path)
    except (OSError, SafetensorError) as error:
        raise DataError(
            f"Can't write {path} ({error}). Free some space, or set POLYSEME_HOME to a writable folder."
        ) from error


def derived(folder: Path | None, name: str, build: Callable[[], Bundle]) -> Bundle:
    """`cached`, but a read-only folder serves what it wasn't prepared for too, more slowly."""
    path = folder and folder / f"{name}.safetensors"
    return cached(path, build) if path and (path.exists() or is_writable(path.parent)) else build()


def map_safetensors(path: Path) -> tuple[dict[str, np.ndarray], dict[str, str]]:
    """Read-only views of a file's arrays. The library's own loader copies, so processes couldn't share."""
    with path.open("rb") as file:
        memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    body = 8 + int.from_bytes(memory[:8], "little")
    header = json.loads(memory[8:body])
    metadata = header.pop("__metadata__", {})
    arrays = {}
    for name, spec in header.items():
        start, end = spec["data_offsets"]
        dtype = np.dtype(DTYPES[spec["dtype"]])
        flat = np.frombuffer(memory, dtype, (end - start) // dtype.itemsize, body + start)
        arrays[name] = flat.reshape(spec["shape"])
    return arrays, metadata


def _checksum(path: Path) -> tuple[int, str, str]:
    """Where the file states its checksum, what it states, and the checksum of everything around that."""
    marker = b'"polyseme":"'
    digest = xxhash.xxh3_64()
    with path.open("rb", buffering=0) as file:
        head = file.read(64)
        position = head.index(marker) + len(marker)
        digest.update(head[:position] + head[position + len(BLANK_CHECKSUM) :])
        # Reading through a small buffer keeps the file out of this process's resident memory.
        buffer = memoryview(bytearray(1 << 18))
        while size := file.readinto(buffer):
            digest.update(buffer[:size])
    return position, head[position : position + len(BLANK_CHECKSUM)].decode(), digest.hexdigest()
