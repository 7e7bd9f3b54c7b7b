"""A tagged word and its senses: plain, immutable values."""

from typing import Any, NamedTuple

from polyseme.data import interop

Span = tuple[int, int]


class Sense(NamedTuple):
    """A concept of the lexicon, as named by one lemma.

    Attributes:
        id: The WordNet 3.0 offset and part of speech, such as `08420278-n`, or the id of a modern or an added concept.
        ili: The id in the Collaborative Interlingual Index, for WordNet's synsets.
        definition: In English, unless an added lexicon has only another.
        supersense: WordNet's lexicographer file, such as `noun.group`.
        sensekey: WordNet's sense key, where the lemma is English.
        hypernym: For a modern sense of our own, the id of the WordNet synset that it is a kind of.
        hypernym_ili: That synset's ILI.
    """

    id: str
    ili: str | None
    definition: str
    supersense: str | None
    sensekey: str | None
    hypernym: str | None = None
    hypernym_ili: str | None = None

    def to_nltk(self) -> Any:
        """The `Synset` of `nltk.corpus.wordnet`. A modern sense gives its hypernym."""
        return interop.to_nltk(self.hypernym or self.id)

    def to_wn(self, wordnet: Any = None) -> Any:
        """The `wn.Synset` with this ILI or its hypernym's, or None. `wordnet` is a `wn.Wordnet` or its name."""
        return interop.to_wn(self.hypernym_ili or self.ili, wordnet)


class Candidate(NamedTuple):
    """A sense that a word may have.

    Attributes:
        sense: The sense.
        score: From 0 to 1. A word's scores sum to 1.
        lemma: The word's dictionary form, if it has this sense.
        pos: The sense's Universal Dependencies tag.
        guessed: True when no source lists this sense for the word.
        meaning: The id of its dictionary-level meaning, which near-identical senses share.
    """

    sense: Sense
    score: float
    lemma: str
    pos: str
    guessed: bool = False
    meaning: str | None = None


class Word(NamedTuple):
    """A word or multiword of a text.

    Attributes:
        text: As written.
        start: Its offset in the text, in code points. For a split multiword, that of its head.
        end: The offset after it.
        lemma: Its dictionary form.
        pos: Its Universal Dependencies tag, or `X`.
        sense: The chosen sense, or None.
        score: That sense's score.
        source: What decided the sense, or why there is none.
        candidates: The senses that were considered, best first.
        spans: The start and end of each part of a split multiword. Empty for other words.
        id: The id of the target that asked for this word.
        translations: From `translate`, best first.
        translation_scores: For each translation, how likely it is to be the one to use, from 0 to 1.
        guessed: True when no source lists the chosen sense for the word.
        lang: Its language, where that isn't its document's.
        meaning: The id of the chosen sense's dictionary-level meaning: that of the meaning's commonest sense.
        meaning_score: The sum of the scores of that meaning's senses.
    """

    text: str
    start: int
    end: int
    lemma: str
    pos: str | None
    sense: Sense | None
    score: float | None
    source: str
    candidates: tuple[Candidate, ...] = ()
    spans: tuple[Span, ...] = ()
    id: str | None = None
    translations: tuple[str, ...] | None = None
    translation_scores: tuple[float, ...] | None = None
    guessed: bool = False
    lang: str | None = None
    meaning: str | None = None
    meaning_score: float | None = None

    def same_sense(self, other: "Word") -> float:
        """The chance that two uses have the same sense, from their candidates' scores. They may be of any languages."""
        theirs = {candidate.sense.id: candidate.score for candidate in other.candidates}
        return sum(candidate.score * theirs.get(candidate.sense.id, 0) for candidate in self.candidates)
