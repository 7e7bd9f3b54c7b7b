"""A folder on any file system that fsspec knows."""

import os
import posixpath
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import xxhash
from fsspec.core import url_to_fs
from fsspec.implementations.local import LocalFileSystem

from polyseme.errors import DataError, OptionError


class Folder:
    """Files are named relative to it, with `/`."""

    def __init__(self, url: str) -> None:
        self._url = url
        try:
            self.fs, root = url_to_fs(url)
        except (ImportError, ValueError) as error:
            raise OptionError(f"Can't open {url}: {error}") from error
        self.local = isinstance(self.fs, LocalFileSystem)
        self.root: str = Path(root).resolve().as_posix() if self.local else root

    def __str__(self) -> str:
        return self._url

    def path(self, name: str) -> str:
        return posixpath.join(self.root, name) if name else self.root

    def shown(self, name: str) -> str:
        return posixpath.join(self._url, name)

    def holds(self, other: "Folder", name: str = "") -> bool:
        """Whether `other`, or a name in it, is this folder or lies inside it, by whatever links."""
        if type(self.fs) is not type(other.fs):
            return False
        path = Path(other.path(name))
        return (Path(os.path.realpath(path)) if self.local else path).is_relative_to(self.root)

    def exists(self, name: str) -> bool:
        return bool(self.fs.lexists(self.path(name)))

    def names(self, folder: str) -> list[str]:
        if not self.exists(folder):
            return []
        return sorted(
            posixpath.basename(path.rstrip("/")) for path in self.fs.ls(self.path(folder), detail=False)
        )

    def open(self, name: str) -> IO[bytes]:
        return self.fs.open(self.path(name), "rb")

    def read(self, name: str) -> bytes:
        return self.fs.cat_file(self.path(name))

    def checksum(self, name: str) -> str:
        digest = xxhash.xxh3_128()
        with self.open(name) as file:
            while block := file.read(1 << 20):
                digest.update(block)
        return digest.hexdigest()

    def remove(self, name: str) -> None:
        with suppress(FileNotFoundError):
            self.fs.rm_file(self.path(name))

    def remove_folder(self, name: str) -> None:
        with suppress(FileNotFoundError):
            self.fs.rm(self.path(name), recursive=True)

    @contextmanager
    def writing(self, name: str, scratch_folder: str) -> Iterator[IO[bytes]]:
        """The file takes its name only if the block succeeds, and only once it is on the disk."""
        scratch = f"{scratch_folder}/{secrets.token_hex(8)}"
        try:
            self.fs.makedirs(self.path(scratch_folder), exist_ok=True)
            with self.fs.open(self.path(scratch), "wb") as file:
                yield file
                if self.local:
                    file.flush()
                    os.fsync(file.fileno())
            self.fs.makedirs(self.path(posixpath.dirname(name)), exist_ok=True)
            self.fs.mv(self.path(scratch), self.path(name))
        except OSError as error:
            raise DataError(
                f"Can't write {self.shown(name)}: {error.strerror or error}. "
                "Make room there, or mend that; the same command resumes."
            ) from error
        finally:
            with suppress(OSError):
                self.remove(scratch)
