"""A folder on any file system that fsspec knows."""

import os
import posixpath
import secrets
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from glob import has_magic
from pathlib import Path
from typing import IO, Any

import xxhash
from fsspec.core import split_protocol, url_to_fs
from fsspec.implementations.local import LocalFileSystem

from polyseme.apps.corpus.remote import RemoteFile, RemoteSystem
from polyseme.errors import DataError, OptionError

_S3 = ("s3", "s3a")


class Folder:
    """Files are named relative to it, with `/`."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._s3 = split_protocol(url)[0] in _S3
        try:
            fs, root = url_to_fs(url)
        except (ImportError, ValueError) as error:
            if isinstance(error, ImportError) and self._s3:
                raise OptionError(f'{url} needs s3fs. Run: pip install "s3fs>=2025.1"') from error
            raise OptionError(f"Can't open {url}: {error}") from error
        self._kind = type(fs)
        self.local = isinstance(fs, LocalFileSystem)
        self.fs: Any = fs if self.local else RemoteSystem(fs, url)
        self.root: str = Path(root).resolve().as_posix() if self.local else root
        if self._s3:
            self._find_bucket()

    def __str__(self) -> str:
        return self._url

    def path(self, name: str) -> str:
        return posixpath.join(self.root, name) if name else self.root

    def shown(self, name: str) -> str:
        return posixpath.join(self._url, name)

    def holds(self, other: "Folder", name: str = "") -> bool:
        """Whether `other`, or a name in it, is this folder or lies inside it, by whatever links."""
        if self._kind is not other._kind:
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
        return self._open(name, "rb")

    def read(self, name: str) -> bytes:
        return self.fs.cat_file(self.path(name))

    def checksum(self, name: str) -> str:
        digest = xxhash.xxh3_128()
        with self.open(name) as file:
            while block := file.read(1 << 20):
                digest.update(block)
        return digest.hexdigest()

    def make_folder(self, name: str) -> None:
        # S3 has no folders, and s3fs would make a bucket of a misspelt name.
        if not self._s3:
            self.fs.makedirs(self.path(name), exist_ok=True)

    def remove(self, name: str) -> None:
        with suppress(FileNotFoundError):
            self.fs.rm_file(self.path(name))

    def remove_folder(self, name: str) -> None:
        path = self.path(name)
        with suppress(FileNotFoundError):
            if self.local or not has_magic(path):
                self.fs.rm(path, recursive=True)
            else:  # `rm` would take out[1] for a pattern, and empty the folder out1.
                for file in self.fs.find(path):
                    self.fs.rm_file(file)

    def writing(self, name: str, scratch_folder: str) -> AbstractContextManager[IO[bytes]]:
        """The file takes its name only if the block succeeds, and only once it is on the disk."""
        return self._uploading(name) if self._s3 else self._renaming(name, scratch_folder)

    @contextmanager
    def _uploading(self, name: str) -> Iterator[IO[bytes]]:
        """S3 shows an object only when its upload ends. To rename one would be to copy it."""
        file = self._open(name, "wb")
        try:
            yield file
            file.close()
        except BaseException as error:
            file.abandon()
            if isinstance(error, FileNotFoundError):
                raise DataError(
                    f"Can't write {self.shown(name)}: {error}. Mend that; the same command resumes."
                ) from error
            raise

    @contextmanager
    def _renaming(self, name: str, scratch_folder: str) -> Iterator[IO[bytes]]:
        scratch = f"{scratch_folder}/{secrets.token_hex(8)}"
        try:
            self.make_folder(scratch_folder)
            with self._open(scratch, "wb") as file:
                yield file
                if self.local:
                    file.flush()
                    os.fsync(file.fileno())
            self.make_folder(posixpath.dirname(name))
            self.fs.mv(self.path(scratch), self.path(name))
        except OSError as error:
            raise DataError(
                f"Can't write {self.shown(name)}: {error.strerror or error}. "
                "Make room there, or mend that; the same command resumes."
            ) from error
        finally:
            with suppress(OSError, DataError):
                self.remove(scratch)

    def _open(self, name: str, mode: str) -> Any:
        file = self.fs.open(self.path(name), mode)
        return file if self.local else RemoteFile(file, self._url)

    def _find_bucket(self) -> None:
        """To s3fs, a missing bucket looks like an empty folder. A listing also says why it is refused."""
        if not self.root:
            raise OptionError(f"{self} names no bucket. Write s3://BUCKET/FOLDER.")
        bucket, key, _ = self.fs.split_path(self.root)
        try:
            self.fs.call_s3("list_objects_v2", Bucket=bucket, Prefix=key and f"{key}/", MaxKeys=1)
        except FileNotFoundError as error:
            raise OptionError(
                f"Can't open {self}: there is no bucket {bucket}. Check its name and the endpoint, or create it."
            ) from error
