"""Why a word got its sense: each voice's share, LScore with each translation's weight, and the strongest paths."""

from dataclasses import replace
from itertools import islice

import numpy as np

from polyseme.document import Passage
from polyseme.engine.evidence import Explanation, Node, Path, Term
from polyseme.engine.methods import path_measure
from polyseme.engine.pipeline import Pipeline
from polyseme.engine.results import Results
from polyseme.fusion.mixture import Translations
from polyseme.lexicon.store import Lexicon
from polyseme.text.batch import Batch
from polyseme.voices.paths import MAX_DEPTH, Paths, path_weight
from polyseme.word import Span

PATHS_PER_SENSE = 5
SENSES_WITH_PATHS = 3


def explain(
    pipeline: Pipeline, results: Results, text: str | Passage, span: Span | None = None
) -> list[Explanation]:
    prepared = pipeline.prepare(text)
    explanations = [
        each._replace(word=each.word._replace(lang=part.lang)) if number else each
        for number, (part, analysis) in enumerate(zip(prepared.parts, prepared.analyses, strict=True))
        for each in _explain(pipeline, results, pipeline.batch([analysis]), span)
    ]
    return sorted(explanations, key=lambda each: each.word.start) if len(prepared.parts) > 1 else explanations


def _explain(pipeline: Pipeline, results: Results, batch: Batch, span: Span | None) -> list[Explanation]:
    decision = pipeline.decide(batch)
    if decision is None:
        return []
    lexicon, recipe, settings = pipeline.lexicon, pipeline.recipe, pipeline.settings
    voices = recipe.contributions(batch) if recipe.contributions else {}
    plain = replace(settings, fusion="weighted", params={})
    evidence = recipe.paths or path_measure("plength", lexicon, pipeline.model, plain).paths
    assert evidence
    paths, mixture = evidence
    measured, translations, own_weights = (
        mixture.voice(batch),
        mixture.translations(batch),
        mixture.own_weights(batch),
    )

    explanations = []
    for number, word in results.ranked_words(batch, decision):
        if span and not any(span[0] < end and start < span[1] for start, end in word.spans or [word[1:3]]):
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
                _paths(lexicon, paths, batch, number, best),
            )
        )
    return explanations


def _by_id(ids: list[str], scores: np.ndarray) -> dict[str, float]:
    return dict(zip(ids, scores.tolist(), strict=True))


def _terms(
    lexicon: Lexicon, translations: Translations, batch: Batch, number: int, itself: Term
) -> list[Term]:
    cells, synsets = list(itself.scores.items()), batch.synset[batch.candidates(number)]
    table, terms = batch.candidate_set_id[number], []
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
        if batch.has_sense[other] and batch.lemma_pos_id[other] != batch.lemma_pos_id[number]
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
