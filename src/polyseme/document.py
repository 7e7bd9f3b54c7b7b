"""What goes into a tagger and what comes out: plain, immutable values."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Span = tuple[int, int]


class Token(NamedTuple):
    """A token of text that the caller has already split. Offsets are code points, end exclusive."""

    start: int
    end: int
    lemma: str | None = None
    pos: str | None = None
    """A Universal Dependencies tag. `X` counts as not given."""


class Target(NamedTuple):
    """A span to disambiguate. A given `synset` is pinned, and informs its neighbours."""

    start: int
    end: int
    lemma: str | None = None
    pos: str | None = None
    synset: str | None = None
    id: str | None = None


@dataclass(frozen=True, slots=True)
class Passage:
    """One document to tag, with whatever the caller already knows about it."""

    text: str
    id: Any = None
    lang: str | None = None
    targets: tuple[Target, ...] | None = None
    """When given, only these are returned, in this order."""
    sentences: tuple[tuple[Token, ...], ...] | None = None
    """When given, these replace the tagger's own splitting."""
    extra: Mapping[str, Any] = field(default_factory=dict)
    """Passed through to the result."""


class Sense(NamedTuple):
    """A concept of the lexicon, as named by one lemma."""

    id: str
    ili: str | None
    definition: str
    supersense: str | None
    sensekey: str | None
    """WordNet's key, where the lemma is English."""

    def to_nltk(self) -> Any:
        """The `Synset` of `nltk.corpus.wordnet`."""
        from polyseme.interop import to_nltk

        return to_nltk(self)

    def to_wn(self, wordnet: Any = None) -> Any:
        """The `wn.Synset` with this ILI, or None. `wordnet` is a `wn.Wordnet` or its name; by default, English."""
        from polyseme.interop import to_wn

        return to_wn(self, wordnet)


class Candidate(NamedTuple):
    sense: Sense
    score: float
    lemma: str
    pos: str
    guessed: bool = False
    """True when no source lists this sense for the word."""


class Word(NamedTuple):
    text: str
    start: int
    end: int
    lemma: str
    pos: str | None
    sense: Sense | None
    score: float | None
    source: str
    """What decided the sense, or why there is none."""
    candidates: tuple[Candidate, ...] = ()
    """Best first."""
    spans: tuple[Span, ...] = ()
    """Every part of a split multiword; empty for other words."""
    id: str | None = None
    """The id of the target that asked for this word."""
    translations: tuple[str, ...] | None = None


@dataclass(frozen=True, slots=True)
class Document:
    id: Any
    lang: str | None
    """None only for a text with no letters and no language given."""
    text: str
    signature: str
    """The method, settings, lexicons and version that gave this result."""
    words: tuple[Word, ...]
    extra: Mapping[str, Any] = field(default_factory=dict)

    def _repr_html_(self) -> str:
        """What Jupyter shows."""
        from polyseme.formats.html import fragment

        return fragment(self)
