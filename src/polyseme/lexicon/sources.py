"""Finding the lexicon's corpora: on this machine, in NLTK's zips, or in a conda channel."""

import os
import re
import sys
import tarfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path

from polyseme.errors import DataError, OptionError, root_cause
from polyseme.lexicon.packages import UNREADABLE, Catalogue, Corpus, Package, digest
from polyseme.storage.files import replacing
from polyseme.storage.home import offline

DEFAULT_PACKAGES = ("wordnet", "omw-1.4", "extended_omw", "semcor")

_FAILED = (*UNREADABLE, tarfile.TarError)


def corpora(
    home: Path, names: Sequence[str], nltk_data: Path | None = None, catalogue: Catalogue | None = None
) -> dict[str, Mapping[str, bytes]]:
    """For each NLTK package, a read-only mapping from the path of a file inside it to its checked content.

    Local copies are read in place. Downloads are kept in `home`.
    """
    catalogue = catalogue or Catalogue.shipped()
    if unknown := [name for name in names if name not in catalogue.packages]:
        raise OptionError(f"There is no package {unknown[0]!r}. Choose from {', '.join(catalogue.packages)}.")
    if nltk_data is not None and not nltk_data.is_dir():
        raise DataError(f"{nltk_data} isn't a folder. Name the NLTK data folder, which holds `corpora`.")
    search = _Search(catalogue, names, home / "corpora")
    search.look_in([*([nltk_data] if nltk_data else []), home, *nltk_folders()])
    if search.missing() and offline():
        search.failures.append("POLYSEME_OFFLINE is set, so nothing was downloaded")
    elif search.missing():
        search.download()
    if missing := [package.name for package in search.missing()]:
        raise DataError(_instructions(missing, search.failures, catalogue))
    return {name: search.found[name] for name in names}


def nltk_folders() -> list[Path]:
    """Where `nltk.data.path` looks, in its order."""
    named = [*os.environ.get("NLTK_DATA", "").split(os.pathsep), "~/nltk_data"]
    if sys.platform == "win32":
        system = [os.environ.get("APPDATA", "C:\\"), "C:\\", "D:\\", "E:\\"]
    else:
        system = ["/usr/share", "/usr/local/share", "/usr/lib", "/usr/local/lib"]
    parents = [sys.prefix, f"{sys.prefix}/share", f"{sys.prefix}/lib", *system]
    # Unlike `Path.expanduser`, this doesn't raise for a user who has no home.
    folders = [Path(os.path.expanduser(folder)) for folder in named if folder]  # noqa: PTH111
    return folders + [Path(parent, "nltk_data") for parent in parents]


class _Search:
    """The packages found so far, and why each place that was tried didn't supply the rest."""

    def __init__(self, catalogue: Catalogue, names: Sequence[str], kept: Path) -> None:
        self.catalogue = catalogue
        self.wanted = [catalogue.packages[name] for name in dict.fromkeys(names)]
        self.kept = kept
        self.found: dict[str, Corpus] = {}
        self.failures: list[str] = []
        self._callers_error = sys.exception()

    def missing(self) -> list[Package]:
        return [package for package in self.wanted if package.name not in self.found]

    def look_in(self, folders: Sequence[Path]) -> None:
        for package in self.missing():
            for location in _copies(package, folders):
                try:
                    self.found[package.name] = Corpus(package, location)
                    break
                except DataError as error:
                    self.failures.append(str(error))

    def download(self) -> None:
        from filelock import FileLock

        try:
            self.kept.mkdir(parents=True, exist_ok=True)
            with FileLock(self.kept / "download.lock"):
                self.look_in([self.kept])  # Another process may have held the lock to fetch the same ones.
                for leftover in self.kept.glob(".*.part"):
                    leftover.unlink()
                self._from_zips()
                if self.missing():
                    self._from_conda()
        except OSError as error:
            raise DataError(
                f"Can't write to {self.kept} ({error}). Set POLYSEME_HOME to a writable folder."
            ) from error

    def _from_zips(self) -> None:
        import requests

        from polyseme.lexicon import remote

        url = remote.zip_url(self.catalogue)
        for package in self.missing():
            try:
                self._keep(package, remote.zipped_files(url, package, self.kept))
            except _FAILED as error:
                self._failed(f"{url}/{package.name}.zip", error)
                if isinstance(error, requests.ConnectionError | requests.Timeout):
                    break  # The others would each wait for the same host.

    def _from_conda(self) -> None:
        from polyseme.lexicon import remote

        url = "the conda channel"
        try:
            url = remote.conda_url(self.catalogue)
            with remote.ranges_of(url, self.kept) as read:
                for package in self.missing():
                    self._keep(package, remote.archived_files(read, package, self.catalogue.conda_folder))
        except _FAILED as error:
            self._failed(url, error)

    def _failed(self, url: str, error: BaseException) -> None:
        self.failures.append(f"{url}: {root_cause(error, self._callers_error)}")

    def _keep(self, package: Package, files: Iterable[tuple[str, bytes]]) -> None:
        """Zip the files as NLTK does. The zip gets its name only once it is whole and right."""
        location = self.kept / f"{package.name}.zip"
        hashes = {}
        with replacing(location) as scratch:
            with zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                for path, content in files:
                    hashes[path] = sha256(content).hexdigest()
                    archive.writestr(f"{package.name}/{path}", content)
            if digest(hashes) != package.sha256:
                raise ValueError(f"its {package.name} differs from the pinned version")
        self.found[package.name] = Corpus(package, location)


def _copies(package: Package, folders: Sequence[Path]) -> Iterator[Path]:
    for folder in folders:
        for parent in (folder / "corpora", folder):
            for location in (parent / package.name, parent / f"{package.name}.zip"):
                # Unlike `Path.exists`, this doesn't raise for a folder that we may not enter.
                if os.path.exists(location):  # noqa: PTH110
                    yield location


def _instructions(missing: Sequence[str], failures: Sequence[str], catalogue: Catalogue) -> str:
    tried = "".join(f"\n  - {failure}" for failure in dict.fromkeys(failures))
    tried = re.sub(r"(?<=://)[^/\s]*@", "", tried)  # A mirror's address may hold a password.
    return (
        f"Can't get the NLTK data that Polyseme needs ({', '.join(missing)}):{tried}\n"
        f"To install from local files, put {', '.join(f'{name}.zip' for name in missing)} "
        f"from {catalogue.zip_url}/ in a folder, and run `polyseme download --nltk-data FOLDER` "
        "or set NLTK_DATA to it. To use a mirror, set POLYSEME_NLTK_MIRROR or POLYSEME_CONDA_CHANNEL."
    )
