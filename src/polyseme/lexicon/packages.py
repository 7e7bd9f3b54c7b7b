"""NLTK data packages: which of their files we read, and proof that a copy holds exactly those."""

import os
import re
import tomllib
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from polyseme.errors import DataError

# What reading a damaged folder or zip raises. RuntimeError is for a flipped encryption or method flag.
UNREADABLE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


class Stretch(NamedTuple):
    """A run of whole members of a `.tar.bz2`. Bzip2's blocks are independent, so it can be read alone."""

    first_bit: int
    end_bit: int
    """Blocks aren't aligned to bytes."""
    skip: int
    """Unpacked bytes before the first member."""
    size: int


class Package(NamedTuple):
    name: str
    pattern: str
    """Matches the whole path, inside the package, of each file that we read."""
    files: int
    sha256: str
    """The `digest` of those files."""
    stretches: Sequence[Stretch] = ()
    """Where the conda archive holds them."""

    def path_of(self, member: str, folder: str = "") -> str | None:
        """The path inside the package of an archive's member, if it is one that we read."""
        prefix = f"{folder}/{self.name}/".lstrip("/")
        return path if member.startswith(prefix) and self.includes(path := member[len(prefix) :]) else None

    def includes(self, path: str) -> bool:
        return re.fullmatch(self.pattern, path) is not None


class Catalogue(NamedTuple):
    """The pinned packages, and the two collections that publish them."""

    packages: Mapping[str, Package]
    zip_url: str
    conda_channel: str
    conda_file: str
    conda_folder: str

    @classmethod
    def shipped(cls) -> "Catalogue":
        index, stretches = (
            tomllib.loads((files("polyseme.lexicon") / name).read_text("utf-8"))
            for name in ("packages.toml", "stretches.toml")
        )
        packages = {
            name: Package(name, stretches=[Stretch(*row) for row in stretches.get(name, ())], **pins)
            for name, pins in index.pop("packages").items()
        }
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
            raise DataError(
                f"{path} in {self.location} changed while in use ({error}). Try again."
            ) from error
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
            if inside := package.path_of(member):
                yield inside, partial(archive.read, member)
