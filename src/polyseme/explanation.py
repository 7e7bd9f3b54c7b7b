"""Why a word got its sense: each voice's share, LScore with each translation's weight, and the strongest paths."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from polyseme.batch import Batch
from polyseme.document import Passage, Span, Word
from polyseme.fusion.learned import Ensemble
from polyseme.fusion.mixture import Mixture, Translations
from polyseme.lexicon.store import Lexicon
from polyseme.methods import path_measure
from polyseme.pipeline import Pipeline
from polyseme.results import Results
from polyseme.voices.paths import MAX_DEPTH, Paths, path_weight

PATHS_PER_SENSE = 5
SENSES_WITH_PATHS = 3


class Term(NamedTuple):
    """One row of LScore: the word itself, or a translation."""

    lang: str
    lemma: str
    weight: float
    scores: dict[str, float]
    """The graph measure of each sense that this term covers, by synset id."""


class Node(NamedTuple):
    id: str
    lemma: str


class Path(NamedTuple):
    nodes: tuple[Node, ...]
    """From a sense of the word to a sense of its context."""
    weight: float
    context: str
    """The word of the text that the path reaches."""


class Explanation(NamedTuple):
    word: Word
    """With all its candidates."""
    voices: dict[str, dict[str, float]]
    """For a learned method: what each voice adds to the log-odds of each synset id, against the word's mean."""
    measure: str
    """What `terms` and `paths` show: `degree` for that method, else `plength`."""
    terms: tuple[Term, ...]
    paths: tuple[Path, ...]
    """The shortest, for the best few senses."""


def explain(
    pipeline: Pipeline, results: Results, text: str | Passage, span: Span | None = None
) -> list[Explanation]:
    batch = pipeline.batch([pipeline.analyse(text)])
    decision = pipeline.decide(batch)
    if decision is None:
        return []
    lexicon, recipe, settings = pipeline.lexicon, pipeline.recipe, pipeline.settings
    voices = recipe.score.voices(batch) if isinstance(recipe.score, Ensemble) else {}
    if recipe.paths is None:
        recipe = path_measure("plength", lexicon, replace(settings, fusion="weighted", params={}))
    mixture = recipe.score
    assert isinstance(mixture, Mixture) and recipe.paths
    measured, translations, own_weights = (
        mixture.voice(batch),
        mixture.translations(batch),
        mixture.own_weights(batch),
    )

    explanations = []
    for number, word in results.ranked_words(batch, decision):
        if span and not (span[0] < word.end and word.start < span[1]):
            continue
        own = batch.candidates(number)
        ids = [lexicon.synset_ids[synset] for synset in batch.synset[own].tolist()]
        itself = Term(batch.lang, word.lemma, float(own_weights[number]), _by_id(ids, measured[own]))
        terms = _terms(lexicon, translations, batch, number, itself)
        best = batch.synset[decision.order[own][:SENSES_WITH_PATHS]].tolist()
        explanations.append(
            Explanation(
                word,
                {voice: _by_id(ids, added[own]) for voice, added in voices.items()},
                "degree" if settings.method == "degree" else "plength",
                (itself, *sorted(terms, key=lambda term: -term.weight)),
                _paths(lexicon, recipe.paths, batch, number, best),
            )
        )
    return explanations


def _by_id(ids: list[str], scores: np.ndarray) -> dict[str, float]:
    return dict(zip(ids, scores.tolist(), strict=True))


def _terms(
    lexicon: Lexicon, translations: Translations, batch: Batch, number: int, itself: Term
) -> list[Term]:
    cells, synsets = list(itself.scores.items()), batch.synset[batch.candidates(number)]
    table, terms = batch.word_table[number], []
    for row in range(translations.starts[table], translations.starts[table + 1]):
        covered = translations.covered[translations.cover_starts[row] : translations.cover_starts[row + 1]]
        entries = lexicon.word_entries(translations.word[row])
        entry = next(entry for entry in entries if lexicon.entry_synset[entry] == synsets[covered[0]])
        scores = dict(cells[place] for place in covered.tolist())
        terms.append(
            Term(lexicon.entry_lang(entry), lexicon.lemma(entry), float(translations.weight[row]), scores)
        )
    return terms


def _paths(lexicon: Lexicon, paths: Paths, batch: Batch, number: int, senses: list[int]) -> tuple[Path, ...]:
    sentence = np.searchsorted(batch.sentence_starts, number, "right") - 1
    text = batch.analyses[0].passage.text
    context = {
        synset: text[batch.slots[other].mention.start : batch.slots[other].mention.end]
        for other in range(batch.sentence_starts[sentence], batch.sentence_starts[sentence + 1])
        if batch.meant[other] and batch.word_kind[other] != batch.word_kind[number]
        for synset in batch.synset[batch.candidates(other)].tolist()
    }

    def node(synset: int) -> Node:
        entries = lexicon.entries_of(synset, batch.lang) or lexicon.entries_of(synset, "en")
        head = lexicon.arrays["synset_head"][synset]
        synset_id = lexicon.synset_ids[synset]
        return Node(
            synset_id, lexicon.lemma(head if head in entries else entries[0]) if entries else synset_id
        )

    found = []
    for sense in senses:
        walks = (
            walk for length in range(MAX_DEPTH) for walk in paths.walk((sense,), set(context), length + 1)
        )
        for walk in islice(walks, PATHS_PER_SENSE):
            found.append(Path(tuple(map(node, walk)), path_weight(len(walk) - 1), context[walk[-1]]))
    return tuple(found)
