"""Labelled passages as batches, and the dev sets that tuning may use."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme import Passage
from polyseme.engine.methods import Stage
from polyseme.evaluation.scoring import read_key
from polyseme.formats import raganato
from polyseme.lexicon.store import Lexicon
from polyseme.text.analysis import Analyser
from polyseme.text.batch import Batch
from polyseme.text.inventory import Inventory, read_id_map
from training.semcor import Labelled

RUNNING_TEXT = ("de", "es", "fr", "it")
"""XL-WSD's other dev sets are dictionaries' examples, in which every sense is as common as any other."""


class Examples(NamedTuple):
    batch: Batch
    right: np.ndarray
    """For each candidate, whether it is a right answer."""
    size: int
    """How many targets there are, those without candidates included."""

    def recall(self, scores: np.ndarray, words: np.ndarray | None = None) -> float:
        """In percent. Senses that tie share the credit, so their order can't leak."""
        best = scores >= self.batch.top(scores)[self.batch.word] - 1e-12
        credit = self.batch.total(best & self.right) / self.batch.total(best) * self.batch.has_sense
        return 100 * float(credit.sum() / self.size if words is None else credit[words].mean())


def examples(
    texts: Iterable[Labelled],
    lexicon: Lexicon,
    inventory: Inventory | None = None,
    guess: bool = False,
    stages: Sequence[Stage] = (),
    raw: bool = False,
) -> Examples:
    """The texts are of one language. With `raw`, the analyser sees only their characters."""
    texts = list(texts)
    analyser = Analyser(lexicon, texts[0].passage.lang or "en", inventory, None, bool(stages), guess)
    batch = Batch([analyser.analyse(Passage(text.passage.text) if raw else text.passage) for text in texts])
    for stage in stages:
        batch = stage(batch)
    gold = [
        {t[:2]: synsets for t, synsets in zip(text.passage.targets or (), text.gold, strict=True)}
        for text in texts
    ]
    spans = [
        gold[d].get(slot.mention[:2], set())
        for slot, d in zip(batch.slots, batch.document.tolist(), strict=True)
    ]
    right = [
        synset in spans[word] for word, synset in zip(batch.word.tolist(), batch.synset.tolist(), strict=True)
    ]
    return Examples(batch, np.array(right), sum(len(text.gold) for text in texts))


def dev_texts(gold: Path, lexicon: Lexicon) -> Iterator[tuple[str, list[Labelled]]]:
    folder = gold / "xl-wsd"
    id_map = read_id_map(folder / "babelnet2wordnet.tsv", lexicon)
    for lang in RUNNING_TEXT:
        key = read_key(folder / f"dev-{lang}.gold.key.txt")
        texts = [
            Labelled(passage, [{id_map[sense] for sense in key[str(t.id)]} for t in passage.targets or ()])
            for passage in raganato.read(folder / f"dev-{lang}.data.xml")
        ]
        yield lang, texts


def dev_sets(
    gold: Path | None, lexicon: Lexicon, stages: Sequence[Stage] = ()
) -> Iterator[tuple[str, Examples]]:
    """Each of XL-WSD's dev sets, with its inventory and with the lexicon's own candidates."""
    if not gold:
        return
    id_map = read_id_map(gold / "xl-wsd" / "babelnet2wordnet.tsv", lexicon)
    for lang, texts in dev_texts(gold, lexicon):
        inventory = Inventory(gold / "xl-wsd" / "inventories" / f"inventory.{lang}.txt", lexicon, id_map)
        yield f"{lang} inventory", examples(texts, lexicon, inventory, stages=stages)
        yield f"{lang} lexicon", examples(texts, lexicon, guess=True, stages=stages)
