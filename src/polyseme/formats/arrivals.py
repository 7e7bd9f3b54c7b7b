"""The entries of an open pipe, in bursts, so that no result waits for input that hasn't come."""

import threading
from collections.abc import Iterable, Iterator

from polyseme.formats.entry import Entry

PATIENCE = 0.05
"""Seconds of silence that end a burst."""
READ_AHEAD_CHARS = 500_000
_ENTRY_CHARS = 200
"""What an entry counts for beyond its text."""


class Arrivals:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.ended = False
        self._changed = threading.Condition()
        self._entries: list[Entry] = []
        self._size = 0
        self._error: Exception | None = None
        self._read = False
        threading.Thread(target=self._fill, args=(entries,), daemon=True).start()

    def __iter__(self) -> Iterator[Iterator[Entry]]:
        """Each burst must be used up before the next is asked for."""
        while not self.ended:
            yield self._burst()

    def _burst(self) -> Iterator[Entry]:
        patience = None
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._entries or self._read, patience)
                taken, self._entries, self._size, read = self._entries, [], 0, self._read
                self._changed.notify()
            yield from taken
            self.ended, patience = read, PATIENCE
            if read and self._error:
                raise self._error
            if read or not taken:
                return

    def _fill(self, entries: Iterable[Entry]) -> None:
        try:
            for entry in entries:
                with self._changed:
                    self._changed.wait_for(lambda: self._size < READ_AHEAD_CHARS)
                    self._entries.append(entry)
                    self._size += len(entry.passage.text) + _ENTRY_CHARS
                    self._changed.notify()
        except Exception as error:
            self._error = error
        with self._changed:
            self._read = True
            self._changed.notify()
