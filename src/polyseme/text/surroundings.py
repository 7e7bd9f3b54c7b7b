"""Tells each passage of a file the language of the text around it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from polyseme.document import Passage
from polyseme.text.identify import Identifier
from polyseme.text.mixed import UNDETERMINED

MOST_HELD = 200
"""Passages that may wait for one whose language is clear."""


class Surroundings:
    """For one file, in order. A passage that is too short to tell follows the one before it, or else the next."""

    def __init__(self, identifier: Identifier, records: bool) -> None:
        """`records` are texts of their own, which fall back on their neighbours only when they are in doubt."""
        self._identifier, self._records = identifier, records
        self._lang: str | None = None
        self._held: list[Passage] = []
        self._released = False

    def __call__(self, passages: Iterable[Passage]) -> Iterator[Passage]:
        for passage in passages:
            yield from self.add(passage)
        yield from self.flush(last=True)

    def add(self, passage: Passage) -> list[Passage]:
        """The passages that are now ready, which may include earlier ones."""
        if self._lang:
            return [self._placed(passage)]
        self._held.append(passage)
        if passage.lang and len(self._held) == 1:
            self._released = True
            return [self._held.pop()]
        if self._records or not self._identifier.is_too_short(passage.text):
            self._lang = self._identifier.sure(passage.text)
        return self.flush(last=False) if self._lang or len(self._held) >= MOST_HELD else []

    def flush(self, last: bool) -> list[Passage]:
        """The passages that wait. If they are a whole file and can't be told, the tagger will ask for a language."""
        held, self._held = self._held, []
        self._lang = self._lang or self._identifier.sure("\n".join(passage.text[:200] for passage in held))
        whole, self._released = last and not self._released, self._released or bool(held)
        if not self._lang:
            # Each may yet be told by itself.
            told = not whole or any(self._identifier.sure(passage.text) for passage in held)
            return [replace(passage, around=UNDETERMINED) for passage in held] if told else held
        return [self._placed(passage) for passage in held]

    def _placed(self, passage: Passage) -> Passage:
        assert self._lang
        if passage.lang:
            return passage
        if self._records:
            self._lang = self._identifier.sure(passage.text) or self._lang
        else:
            self._lang = self._identifier.amid(passage.text, self._lang)
        return replace(passage, around=self._lang)
