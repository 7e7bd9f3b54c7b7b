"""Keeping one input's tagged chunks as they arrive, in any order, and joining them into its output."""

from collections.abc import Iterator
from functools import cached_property
from typing import IO, Any

import xxhash

from polyseme.apps.corpus.job import Tagged
from polyseme.apps.corpus.ledger import Done, Ledger, Manifest, digest, parts_key
from polyseme.apps.corpus.plan import output_name
from polyseme.display.rows import printable
from polyseme.errors import DataError
from polyseme.formats.entry import encode


class Assembly:
    def __init__(self, ledger: Ledger, manifest: Manifest, input: str, checksum: str) -> None:
        self._ledger = ledger
        self._settings = manifest.settings
        self._input = input
        self._checksum = checksum
        self._key = parts_key(input, checksum, manifest)
        self._arrived = self._documents = self._words = self._faults = 0
        self._only: Tagged | None = None
        self.length: int | None = None
        """How many chunks there are, once the input has been read to its end."""

    def saved(self, number: int) -> Tagged | None:
        """What an earlier run made of that chunk."""
        if self.length == 1 or str(number) not in self._earlier:
            return None
        return self._ledger.part(self._key, number)

    @cached_property
    def _earlier(self) -> set[str]:
        """One listing, since on a server each look for a part is a request."""
        return self._ledger.part_names(self._key)

    def add(self, number: int, tagged: Tagged, new: bool) -> Done | None:
        """The chunk that completes the output also writes it."""
        if self.length == 1:
            self._only = tagged  # Most files of most corpora are one chunk, which needs no part.
        elif new:
            self._ledger.save_part(self._key, number, tagged)
        self._arrived += 1
        self._documents += tagged.documents
        self._words += tagged.words
        self._faults += len(tagged.faults)
        return self._finish() if self._arrived == self.length else None

    def _finish(self) -> Done:
        ledger, name = self._ledger, output_name(self._input, self._settings)
        if self._faults:
            with ledger.writing(ledger.faults_of(self._input)) as file:
                for part in self._parts():
                    file.write(b"".join(map(report_line, part.faults)))
        with ledger.writing(name) as file:
            measured: Any = _Measured(file)
            payloads = (part.payload for part in self._parts())
            if self._settings["format"] == "parquet":
                from polyseme.formats.parquet import join, schema_of

                join(
                    payloads, measured, self._settings["signature"], schema_of("sentences" in self._settings)
                )
            else:
                for payload in payloads:
                    measured.write(payload)
            if ledger.folder.exists(name):
                raise DataError(
                    f"Something else wrote {ledger.folder.shown(name)} meanwhile. "
                    "Move it away; the same command resumes."
                )
            facts = self._input, self._checksum, digest(self._settings), name, measured.size
            done = Done(*facts, measured.digest.hexdigest(), self._documents, self._words, self._faults)
            # The record comes first, so that no kill leaves an output that would be taken for the user's.
            ledger.save_done(done)
        if not self._only:
            ledger.drop_parts(self._key)
        return done

    def _parts(self) -> Iterator[Tagged]:
        for number in range(self._arrived):
            if not (part := self._only or self._ledger.part(self._key, number)):
                raise DataError(
                    f"A saved part of {self._input} was lost. Run the same command to make it again."
                )
            yield part


def report_line(fault: str) -> bytes:
    return encode(printable(fault)) + b"\n"


class _Measured:
    """A file that keeps the size and checksum of what it is given."""

    closed = False

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.size = 0
        self.digest = xxhash.xxh3_128()

    def write(self, data: bytes) -> None:
        self._file.write(data)
        self.size += len(data)
        self.digest.update(data)
