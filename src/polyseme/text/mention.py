"""A word as found in a text, before any sense is chosen."""

from enum import IntEnum
from typing import NamedTuple

from polyseme.word import Span

FUNCTION_WORD = "function word"
NAME = "name"
NUMBER = "number"
URL = "url"
UNKNOWN_WORD = "unknown word"
NO_FITTING_SENSE = "no listed sense fits"
PINNED = "pinned"
UNKNOWN_LANGUAGE = "unknown language"


class Match(IntEnum):
    """How the written form led to a word of the lexicon."""

    EXACT = 0
    INFLECTED = 1
    LOOSE = 2
    """By dropping accents, clitics or affixes, which is more often wrong."""
    HEAD = 3
    """The word is only the head of a compound that the lexicon lacks."""


class Reading(NamedTuple):
    word: int
    """In the lexicon."""
    pos: str = "nvar"
    """The parts of speech that this form allows."""
    match: Match = Match.EXACT
    lemma: str = ""
    """The written word's dictionary form, where that isn't the lexicon's spelling of `word`."""
    usual: bool = False
    """It is the one lemma that the dictionary of forms gives the written word."""


class Mention(NamedTuple):
    start: int
    end: int
    lemma: str
    """The likeliest lemma. It is shown when the word gets no sense."""
    readings: tuple[Reading, ...] = ()
    """Likeliest first. Each has at least one entry."""
    reason: str = ""
    """Why it has no sense. With readings too, this is only a presumption, which a context voice may overrule."""
    spans: tuple[Span, ...] = ()
    """All parts of a split multiword, whose `start` and `end` are its head's."""
    parts: tuple["Mention", ...] = ()
    """For a multiword, the words to take instead if the context shows that it isn't meant."""
    pos: str | None = None
    """The caller's UPOS tag, if there is one."""
