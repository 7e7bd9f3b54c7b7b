"""Fits what users' labelled uses do, by playing the user on held-out SemCor and the dictionary's sentences."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from polyseme.engine.ensemble import Ensemble
from polyseme.engine.gate import keep_or_drop
from polyseme.engine.joint import Joint
from polyseme.engine.methods import priors
from polyseme.engine.taught import Labelled, own_features, sense_features
from polyseme.lexicon.store import Lexicon
from polyseme.model.folder import Model
from polyseme.storage.columns import starts_of
from polyseme.text.batch import Batch, Features, Voice
from polyseme.voices.examples import Examples as ExampleVoice
from polyseme.voices.graph_features import GraphFeatures
from training.examples import Examples, examples, written_examples
from training.fitting import likeliest, logistic
from training.joint import context_of
from training.semcor import SemCor
from training.written import FITTED

SIZES = (1, 2, 3, 5, 10, 30)
"""How many labelled uses a word is given."""
SAME_TEXT = 0.5
"""How often they come from the word's own text, as a user's come from their own field."""
SHIFT = 1.0
"""The deviation of that move, in log-odds."""
LANGUAGES = ("de", "fr")
MOST_SENTENCES = 450
OWN_COST = 0.33
"""Of missing the user's own sense, against giving it to another use of the word."""


def tune(model: Model, semcor: SemCor) -> dict[str, Any]:
    lexicon, context, texts = semcor.lexicon, context_of(model, semcor), semcor.held_out()[::2]
    prior, fusion, graph = priors(lexicon, model), model.parameters("fusion"), model.parameters("graph")
    written = ExampleVoice(lexicon, context, fusion["english examples"])
    joint = Joint(prior, GraphFeatures(lexicon, fusion["network"], model.edges), fusion, written)
    ensemble = Ensemble(prior, GraphFeatures(lexicon, graph["network"], model.edges), graph)
    stages = (context.encode, partial(keep_or_drop, prior, fusion))
    sentences = (
        written_examples(lexicon, lang, FITTED, stages[:1], semcor.one_text_in)
        for lang in ("en", *LANGUAGES)
        if lang != "en" or fusion["english examples"]
    )
    return {
        "graph": {"senses": fit_senses(lexicon, examples(texts, lexicon, raw=True), ensemble)},
        "joint": {"senses": fit_senses(lexicon, examples(texts, lexicon, stages=stages, raw=True), joint)}
        | fit_own(lexicon, written, sentences),
    }


def fit_senses(lexicon: Lexicon, data: Examples, voice: Voice) -> dict[str, float]:
    """`data` is whole texts. A user's text isn't SemCor, so each entry's score is first moved by chance."""
    batch, chance = data.batch, np.random.default_rng(0)
    scores = batch.shares(
        voice(batch) * np.exp(chance.normal(0, SHIFT, len(lexicon.entry_word)))[batch.entry]
    )
    gold = np.flatnonzero(data.right & (batch.entry >= 0))
    labelled, uses = Labelled.of(batch, scores, batch.word[gold], batch.synset[gold]), defaultdict(list)
    for place, candidate in enumerate(gold.tolist()):
        uses[lexicon.entry_word[batch.entry[candidate]]].append(place)
    rows, right = [], []
    for places in map(np.array, uses.values()):
        words = batch.word[gold[places]]
        # The commonest words would be most of the dataset.
        for word in chance.permutation(words[batch.ambiguous[words]])[:20].tolist():
            same = batch.document[words] == batch.document[word]
            others = places[(words != word) & (same if chance.random() < SAME_TEXT else ~same)]
            if len(given := chance.permutation(others)[: chance.choice(SIZES)]):
                own = batch.candidates(word)
                rows.append(
                    sense_features(batch.synset[own], scores[own], batch.states[word], labelled.take(given))
                )
                right.append(data.right[own])
    table = np.concatenate([np.column_stack(list(row.values())) for row in rows])
    theta = likeliest(table, np.concatenate(right), starts_of(list(map(len, right))), np.ones(len(rows)), 0.5)
    return dict(zip(rows[0], theta.round(3).tolist(), strict=True))


def fit_own(
    lexicon: Lexicon, voice: ExampleVoice, samples: Iterable[Examples]
) -> dict[str, dict[str, float]]:
    """One meaning of a word plays the user's own: it leaves the candidates, and its examples are the user's."""
    chance = np.random.default_rng(0)
    own: list[tuple[Features, bool]] = []
    misfit: list[tuple[Features, bool]] = []
    for batch, right, *_ in samples:
        likeness, sizes = voice.likeness(batch.lang, batch.states, batch.word, batch.entry)
        for word in np.unique(batch.word[right])[:MOST_SENTENCES].tolist():
            at = batch.candidates(word)
            meanings, written = _meanings(lexicon, batch, at), sizes[at] > 1
            defined = voice.definition_likeness(batch.states[word], batch.entry[at])
            wrong = np.setdiff1d(meanings[written], meanings[right[at]])
            for hidden in (
                (*meanings[right[at] & written][:1], *chance.permutation(wrong)[:1]) if len(wrong) else ()
            ):
                rest, is_meant = meanings != hidden, hidden not in wrong
                alike, fit = likeness[at][~rest].max(), batch.fit[at][rest].max()
                for rival in (likeness[at][rest].max(), None):
                    own.append((own_features(alike, rival, defined[rest].max(), fit), is_meant))
                    misfit.append((own_features(0, rival, defined[rest].max(), fit), is_meant))
    return {"own": _logistic(own, OWN_COST), "misfit": _logistic(misfit, 1.0)}


def _meanings(lexicon: Lexicon, batch: Batch, candidates: slice) -> np.ndarray:
    return np.array(
        list(map(lexicon.meaning, batch.synset[candidates].tolist(), batch.entry[candidates].tolist()))
    )


def _logistic(rows: Sequence[tuple[Features, bool]], cost: float) -> dict[str, float]:
    names = sorted({name for features, _ in rows for name in features})
    table = np.array(
        [[features[name][0] if name in features else 0 for name in names] for features, _ in rows]
    )
    truth = np.array([is_meant for _, is_meant in rows])
    theta = logistic(table, truth, np.where(truth, cost, 1), 0.01) if rows else np.zeros(0)
    return dict(zip(names, theta.round(3).tolist(), strict=True))
