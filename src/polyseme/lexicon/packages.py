"""NLTK data packages: which of their files we read, and proof that a copy holds exactly those."""

import os
import re
import tomllib
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from polyseme.errors import DataError

# What reading a damaged folder or zip raises. RuntimeError is for a flipped encryption or method flag.
UNREADABLE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


class Package(NamedTuple):
    name: str
    pattern: str
    """Matches the whole path, inside the package, of each file that we read."""
    files: int
    sha256: str
    """The `digest` of those files."""

    def includes(self, path: str) -> bool:
        return re.fullmatch(self.pattern, path) is not None


class Catalogue(NamedTuple):
    """The pinned packages, and the two collections that publish them."""

    packages: Mapping[str, Package]
    zip_url: str
    conda_channel: str
    conda_subdir: str
    conda_spec: str
    conda_folder: str

    @classmethod
    def shipped(cls) -> "Catalogue":
        index = tomllib.loads((files("polyseme.lexicon") / "packages.toml").read_text("utf-8"))
        packages = {name: Package(name, **pins) for name, pins in index.pop("packages").items()}
        return cls(packages, **index)


def digest(hashes: Mapping[str, str]) -> str:
    """One hash for a package: that of `sha256sum`'s listing of its files, sorted by path."""
    return sha256("".join(f"{hashes[path]}  {path}\n" for path in sorted(hashes)).encode()).hexdigest()


class Corpus(Mapping[str, bytes]):
    """A checked copy of a package, in a folder or a zip. Paths are sorted, and files are read on demand."""

    def __init__(self, package: Package, location: Path) -> None:
        self.location = location
        try:
            self._readers = dict(_readers(package, location))
            if len(self._readers) != package.files:
                raise DataError(f"{location} has {len(self._readers)} of the {package.files} files needed")
            self._hashes = {path: sha256(read()).hexdigest() for path, read in sorted(self._readers.items())}
        except UNREADABLE as error:
            raise DataError(f"{location} can't be read ({error})") from error
        if digest(self._hashes) != package.sha256:
            raise DataError(f"{location} differs from the pinned version")

    def __getitem__(self, path: str) -> bytes:
        # A user's folder is not ours, so it may have changed since it was checked.
        try:
            content = self._readers[path]()
            if sha256(content).hexdigest() != self._hashes[path]:
                raise ValueError("its checksum differs")
        except UNREADABLE as error:
            raise DataError(f"{path} in {self.location} changed while in use ({error}). Try again.") from error
        return content

    def __contains__(self, path: object) -> bool:
        return path in self._hashes

    def __iter__(self) -> Iterator[str]:
        return iter(self._hashes)

    def __len__(self) -> int:
        return len(self._hashes)


def _readers(package: Package, location: Path) -> Iterable[tuple[str, Callable[[], bytes]]]:
    if location.is_dir():
        for folder, _, names in os.walk(location):
            for file in (Path(folder, name) for name in names):
                if package.includes(path := file.relative_to(location).as_posix()):
                    yield path, file.read_bytes
    else:
        # The readers keep the zip open; it closes with the last of them.
        archive = zipfile.ZipFile(location)
        for member in archive.namelist():
            top, _, path = member.partition("/")
            if top == package.name and package.includes(path):
                yield path, partial(archive.read, member)
