"""Labels for running text in other languages: the senses that our model gives its English original."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from polyseme import Passage
from polyseme.engine.methods import Stage
from polyseme.lexicon.store import Lexicon
from polyseme.storage.decoding import read_lines
from polyseme.text.batch import Voice
from training.examples import Examples, examples
from training.semcor import Labelled

TRAINING_LINES = 1000
"""Of NTREX. The rest is for measuring."""
LANGUAGES = {"de": 300, "fr": 300, "es": 200, "it": 200, "ru": 200, "pl": 200, "sv": 150, "uk": 150}
"""With how many lines each."""
LEAST_SCORE = 0.4
GUESSED_WEIGHT = 0.08
"""Of a word that only a guess matches. That is often a free translation, or another word's sense."""


def _lines(corpora: Path, lang: str) -> list[Labelled]:
    lines = list(read_lines(corpora / "ntrex" / f"{lang}.txt.gz", None))[:TRAINING_LINES]
    return [Labelled(Passage(line.strip(), lang=lang), []) for line in lines]


def english_senses(corpora: Path, lexicon: Lexicon, stages: Sequence[Stage], voice: Voice) -> list[set[int]]:
    """For each line, the senses of which the voice is fairly sure."""
    batch = examples(_lines(corpora, "en"), lexicon, stages=stages, raw=True).batch
    senses: list[set[int]] = [set() for _ in batch.analyses]
    for at in np.flatnonzero((voice(batch) >= LEAST_SCORE) & batch.has_sense[batch.word]).tolist():
        senses[batch.document[batch.word[at]]].add(int(batch.synset[at]))
    return senses


def projected(
    corpora: Path, lexicon: Lexicon, stages: Sequence[Stage], senses: Sequence[set[int]]
) -> Iterator[tuple[str, Examples]]:
    """A candidate is right if the English line has it. A word with no such candidate is left unlabelled."""
    for number, (lang, count) in enumerate(LANGUAGES.items()):
        lines, texts = np.random.default_rng(number).permutation(len(senses))[:count], _lines(corpora, lang)
        batch = examples([texts[line] for line in lines], lexicon, guess=True, stages=stages, raw=True).batch
        own = zip(batch.synset.tolist(), lines[batch.document[batch.word]].tolist(), strict=True)
        right = np.array([synset in senses[line] for synset, line in own])
        weights = np.where(batch.total(right & (batch.guess == 0)) > 0, 1, GUESSED_WEIGHT)
        yield lang, Examples(batch, right, int((batch.total(right) > 0).sum()), weights)
