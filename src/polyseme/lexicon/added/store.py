"""Where added lexicons are kept, and the cache of their combinations with the default lexicon."""

import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import xxhash

from polyseme.errors import DataError, OptionError
from polyseme.lexicon import uses
from polyseme.lexicon.added.combining import combine, unlisted
from polyseme.lexicon.store import Lexicon
from polyseme.storage import bundle
from polyseme.storage.bundle import Bundle
from polyseme.storage.columns import Strings

FORMAT = 2
"""Of users' files. It is format 1 with labelled uses, and a lexicon without any is still written as 1."""
COMBINATION_VERSION = 2
SUFFIX = ".lexicon"
# Lower case and no device names, so that a data folder means the same on every file system.
_NAME = re.compile(r"(?!default$|(?:con|prn|aux|nul|com[0-9]|lpt[0-9])(?:\.|$))[a-z0-9][a-z0-9._-]{0,63}")


class LexiconStore:
    def __init__(self, home: Path) -> None:
        self._folder = home / "lexicons"
        self._combinations = home / "cache" / "combined"

    def names(self) -> list[str]:
        return sorted(path.stem for path in self._folder.glob(f"*{SUFFIX}") if _NAME.fullmatch(path.stem))

    def load(self, name: str) -> Bundle:
        path = self._existing(name)
        try:
            added = bundle.load(path)
            version = int(added.meta["added_format"])
        except (DataError, KeyError) as error:
            raise DataError(
                f"The added lexicon {name} is damaged or unreadable. Restore {path} from a copy, "
                "or add it again with `polyseme lexicon add --replace`."
            ) from error
        if version > FORMAT:
            raise DataError(
                f"The added lexicon {name} has format {version}, and this Polyseme reads up to {FORMAT}. "
                "Upgrade Polyseme, or add it again with `polyseme lexicon add --replace`."
            )
        return added

    def require_free(self, name: str, replace: bool) -> None:
        if self._path(name).exists() and not replace:
            raise OptionError(f"There is already a lexicon {name}. Give another --name, or --replace.")

    @contextmanager
    def editing(self, name: str) -> Iterator[None]:
        """Keeps two processes that add to one lexicon from losing each other's work."""
        from filelock import FileLock

        lock = FileLock(self._folder / f".{name}.lock")
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except OSError as error:
            raise DataError(
                f"Can't write in {self._folder} ({error}). Set POLYSEME_HOME to a writable folder."
            ) from error
        try:
            yield
        finally:
            lock.release()

    def save(self, name: str, added: Bundle, replace: bool) -> None:
        from filelock import FileLock
        from safetensors import SafetensorError

        path = self._path(name)
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self._folder / ".lock"):
                self.require_free(name, replace)  # Another import may have finished meanwhile.
                for leftover in self._folder.glob(".*.part"):
                    leftover.unlink()
                version = FORMAT if "use_spans" in added.arrays else 1
                bundle.save(path, added._replace(meta={**added.meta, "added_format": version}))
        except (OSError, SafetensorError) as error:
            raise DataError(
                f"Can't write {path} ({error}). Free some space, or set POLYSEME_HOME to a writable folder."
            ) from error
        self._forget(name)

    def remove(self, name: str) -> None:
        path = self._existing(name)
        try:
            path.unlink()
        except OSError as error:
            raise DataError(f"Can't remove {path} ({error.strerror}). Check its permissions.") from error
        self._forget(name)

    def combined(self, base: Lexicon, added: Mapping[str, Bundle]) -> Lexicon:
        contents = [(name, part.checksum) for name, part in added.items()]
        key = xxhash.xxh3_64_hexdigest(repr((COMBINATION_VERSION, base.fingerprint, contents)).encode())
        folder = self._combinations / key
        with suppress(OSError):  # The data folder may be read-only.
            folder.mkdir(parents=True, exist_ok=True)
            for name in added:
                (folder / f"{name}.member").touch()
        labelled = [use for part in added.values() for use in uses.unpack(part.arrays)]
        lexicon = base
        if any(len(Strings(part.arrays, "id")) for part in added.values()) or unlisted(base, labelled):
            lexicon = Lexicon(bundle.derived(folder, "lexicon", partial(combine, base, added)), folder, base)
        return lexicon.with_uses(uses.Uses(labelled, folder), key)

    def _forget(self, name: str) -> None:
        for marker in list(self._combinations.glob(f"*/{name}.member")):
            # Windows keeps a file that a process has mapped. Nothing opens it again, as its key is stale.
            shutil.rmtree(marker.parent, ignore_errors=True)

    def _path(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise OptionError(
                f"{name!r} can't name an added lexicon. A name has up to 64 lower-case letters, digits, dots, "
                "hyphens and underscores, such as acme-terms, and is not `default` or a device such as `nul`."
            )
        return self._folder / f"{name}{SUFFIX}"

    def _existing(self, name: str) -> Path:
        if not (path := self._path(name)).exists():
            raise OptionError(
                f"There is no added lexicon {name!r}; there are: {', '.join(self.names()) or 'none'}. "
                "Add it with `polyseme lexicon add`."
            )
        return path
