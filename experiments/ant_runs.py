"""Runs of the ant colony on a test set, kept on disk so that the experiment resumes, and their scores."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import xxhash

from polyseme.evaluation.scoring import Score, read_key
from polyseme.formats import raganato
from polyseme.fusion.backoff import EVIDENCE, Chooser
from polyseme.fusion.votes import Ballots
from polyseme.lexicon.glosses import VERSION, Glosses
from polyseme.lexicon.ids import find_synset
from polyseme.lexicon.store import Lexicon
from polyseme.options import Settings
from polyseme.storage.columns import gather
from polyseme.storage.files import replacing
from polyseme.text.batch import Batch
from polyseme.voices.ants.voice import Ants, Caste
from polyseme.voices.chance import chance
from training.examples import Examples, examples
from training.semcor import Labelled


class Job(NamedTuple):
    """Some runs of one kind of colony."""

    castes: tuple[Caste, ...]
    runs: range
    changes: tuple[tuple[str, float], ...] = ()
    """To the shipped parameters."""
    shuffled: bool = False


def read_test_set(data: Path, key: Path, lexicon: Lexicon) -> Examples:
    gold = {name: {find_synset(lexicon, sense) for sense in senses} for name, senses in read_key(key).items()}
    texts = (
        Labelled(passage, [gold[str(target.id)] for target in passage.targets or ()])
        for passage in raganato.read(data)
    )
    return examples(texts, lexicon)


def shuffled(data: Examples) -> Examples:
    """The same words dealt at random over all the sentences of all the documents."""
    order = np.random.default_rng(0).permutation(len(data.batch))
    dealt = (data.batch.slots[word] for word in order.tolist())
    analyses = [
        analysis._replace(
            sentences=[[next(dealt) for slot in s if slot.candidates] for s in analysis.sentences]
        )
        for analysis in data.batch.analyses
    ]
    return Examples(Batch(analyses), data.right[gather(data.batch.word_starts, order)[1]], data.size)


def f1(data: Examples, scores: np.ndarray, seed: int = 0) -> float:
    """As `--backoff none` scores: ties fall by chance, and a word without evidence is left unanswered."""
    batch, ties = data.batch, partial(chance, seed=seed)
    decision = Chooser(ties, "none", 0.0, ties, pool_input=False)(batch, scores)
    answered = batch.is_target & (decision.basis == EVIDENCE)
    right = data.right[decision.order[batch.word_starts[:-1]]]
    return Score(int(right[answered].sum()), int(answered.sum()), data.size).f1


def alternating(voters: Sequence[np.ndarray]) -> np.ndarray:
    """The rows of several arrays, taken in turn, so that each window holds as many of one as of another."""
    return np.stack(voters, axis=1).reshape(-1, voters[0].shape[1])


def windows(runs: int, size: int) -> Iterator[np.ndarray]:
    """The paper's sliding votes (5.2): one starts at each run, and wraps around."""
    return ((first + np.arange(size)) % runs for first in range(runs))


class Runs:
    def __init__(
        self, data: Examples, glosses: Glosses, colony: Mapping[str, Any], work: Path, threads: int
    ) -> None:
        self.data = {False: data, True: shuffled(data)}
        """By `Job.shuffled`."""
        self._glosses, self._colony, self._work = glosses, colony, work
        self._settings = Settings("ants", (), "majority", "none", threads=threads)
        words = xxhash.xxh3_64_hexdigest(data.batch.synset.tobytes() + data.batch.sentence_starts.tobytes())
        self._inputs = (words, glosses.lexicon.fingerprint, VERSION, sorted(colony.items()))

    def __getitem__(self, job: Job) -> Ballots:
        """A job's file is named for all its inputs, so that none is reused after they change."""
        path = self._work / f"{xxhash.xxh3_64_hexdigest(repr((job, self._inputs)).encode())}.npz"
        if not path.exists():
            ants = Ants(self._glosses, {**self._colony, **dict(job.changes)}, self._settings)
            ballots = ants.ballots(self.data[job.shuffled].batch, job.castes, job.runs)
            self._work.mkdir(parents=True, exist_ok=True)
            with replacing(path) as scratch, scratch.open("wb") as file:
                np.savez(file, choice=ballots.choice, strength=ballots.strength)
        with np.load(path) as saved:
            return Ballots(saved["choice"], saved["strength"])
