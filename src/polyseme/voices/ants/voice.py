"""Cuts a batch into territories, lays each out for the colony, and gathers the ballots of its runs."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import xxhash

from polyseme.fusion.votes import Ballots, ballot
from polyseme.lexicon.glosses import Glosses
from polyseme.options import Settings, within
from polyseme.storage.columns import rows_of
from polyseme.storage.kernels import kernel
from polyseme.text.batch import Batch
from polyseme.voices.ants.colony import live
from polyseme.voices.ants.habitat import NOWHERE, Habitat, Rules, found
from polyseme.voices.chance import chance, document_seeds
from polyseme.voices.overlap import Bags, joined_glosses, overlaps

LIMITS: dict[str, tuple[float, float]] = {
    "cycles": (1, 100_000), "life": (1, 1_000), "energy": (1.0, 1e6), "nest_energy": (1.0, 1e6),
    "bite": (0.0, 1e6), "load": (1.0, 1e6), "deposit": (0.0, 1.0), "evaporation": (0.0, 1.0),
    "odour_slots": (1, 100), "odour_deposit": (0.0, 1.0), "scent": (0.0, 1e6), "bridges": (1, 100),
    "reluctance": (1e-6, 1e6), "following": (0.0, 1e6), "gift": (0.0, 1.0), "upkeep": (0.0, 0.99),
    "favour": (0.0, 10.0), "roaming": (0.0, 1e6), "territory": (10, 20_000), "rarity": (0.0, 5.0),
    "sharpness": (0.1, 3.0), "echo": (0.0, 5.0), "brevity": (0.0, 3.0),
}  # fmt: skip
"""The values that each parameter may take. Whole limits mean a whole number."""
LONGEST_SENTENCE = 50
CLAUSE = 16
"""Both in words that have senses."""


class Caste(NamedTuple):
    """Ants that carry the same glosses: one language's, or several joined."""

    languages: tuple[str, ...]
    cap: int | None = None


def appeal(echoes: np.ndarray, length: np.ndarray, echo: float, brevity: float) -> np.ndarray:
    """A nest attracts more if its gloss repeats its own word, and less if it overlaps by sheer length."""
    return (1.0 + echoes) ** echo / (1.0 + length) ** brevity


def similarity(overlap: np.ndarray, sharpness: float) -> np.ndarray:
    """Relative to the mean between different senses, so that one set of rules suits glosses of any length."""
    overlap **= np.float32(sharpness)
    between = overlap.sum(axis=1).sum(dtype=np.float64) - overlap.trace(dtype=np.float64)
    overlap *= np.float32(overlap.size / max(between, 1.0))
    return overlap


@kernel
def scents(
    parent: np.ndarray,
    child_starts: np.ndarray,
    kind: np.ndarray,
    gloss: np.ndarray,
    table: np.ndarray,
    appeals: np.ndarray,
) -> np.ndarray:
    """A word's scent is the sum of its nests' attractions, a sentence's of its words', and the text's their mean.

    Each word's scent has a mean of 1, so that a word with short glosses gets as many visits as any other.
    """
    nests, text = len(gloss), len(parent) - 1
    words = range(nests, child_starts[text])
    scent = np.zeros((len(table), nests, len(parent) - nests), np.float32)
    for language in range(len(table)):
        totals = np.zeros(len(words))
        for nest in range(nests):
            similar, own = table[language, gloss[nest]], scent[language, nest]
            for other in range(nests):
                attraction = similar[gloss[other]] * appeals[language, other] * (kind[other] != kind[nest])
                own[parent[other] - nests] += attraction
            totals += own[: len(words)]
        scale = nests / np.maximum(totals, 1e-20)
        for own in scent[language]:
            for word in words:
                own[word - nests] *= scale[word - nests]
                own[parent[word] - nests] += own[word - nests]
            own[-1] = own[len(words) : -1].mean()
    return scent


def territories(batch: Batch, most_nests: int, see_document: bool) -> Iterator[np.ndarray]:
    """The offsets of each territory's sentences. Their bounded size keeps time and memory linear."""
    for first, end in pairwise(batch.document_starts.tolist()):
        starts = _with_clauses(np.unique(batch.sentence_starts[first : end + 1]))
        cuts = np.arange(len(starts))
        if see_document:
            nests = batch.word_starts[starts] - batch.word_starts[starts[0]]
            parts = -(-nests[-1] // most_nests)
            cuts = np.unique(np.searchsorted(nests, np.linspace(0, nests[-1], parts + 1)))
        yield from (starts[low : high + 1] for low, high in pairwise(cuts.tolist()))


def _with_clauses(starts: np.ndarray) -> np.ndarray:
    """Each step from a sentence weighs all its words, so text without full stops is cut into short stretches."""
    long = np.flatnonzero(np.diff(starts) > LONGEST_SENTENCE)
    return np.unique(
        np.concatenate([starts, *(np.arange(starts[at], starts[at + 1], CLAUSE) for at in long)])
    )


class Ants:
    def __init__(self, glosses: Glosses, parameters: Mapping[str, Any], settings: Settings) -> None:
        self._glosses, self._settings = glosses, settings
        self._chosen: dict[str, Any] = {
            name: type(low)(within(name, parameters[name], low, high, whole=isinstance(low, int)))
            for name, (low, high) in LIMITS.items()
        }
        self.rules = Rules(*(self._chosen[name] for name in Rules._fields))

    def ballots(self, batch: Batch, castes: Sequence[Caste], runs: Sequence[int]) -> Ballots:
        """The sense that each of these numbered runs gives each word, with that nest's energy."""
        energies = np.zeros((len(runs), len(batch.synset)), np.float32)
        seeds = document_seeds(batch, self._settings.seed)
        with ThreadPoolExecutor(self._settings.threads) as pool:
            for word, nests, habitat in self.habitats(batch, castes):
                document = batch.document[word]
                place = f"{[caste.languages for caste in castes]} {word - batch.document_words[document]}"
                own = [
                    xxhash.xxh3_64_intdigest(f"{place} {run}".encode(), int(seeds[document])) for run in runs
                ]
                energies[:, nests] = list(pool.map(partial(self._run, habitat), own))
        ties = chance(batch, self._settings.seed)
        return Ballots.of([ballot(batch, energy, ties) for energy in energies])

    def habitats(self, batch: Batch, castes: Sequence[Caste]) -> Iterator[tuple[int, np.ndarray, Habitat]]:
        """For each territory with a word to decide: its first word, its nests as candidates, and its habitat."""
        chosen = self._chosen
        synsets, rows = np.unique(batch.synset, return_inverse=True)
        bags = [joined_glosses(self._glosses, caste.languages, synsets, caste.cap) for caste in castes]
        appeals = np.array(
            [self._appeal(batch, *pair, synsets, rows) for pair in zip(castes, bags, strict=True)]
        )
        # Nests stand in the order of their synsets, so that the lexicon's ranking can't reach the colony.
        order = np.lexsort((batch.synset, batch.word))
        undecided = batch.needs_scoring
        for sentences in territories(batch, int(chosen["territory"]), self._settings.context == "document"):
            first, end = sentences[0], sentences[-1]
            if not undecided[first:end].any():
                continue
            nests = order[batch.word_starts[first] : batch.word_starts[end]]
            distinct, gloss = np.unique(rows[nests], return_inverse=True)
            table = np.empty((len(castes), len(distinct), len(distinct)), np.float32)
            for caste, own in enumerate(bags):
                table[caste] = similarity(overlaps(own, distinct, chosen["rarity"]), chosen["sharpness"])
            tree = _tree(batch.word_starts[first : end + 1], sentences)
            kind = batch.lemma_pos_id[batch.word[nests]]
            parts = (*tree, kind, gloss, table, np.ascontiguousarray(appeals[:, nests]))
            yield first, nests, Habitat(*parts, scents(*parts))

    def _run(self, habitat: Habitat, seed: int) -> np.ndarray:
        """Each nest's final energy, or 0 for a word that never had a bridge, and so no evidence."""
        colony, nests = found(habitat, self.rules, seed), len(habitat.gloss)
        live(habitat, self.rules, colony)
        word = habitat.parent[:nests]
        return colony.energy[:nests] * (np.bincount(word, colony.befriended[:nests]) > 0)[word]

    def _appeal(
        self, batch: Batch, caste: Caste, bags: Bags, synsets: np.ndarray, rows: np.ndarray
    ) -> np.ndarray:
        echoes = np.zeros(len(rows))
        if batch.lang in caste.languages:
            lemmas = [lemma for slot in batch.slots if slot.candidates for lemma in slot.candidates.lemmas]
            column = {lemma: self._glosses.word(batch.lang, lemma) for lemma in set(lemmas)}
            columns = np.array([column[lemma] for lemma in lemmas])
            if (known := columns >= 0).any():
                echoes[known] = self._glosses.extended(batch.lang, synsets)[rows[known], columns[known]]
        lengths = np.diff(bags.starts)[rows]
        return batch.shares(appeal(echoes, lengths, self._chosen["echo"], self._chosen["brevity"]))


def _tree(word_starts: np.ndarray, sentence_starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each node's parent, and the offsets of its children."""
    nests, words = word_starts[-1] - word_starts[0], len(word_starts) - 1
    child_starts = np.concatenate(
        [
            np.zeros(nests, np.int64),
            word_starts - word_starts[0],
            nests + sentence_starts[1:] - sentence_starts[0],
            [nests + words + len(sentence_starts) - 1],
        ]
    )
    return np.append(rows_of(child_starts), NOWHERE), child_starts
