"""Europarl's debates aligned by sentence and by word, which shows how translators rendered each word."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from polyseme.data.europarl import LANGUAGES
from polyseme.lexicon.store import Lexicon
from polyseme.storage.bundle import Bundle
from polyseme.storage.columns import gather, rows_of, starts_of
from polyseme.text.finder import Finder
from polyseme.text.mention import NAME, UNKNOWN_WORD, Match, Mention
from training.cache import Cache, code_digest
from training.texts import europarl_files

DAYS = ("ep-00-01-17", "ep-00-01-18", "ep-00-02-02", "ep-00-02-15")
"""Every language has these."""
_MOVES = np.array([(1, 1), (1, 2), (2, 1), (0, 1), (1, 0)])
_MOVE_COSTS = np.array([0.0, 3.0, 3.0, 6.0, 6.0])


class Unit(NamedTuple):
    """A content word of one side."""

    start: int
    keys: list[str]
    """Its possible lemmas, folded, likeliest first."""
    link: int
    """The place of its partner on the other side, or -1."""


class Side(NamedTuple):
    text: str
    units: list[Unit]


def bitext(lexicon: Lexicon, lang: str, cache: Cache) -> list[tuple[Side, Side]]:
    """Pairs of an English sentence and its translation."""

    def build() -> Bundle:
        files = europarl_files()
        days = ([files[f"{LANGUAGES[code]}/{day}.{code}"].decode() for code in ("en", lang)] for day in DAYS)
        pairs = [
            pair for day in days for pair in _sentence_pairs(*(text.strip().split("\n") for text in day))
        ]
        return Bundle({}, {"pairs": _linked(lexicon, lang, pairs)})

    def side(text: str, units: list[tuple[int, list[str], int]]) -> Side:
        return Side(text, [Unit(*unit) for unit in units])

    pairs = cache.bundle("bitext", (lexicon.fingerprint, lang, code_digest()), build).meta["pairs"]
    return [(side(*ours), side(*theirs)) for ours, theirs in pairs]


def link_counts(pairs: Sequence[tuple[Side, Side]]) -> Counter[tuple[str, str]]:
    return Counter(
        (unit.keys[0], theirs.units[unit.link].keys[0])
        for ours, theirs in pairs
        for unit in ours.units
        if unit.link >= 0
    )


def _sentence_pairs(ours: list[str], theirs: list[str]) -> Iterator[tuple[str, str]]:
    """Only those whose neighbours are matched one to one as well, which leaves few errors."""
    sizes = [np.array([len(line) for line in lines], float) for lines in (ours, theirs)]
    moves = _cheapest_moves(*(np.cumsum([0, *(size * sizes[0].mean() / size.mean())]) for size in sizes))
    matched, one, other = set(), len(ours), len(theirs)
    while one or other:
        move = moves[one, other]
        one, other = one - _MOVES[move, 0], other - _MOVES[move, 1]
        if move == 0:
            matched.add((one, other))
    for one, other in sorted(matched):
        if {(one - 1, other - 1), (one + 1, other + 1)} <= matched and 40 < len(ours[one]) < 300:
            yield ours[one], theirs[other]


@njit(cache=True)
def _cheapest_moves(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """Gale and Church's alignment by length, given where each sentence starts."""
    costs, moves = np.zeros((len(ours), len(theirs)), np.float32), np.zeros((len(ours), len(theirs)), np.int8)
    for one in range(len(ours)):
        for other in range(1 if one == 0 else 0, len(theirs)):
            costs[one, other] = np.inf
            for move in range(len(_MOVES)):
                before, earlier = one - _MOVES[move, 0], other - _MOVES[move, 1]
                if before >= 0 and earlier >= 0:
                    size, length = ours[one] - ours[before], theirs[other] - theirs[earlier]
                    mismatch = (size - length) ** 2 / (6.8 * (size + length)) if size and length else 0.0
                    cost = costs[before, earlier] + _MOVE_COSTS[move] + mismatch
                    if cost < costs[one, other]:
                        costs[one, other], moves[one, other] = cost, move
    return moves


def _linked(lexicon: Lexicon, lang: str, pairs: list[tuple[str, str]]) -> list[tuple[Side, ...]]:
    """Words are linked where each is the other's likeliest origin."""
    sides = [
        list(_unlinked(lexicon, code, texts))
        for code, texts in zip(("en", lang), zip(*pairs, strict=True), strict=True)
    ]
    origins = [_origins(*sides), _origins(*reversed(sides))]
    for ours, mine, yours in zip(sides, origins, reversed(origins), strict=True):
        for side, forth, back in zip(ours, mine, yours, strict=True):
            for place, origin in enumerate(forth):
                if origin >= 0 and back[origin] == place:
                    side.units[place] = side.units[place]._replace(link=origin)
    return list(zip(*sides, strict=True))


def _unlinked(lexicon: Lexicon, lang: str, texts: Sequence[str]) -> Iterator[Side]:
    def keys(word: Mention) -> list[str]:
        known = [lexicon.word_key(reading.word) for reading in word.readings if reading.match != Match.HEAD]
        return known or [text[word.start : word.end].casefold()]

    finder = Finder(lexicon, lang)
    for text in texts:
        words = (word for sentence in finder.find(text) for word in sentence)
        yield Side(text, [Unit(w.start, keys(w), -1) for w in words if w.reason in ("", NAME, UNKNOWN_WORD)])


def _origins(ours: list[Side], theirs: list[Side]) -> list[list[int]]:
    """For each of our words, the place of its origin or -1, by IBM model 1 with a leaning to the diagonal."""
    starts, types, positions = [], [], []
    for sides in (ours, theirs):
        starts.append(starts_of([len(side.units) for side in sides]))
        types.append(
            np.unique([unit.keys[0] for side in sides for unit in side.units], return_inverse=True)[1]
        )
        positions.append(np.array([unit.start / len(side.text) for side in sides for unit in side.units]))
    sentence = rows_of(starts[0])
    cell_starts, origin = gather(starts[1], sentence)
    word = rows_of(cell_starts)
    pairs, pair = np.unique(types[0][word] * (types[1].max() + 1) + types[1][origin], return_inverse=True)
    given, near = pairs % (types[1].max() + 1), np.exp(-4 * np.abs(positions[0][word] - positions[1][origin]))
    chance, from_nothing = np.ones(len(pairs)), (np.bincount(types[0]) / len(types[0]))[types[0]]
    for _ in range(6):
        odds = chance[pair] * near
        posterior = odds / (np.bincount(word, odds, len(sentence)) + from_nothing)[word]
        counts = np.bincount(pair, posterior)
        # The added count keeps a rare word from claiming all of its sentence.
        chance = counts / (np.bincount(given, counts)[given] + 5)
    found, sure = np.full(len(sentence), -1), posterior > 0.5
    found[word[sure]] = origin[sure] - starts[1][sentence[word[sure]]]
    return [part.tolist() for part in np.split(found, starts[0][1:-1])]
