"""A table of how often each word is aligned with each of its translations."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from polyseme.decoding import read_lines
from polyseme.errors import InputError
from polyseme.lexicon.added.cells import count_of, rows
from polyseme.lexicon.added.draft import Flaw

Count = tuple[str, str, int]
"""A word, a translation and a count."""


class Frequencies:
    """Counts of words with their translations. Make it once for many calls of `Tagger.translate`."""

    def __init__(self, counts: Iterable[Count]) -> None:
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for word, translation, count in counts:
            if count > 0:
                self._counts[word][translation] += count

    @classmethod
    def read(cls, path: str | os.PathLike[str], encoding: str | None = None) -> "Frequencies":
        return cls(_counts(os.fspath(path), encoding))

    def __iter__(self) -> Iterator[Count]:
        """By word, and then from the commonest translation down."""
        for word, counts in sorted(self._counts.items()):
            yield from ((word, translation, count) for translation, count in counts.most_common())


def _counts(name: str, encoding: str | None) -> Iterator[Count]:
    for number, cells in rows(read_lines(name, encoding), "\t", name):
        try:
            yield cells[0], cells[1], count_of(cells[2])
        except (Flaw, IndexError) as error:
            raise InputError(f"{name}, line {number}: {error}") from error
