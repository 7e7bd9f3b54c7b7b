"""Fits the fusion of `joint` and `joint-large`, on the outputs of the encoders as they run."""

from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from polyseme.engine.gate import gate_features, keep_or_drop
from polyseme.engine.joint import Joint
from polyseme.engine.methods import priors
from polyseme.engine.nearest import Nearest
from polyseme.lexicon.store import POS, Lexicon
from polyseme.model.folder import Model
from polyseme.options import Settings, usable_cores
from polyseme.storage.bundle import Bundle
from polyseme.storage.home import data_home
from polyseme.text.batch import Batch
from polyseme.voices.context import Context
from polyseme.voices.examples import Examples
from polyseme.voices.graph_features import GraphFeatures
from polyseme.voices.priors import Priors
from training.dataset import sense_labels
from training.ensemble import Sample, Sources, english_samples, fit_rounds, other_samples, raw_texts
from training.fitting import logistic
from training.graph import NETWORK, UNMINED
from training.semcor import Labelled, SemCor

RARE_BONUS = 1.0
"""About the most that costs nothing overall on held-out SemCor."""
DESCRIBED = 5000


def context_of(model: Model, semcor: SemCor) -> Context:
    return Context(
        semcor.lexicon,
        model,
        Settings("joint", None, None, None, threads=usable_cores(), home=str(data_home())),
    )


def with_definition_map(model: Model, semcor: SemCor) -> Bundle:
    """The weights, with a map from a definition's summary to its sense's vector, for added concepts."""
    lexicon, context = semcor.lexicon, context_of(model, semcor)
    synsets = np.random.default_rng(0).choice(
        lexicon.wordnet_size, DESCRIBED // semcor.one_text_in, replace=False
    )
    summaries = context.definition_summaries([lexicon.definitions[synset] for synset in synsets])
    ridge = 0.3 * summaries.var(axis=0).sum() * np.eye(summaries.shape[1])
    ridge[-1, -1] = 0
    reader = np.linalg.solve(summaries.T @ summaries + ridge, summaries.T @ context.sense_vectors(synsets))
    arrays, meta, _ = model.weights
    return Bundle({**arrays, "describe": reader.T.astype(np.float16)}, meta)


def fit_gate(prior: Priors, batch: Batch, texts: list[Labelled]) -> dict[str, float]:
    """A logistic regression for whether a word that the analyser found has a sense."""
    features = gate_features(prior, batch)
    bounds = zip(texts, batch.document_words, batch.document_words[1:], strict=False)
    labels = np.array(
        [label for text, first, end in bounds for label in sense_labels(text, batch.slots[first:end])]
    )
    table, has_sense = np.column_stack(list(features.values()))[labels >= 0], labels[labels >= 0]

    # SemCor leaves some words and multiwords untagged, and passing over one loses more than one too many.
    cost = np.where(batch.kept_by_rule[labels >= 0] & (has_sense > 0), 3, 1)

    theta = logistic(table, has_sense, cost, 0.1)
    before, after = (
        100 * np.mean(guess == has_sense) for guess in (batch.kept_by_rule[labels >= 0], table @ theta > 0)
    )
    print(f"sense or none: {before:.2f} by rule, {after:.2f} with the encoder", flush=True)
    return dict(zip(features, theta.round(3).tolist(), strict=True))


def fit_pos(batch: Batch, lexicon: Lexicon) -> list[list[float]]:
    """A multinomial regression from a target's vector to its POS: a row of weights and a bias for each."""
    table = np.column_stack([batch.embeddings[batch.is_target], np.ones(batch.is_target.sum())])
    truth = np.eye(len(POS))[lexicon.synset_pos[batch.synset[batch.word_starts[:-1]]][batch.is_target]]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(table @ flat.reshape(len(POS), -1).T, axis=1)
        return -(logs * truth).sum() + 20 * flat @ flat, (
            (np.exp(logs) - truth).T @ table
        ).ravel() + 40 * flat

    flat = minimize(
        loss, np.zeros(len(POS) * table.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 150}
    ).x
    return flat.reshape(len(POS), -1).round(3).tolist()


def fit_fusion(model: Model, sources: Sources, mined: bool, english_examples: bool) -> dict[str, Any]:
    semcor = sources.semcor
    lexicon, context, network = semcor.lexicon, context_of(model, semcor), NETWORK if mined else UNMINED
    prior, examples = priors(lexicon, model), Examples(lexicon, context, english_examples)
    stages = (context.encode, Nearest(prior, context))
    english = english_samples(semcor, stages)
    gate = fit_gate(prior, english["held out, raw"].data.batch, raw_texts(semcor))
    weights: dict[str, Any] = {
        "model": context.checksum,
        "network": network,
        "english examples": english_examples,
        "pos": fit_pos(english["held out"].data.batch, lexicon),
        "en": {"gate": gate},
        "other": {"gate": gate},
    }

    def gated(sample: Sample) -> Sample:
        return sample._replace(
            data=sample.data._replace(batch=keep_or_drop(prior, weights, sample.data.batch))
        )

    joint = Joint(prior, GraphFeatures(lexicon, network, model.edges if mined else None), weights, examples)
    weights["en"] |= fit_rounds(joint, {name: gated(sample) for name, sample in english.items()}, RARE_BONUS)
    other = other_samples(sources, english, joint, stages)
    weights["other"] |= fit_rounds(joint, {name: gated(sample) for name, sample in other.items()})
    return weights
