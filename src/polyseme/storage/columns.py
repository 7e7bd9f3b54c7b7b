"""Strings and ragged lists as flat arrays, so that they can be memory-mapped."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from zlib import crc32

import numpy as np

Arrays = dict[str, np.ndarray]


def starts_of(lengths: np.ndarray | Sequence[int]) -> np.ndarray:
    """Offsets of consecutive rows: row i is `starts[i]:starts[i + 1]`."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def rows_of(starts: np.ndarray) -> np.ndarray:
    """For each item, the row that holds it."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def group(rows: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Offsets of `count` rows, and the stable order that brings each row's items together."""
    return starts_of(np.bincount(rows, minlength=count)), np.argsort(rows, kind="stable").astype(np.int32)


def gather(starts: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Offsets and item indices of the chosen rows, laid end to end."""
    first = starts[rows].astype(np.int64)
    lengths = starts[rows + 1] - first
    gathered = starts_of(lengths)
    return gathered, np.repeat(first - gathered[:-1], lengths) + np.arange(gathered[-1])


class Strings:
    """A list of strings."""

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        # A memoryview is indexed several times faster than an array.
        self._bytes = arrays[f"{name}.bytes"].data
        self._starts = arrays[f"{name}.starts"].data

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, index: int) -> str:
        return str(self._bytes[self._starts[index] : self._starts[index + 1]], "utf-8")

    def __iter__(self) -> Iterator[str]:
        content = self._bytes.tobytes()
        return (content[start:end].decode() for start, end in pairwise(self._starts))

    @staticmethod
    def pack(name: str, strings: Sequence[str], base: Mapping[str, np.ndarray] | None = None) -> Arrays:
        """The arrays for `strings`, placed after those that `base` has under this name."""
        encoded = [string.encode() for string in strings]
        content = np.frombuffer(b"".join(encoded), np.uint8)
        starts = starts_of(np.fromiter(map(len, encoded), np.int64, len(encoded)))
        if base:
            starts = np.concatenate([base[f"{name}.starts"][:-1], starts + len(base[f"{name}.bytes"])])
            content = np.concatenate([base[f"{name}.bytes"], content])
        return {f"{name}.bytes": content, f"{name}.starts": starts.astype(np.min_scalar_type(starts[-1]))}


class Index(Strings):
    """A list of distinct strings that also finds a string's position."""

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        super().__init__(arrays, name)
        self._hashes = arrays[f"{name}.hashes"].data
        self._order = arrays[f"{name}.order"].data

    def find(self, string: str) -> int:
        """The position, or -1."""
        encoded = string.encode("utf-8", "surrogatepass")
        code = crc32(encoded)
        hashes = self._hashes
        slot = bisect_left(hashes, code)
        while slot < len(hashes) and hashes[slot] == code:
            index = self._order[slot]
            if self._bytes[self._starts[index] : self._starts[index + 1]] == encoded:
                return index
            slot += 1
        return -1

    @staticmethod
    def pack(name: str, strings: Sequence[str], base: Mapping[str, np.ndarray] | None = None) -> Arrays:
        hashes = np.fromiter((crc32(string.encode()) for string in strings), np.uint32, len(strings))
        order = np.arange(len(strings), dtype=np.int32)
        if base:
            hashes = np.concatenate([base[f"{name}.hashes"], hashes])
            order = np.concatenate([base[f"{name}.order"], order + len(base[f"{name}.order"])])
        by_hash = np.argsort(hashes, kind="stable")
        index = {f"{name}.hashes": hashes[by_hash], f"{name}.order": order[by_hash]}
        return Strings.pack(name, strings, base) | index


def distinct(codes: np.ndarray) -> np.ndarray:
    """The sorted values of `np.unique`, which hashes, and takes many times as long over millions of integers."""
    ordered = np.sort(codes)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])
