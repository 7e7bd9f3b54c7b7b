"""How much a lexicon's labelled uses help, by leaving out one sentence at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.document import Passage
from polyseme.engine.pipeline import Pipeline
from polyseme.engine.taught import label_of
from polyseme.lexicon.uses import Use
from polyseme.text.batch import Batch

MOST_USES = 2000


class Accuracy(NamedTuple):
    uses: int
    before: float
    after: float


def cross_validate(pipeline: Pipeline, uses: Sequence[Use]) -> Accuracy:
    """In percent, on an even sample of the uses, with their sentences as raw text."""
    taught, sample = pipeline.recipe.taught, uses[:: -(-len(uses) // MOST_USES)]
    assert taught
    before = after = 0
    for lang in sorted({use.lang for use in sample}):
        own = [use for use in sample if use.lang == lang]
        texts = {text: place for place, text in enumerate(dict.fromkeys(use.text for use in own))}
        plain = Batch([pipeline.analyse(Passage(text, lang=lang)) for text in texts])
        answers: list[dict[tuple[int, int], int]] = [{}, {}]
        if len(plain):
            for stage in pipeline.recipe.stages:
                plain = plain if stage == taught.keep_or_drop else stage(plain)
            labels, scores = taught.labels(plain, held_out=True), taught.untaught(plain)
            kept = taught.keep_or_drop(plain, labels)
            answers = [
                _answers(plain, taught.rescored(plain, scores, {})),
                _answers(kept, taught.rescored(kept, scores, labels)),
            ]
        for use in own:
            label = max(label_of(pipeline.lexicon, use) or 0, -1)
            before += answers[0].get((texts[use.text], use.start), -1) == label
            after += answers[1].get((texts[use.text], use.start), -1) == label
    return Accuracy(len(sample), 100 * before / len(sample), 100 * after / len(sample))


def _answers(batch: Batch, scores: np.ndarray) -> dict[tuple[int, int], int]:
    """The best synset of each word that has a sense, by its document and its start."""
    best = batch.synset[np.lexsort((-scores, batch.word))[batch.word_starts[:-1]]]
    return {
        (int(batch.document[word]), batch.slots[word].mention.start): int(best[word])
        for word in np.flatnonzero(batch.has_sense).tolist()
    }
