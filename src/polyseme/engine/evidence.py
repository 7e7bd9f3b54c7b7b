"""What `Tagger.explain` returns: plain, immutable values."""

from typing import NamedTuple

from polyseme.word import Word


class Term(NamedTuple):
    """One row of the first paper's matrix LScore: the word itself, or one of its translations.

    Attributes:
        lang: The term's language.
        lemma: The term.
        weight: How much the row counts in the mixture.
        scores: The graph measure of each sense that the term covers, by synset id.
    """

    lang: str
    lemma: str
    weight: float
    scores: dict[str, float]


class Node(NamedTuple):
    """A synset on a path.

    Attributes:
        id: The synset's id.
        lemma: A word for it, in the text's language if there is one.
    """

    id: str
    lemma: str


class Path(NamedTuple):
    """A path through the lexicon's graph.

    Attributes:
        nodes: From a sense of the word to a sense of its context.
        weight: What the path adds to PLength.
        context: The word of the text that the path reaches.
    """

    nodes: tuple[Node, ...]
    weight: float
    context: str


class Explanation(NamedTuple):
    """The evidence for one word's sense.

    Attributes:
        word: The word, with all its candidates.
        voices: For a learned method, what each voice adds to the log-odds of each synset id, against the word's mean.
        measure: What `terms` and `paths` show: `degree` for that method, and otherwise `plength`.
        terms: The word, then its translations by weight. Each has `lang`, `lemma`, `weight` and `scores`.
        paths: The shortest paths of the best few senses. Each has `nodes`, `weight` and `context`.
    """

    word: Word
    voices: dict[str, dict[str, float]]
    measure: str
    terms: tuple[Term, ...]
    paths: tuple[Path, ...]
