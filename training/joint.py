"""Fits the fusion of `joint` and `joint-large`, on the outputs of the encoders as they ship."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax

from polyseme.batch import Batch
from polyseme.fusion.joint import Joint, gate_signals
from polyseme.home import data_home
from polyseme.lexicon import bundle
from polyseme.lexicon.bundle import Bundle
from polyseme.lexicon.store import POS, Lexicon
from polyseme.options import Settings, usable_cores
from polyseme.voices.context import Context
from polyseme.voices.network import Network
from polyseme.voices.priors import Priors
from polyseme.weights import FOLDER, parameters, shipped
from training.ensemble import Sample, english_samples, fit_rounds, raw_texts
from training.examples import dev_sets
from training.fitting import ship
from training.lessons import meanings
from training.semcor import Labelled, SemCor

RARE_BONUS = 1.0
"""About the most that costs nothing overall on held-out SemCor."""
ENGLISH_ONLY = ("frequency.sense", "frequency.unseen", "frequency.rank", "word.synonyms")
DESCRIBED = 5000


def context_of(method: str, semcor: SemCor) -> Context:
    return Context(
        semcor.lexicon, Settings(method, None, None, None, threads=usable_cores(), home=str(data_home()))
    )


def add_definition_reader(method: str, semcor: SemCor) -> None:
    """Fit the map from a definition's summary to its sense's vector, which added concepts get theirs by."""
    lexicon, context = semcor.lexicon, context_of(method, semcor)
    synsets = np.random.default_rng(0).choice(len(lexicon), DESCRIBED, replace=False)
    summaries = context.definition_summaries([lexicon.definitions[synset] for synset in synsets])
    ridge = 0.3 * summaries.var(axis=0).sum() * np.eye(summaries.shape[1])
    ridge[-1, -1] = 0
    reader = np.linalg.solve(summaries.T @ summaries + ridge, summaries.T @ context.sense_vectors(synsets))
    arrays, meta, _ = shipped(method)
    bundle.save(
        FOLDER / f"{method}.safetensors", Bundle({**arrays, "describe": reader.T.astype(np.float16)}, meta)
    )


def fit_gate(joint: Joint, batch: Batch, texts: list[Labelled]) -> dict[str, float]:
    """A logistic regression for whether a word that the analyser found has a sense."""
    assert batch.vectors is not None
    fit = joint.context.fit(batch.vectors, batch.word_starts, batch.synset)
    signals = gate_signals(batch, fit, joint.priors.signals(batch))
    bounds = zip(texts, batch.document_words, batch.document_words[1:], strict=False)
    labels = np.array(
        [label for text, first, end in bounds for label in meanings(text, batch.slots[first:end])]
    )
    table, meant = np.column_stack(list(signals.values()))[labels >= 0], labels[labels >= 0]

    # SemCor leaves some words and multiwords untagged, and passing over one loses more than one too many.
    cost = np.where(batch.presumed[labels >= 0] & (meant > 0), 3, 1)

    def loss(theta: np.ndarray) -> tuple[float, np.ndarray]:
        odds = table @ theta
        slope = (cost * (expit(odds) - meant)) @ table + 0.2 * theta
        return cost @ (np.logaddexp(0, odds) - meant * odds) + 0.1 * theta @ theta, slope

    theta = minimize(loss, np.zeros(len(signals)), jac=True, method="L-BFGS-B").x
    before, after = (
        100 * np.mean(guess == meant) for guess in (batch.presumed[labels >= 0], table @ theta > 0)
    )
    print(f"sense or none: {before:.2f} by rule, {after:.2f} with the encoder", flush=True)
    return dict(zip(signals, theta.round(3).tolist(), strict=True))


def fit_pos(batch: Batch, lexicon: Lexicon) -> list[list[float]]:
    """A multinomial regression from a target's vector to its POS: a row of weights and a bias for each."""
    assert batch.vectors is not None
    table = np.column_stack([batch.vectors[batch.wanted], np.ones(batch.wanted.sum())])
    truth = np.eye(len(POS))[lexicon.synset_pos[batch.synset[batch.word_starts[:-1]]][batch.wanted]]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(table @ flat.reshape(len(POS), -1).T, axis=1)
        return -(logs * truth).sum() + 20 * flat @ flat, (
            (np.exp(logs) - truth).T @ table
        ).ravel() + 40 * flat

    flat = minimize(
        loss, np.zeros(len(POS) * table.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 150}
    ).x
    return flat.reshape(len(POS), -1).round(3).tolist()


class Fitting:
    def __init__(self, method: str, semcor: SemCor, gold: Path, network: Mapping[str, Any]) -> None:
        lexicon, context = semcor.lexicon, context_of(method, semcor)
        self._method = method
        self.weights: dict[str, Any] = {"model": context.checksum, "network": network}
        priors = Priors(lexicon, None, parameters("paths")["quality"])
        self.joint = Joint(priors, Network(lexicon, network), self.weights, context)
        self.english = english_samples(semcor, self.joint.prepare)
        self.weights["pos"] = fit_pos(self.english["held out"].data.batch, lexicon)
        self.other = {name: Sample(data, 1.0) for name, data in dev_sets(gold, lexicon, self.joint.prepare)}
        # The dev sets are small and nearly all nouns, so English without its counts fills in.
        self.other |= {
            f"{name}, as foreign": Sample(s.data, 0.04, ENGLISH_ONLY) for name, s in self.english.items()
        }
        gate = fit_gate(self.joint, self.english["held out, raw"].data.batch, raw_texts(semcor))
        self.weights |= {"en": {"gate": gate}, "other": {"gate": gate}}

    def ship(self) -> None:
        # In English, where the encoder reads the neighbouring sentences well, `discourse` adds nothing.
        english = {name: s._replace(hidden=("discourse.elsewhere",)) for name, s in self.english.items()}
        self.weights["en"] |= fit_rounds(self.joint, english, RARE_BONUS)
        self.weights["other"] |= fit_rounds(self.joint, self.other)
        ship(self._method, self.weights)
