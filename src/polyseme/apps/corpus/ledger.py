"""A run's own records, in a subfolder of the output. docs/corpora.md describes each file.

Users keep these across upgrades. A change to what they mean, or to where a chunk ends, needs a new `FORMAT`
and a way to read the old one.
"""

import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import IO, Any, NamedTuple

import xxhash
from filelock import FileLock, Timeout

from polyseme.apps.corpus.folder import Folder
from polyseme.apps.corpus.job import Description, Tagged
from polyseme.errors import DataError, OptionError

FORMAT = 1
RECORDS = "_polyseme"
MANIFEST = f"{RECORDS}/run.json"
REPORT = f"{RECORDS}/errors.txt"
_DONE, _FAULTS, _PARTS, _SCRATCH = (f"{RECORDS}/{name}" for name in ("done", "faults", "parts", "scratch"))


class Manifest(NamedTuple):
    settings: Description
    chunk_chars: int
    chunk_records: int


class Done(NamedTuple):
    """Says that an output is ours, and what it was made from."""

    input: str
    input_checksum: str
    settings_checksum: str
    output: str
    size: int
    checksum: str
    documents: int
    words: int
    faults: int


def digest(value: Any) -> str:
    return xxhash.xxh3_128_hexdigest(json.dumps(value, sort_keys=True).encode())


class Ledger:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep other runs out. The system frees the lock when this process ends, however it ends."""
        folder = self.folder
        if not folder.exists(MANIFEST) and set(folder.names(RECORDS)) - {"lock", "scratch", "run.json"}:
            raise self._damaged(MANIFEST, "it is missing")
        try:
            folder.make_folder(RECORDS)
        except OSError as error:
            raise OptionError(
                f"Can't make the folder {folder.shown(RECORDS)}: {error.strerror or error}. Give another OUTPUT_DIR."
            ) from error
        try:
            with FileLock(folder.path(f"{RECORDS}/lock"), blocking=False) if folder.local else nullcontext():
                folder.remove_folder(_SCRATCH)
                yield
                folder.remove_folder(_SCRATCH)
        except Timeout:
            raise DataError(f"Another run is writing to {folder}. Wait for it to end, or stop it.") from None

    def writing(self, name: str) -> AbstractContextManager[IO[bytes]]:
        return self.folder.writing(name, _SCRATCH)

    def manifest(self) -> Manifest | None:
        if not self.folder.exists(MANIFEST):
            return None
        with self._reading(MANIFEST) as fields:
            if (found := fields.pop("format")) != FORMAT:
                raise DataError(
                    f"{self.folder.shown(MANIFEST)} has format {found!r}, and this version of Polyseme reads "
                    f"format {FORMAT}. Upgrade it, or give another OUTPUT_DIR."
                )
            return Manifest(
                dict(fields["settings"]), int(fields["chunk_chars"]), int(fields["chunk_records"])
            )

    def save_manifest(self, manifest: Manifest) -> None:
        self._save(MANIFEST, {"format": FORMAT, **manifest._asdict()})

    def finished(self) -> Iterator[Done]:
        for name in self.folder.names(_DONE):
            if name.endswith(".json") and not name.startswith("."):
                with self._reading(f"{_DONE}/{name}") as fields:
                    done = Done(**fields)
                yield done

    def save_done(self, done: Done) -> None:
        self._save(f"{_DONE}/{digest(done.input)}.json", done._asdict())

    def forget(self, input: str) -> None:
        self.folder.remove(f"{_DONE}/{digest(input)}.json")
        self.folder.remove(self.faults_of(input))

    def faults_of(self, input: str) -> str:
        return f"{_FAULTS}/{digest(input)}.txt"

    def begun(self) -> dict[str, str]:
        """For the digest of each input that has parts, their key."""
        return {key.partition("-")[0]: key for key in self.folder.names(_PARTS) if "-" in key}

    def drop_parts(self, key: str = "") -> None:
        """Of one input, or else of all."""
        self.folder.remove_folder(f"{_PARTS}/{key}" if key else _PARTS)

    def save_part(self, key: str, number: int, tagged: Tagged) -> None:
        *facts, payload = tagged
        head = json.dumps(facts).encode() + b"\n"
        checksum = xxhash.xxh3_128(head)
        checksum.update(payload)
        with self.writing(f"{_PARTS}/{key}/{number}") as file:
            file.write(checksum.hexdigest().encode() + b"\n" + head)
            file.write(payload)

    def part_names(self, key: str) -> set[str]:
        return set(self.folder.names(f"{_PARTS}/{key}"))

    def part(self, key: str, number: int) -> Tagged | None:
        """None if it is missing or damaged."""
        try:
            checksum, _, rest = self.folder.read(f"{_PARTS}/{key}/{number}").partition(b"\n")
        except FileNotFoundError:
            return None
        if checksum != xxhash.xxh3_128_hexdigest(rest).encode():
            return None
        head, _, payload = rest.partition(b"\n")
        documents, words, faults = json.loads(head)
        return Tagged(documents, words, faults, payload)

    def _save(self, name: str, fields: dict[str, Any]) -> None:
        with self.writing(name) as file:
            file.write(json.dumps(fields, indent=1).encode() + b"\n")

    @contextmanager
    def _reading(self, name: str) -> Iterator[dict[str, Any]]:
        try:
            yield dict(json.loads(self.folder.read(name)))
        except (ValueError, TypeError, KeyError) as error:
            raise self._damaged(name, "it is damaged") from error

    def _damaged(self, name: str, why: str) -> DataError:
        return DataError(
            f"Can't resume from {self.folder.shown(name)}: {why}. Restore it, or give another OUTPUT_DIR."
        )


def parts_key(input: str, checksum: str, manifest: Manifest) -> str:
    """Parts are found only by the input and settings that made them, so they can't be mixed with others."""
    return f"{digest(input)}-{digest([checksum, *manifest])}"
