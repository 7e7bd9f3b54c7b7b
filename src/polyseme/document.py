"""What goes into a tagger and what comes out: plain, immutable values."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from polyseme.display import html
from polyseme.word import Word


class Token(NamedTuple):
    """A token of text that the caller has already split.

    Attributes:
        start: Its offset in the text, in code points.
        end: The offset after it.
        lemma: Its dictionary form, if known.
        pos: Its Universal Dependencies tag. `X` counts as not given.
    """

    start: int
    end: int
    lemma: str | None = None
    pos: str | None = None


class Target(NamedTuple):
    """A span to disambiguate.

    Attributes:
        start: Its offset in the text, in code points.
        end: The offset after it.
        lemma: Only this lemma's senses are candidates.
        pos: Only senses with this Universal Dependencies tag are candidates.
        synset: A sense to pin, which then informs the word's neighbours. `name` and `none` pin the lack of one.
        id: Returned as the word's `id`.
    """

    start: int
    end: int
    lemma: str | None = None
    pos: str | None = None
    synset: str | None = None
    id: str | None = None


@dataclass(frozen=True, slots=True)
class Passage:
    """One document to tag, with whatever the caller already knows about it.

    Attributes:
        text: The document.
        id: Any value, which is returned as the result's `id`.
        lang: Its language, which overrules the tagger's.
        targets: When given, only these are returned, in this order.
        sentences: When given, these tokens replace the tagger's own splitting.
        extra: Passed through to the result.
        around: The language of the text around it, which it takes if none is given and it is not clearly in another.
        all_words: Return every word, so that the targets only pin senses.
    """

    text: str
    id: Any = None
    lang: str | None = None
    targets: tuple[Target, ...] | None = None
    sentences: tuple[tuple[Token, ...], ...] | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)
    around: str | None = None
    all_words: bool = False


@dataclass(frozen=True, slots=True)
class Document:
    """A tagged text. Jupyter shows it with its words underlined.

    Attributes:
        id: The passage's.
        lang: The language that most of it was tagged in. None if none was given, and none could be told.
        text: The text, which the words' offsets slice.
        signature: The method, settings, lexicons and version that gave this result.
        words: In the text's order, or in that of the targets.
        extra: The passage's.
    """

    id: Any
    lang: str | None
    text: str
    signature: str
    words: tuple[Word, ...]
    extra: Mapping[str, Any] = field(default_factory=dict)

    def word_at(self, offset: int) -> Word | None:
        """The word that has the character at this offset, in any of its parts."""
        holding = (
            w for w in self.words for start, end in w.spans or [(w.start, w.end)] if start <= offset < end
        )
        return next(holding, None)

    def _repr_html_(self) -> str:
        return html.fragment(self.text, self.words, self.lang, "" if self.id is None else str(self.id))
