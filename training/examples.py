"""Labelled passages as batches: open ones to fit on, and dev sets to report on."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme import Passage
from polyseme.engine.methods import Stage
from polyseme.evaluation.scoring import read_key
from polyseme.formats import conllu, raganato
from polyseme.lexicon.store import UPOS, Lexicon
from polyseme.text.analysis import Analyser
from polyseme.text.batch import Batch
from polyseme.text.inventory import Inventory, read_id_map
from training import written
from training.semcor import Labelled

RUNNING_TEXT = ("de", "es", "fr", "it")
"""XL-WSD's other dev sets are dictionaries' examples, in which every sense is as common as any other."""
SHARE_POWER = 0.5
TREEBANKS = ("cs", "de", "es", "fr", "it", "pt", "ru", "sv")
TREEBANK_SENTENCES = 120


class Examples(NamedTuple):
    batch: Batch
    right: np.ndarray
    """For each candidate, whether it is a right answer."""
    size: int
    """How many targets there are, those without candidates included."""

    weights: np.ndarray | float = 1.0
    """Of each word of the batch."""

    def recall(self, scores: np.ndarray, words: np.ndarray | None = None) -> float:
        """In percent. Senses that tie share the credit, so their order can't leak."""
        best = scores >= self.batch.top(scores)[self.batch.word] - 1e-12
        credit = self.batch.total(best & self.right) / self.batch.total(best) * self.batch.has_sense
        return 100 * float(
            credit.sum() / self.size if words is None else credit[words].sum() / max(words.sum(), 1)
        )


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


def written_examples(
    lexicon: Lexicon, lang: str, part: str, stages: Sequence[Stage], one_in: int = 1
) -> Examples:
    """The dictionary's held-out sentences as raw text. Common senses weigh more, though less than in real text."""
    held = list(written.sentences(lexicon, lang, part))[::one_in]
    data = examples(
        (Labelled(s.passage, [s.synsets]) for s in held), lexicon, guess=True, stages=stages, raw=True
    )
    weights = np.array([sentence.share for sentence in held]) ** SHARE_POWER
    return data._replace(weights=(weights / weights.mean())[data.batch.document])


def treebank_examples(
    corpora: Path, lexicon: Lexicon, stages: Sequence[Stage]
) -> Iterator[tuple[str, Examples]]:
    """Every candidate of the right lemma and POS counts as right, so these teach nothing but those two."""
    for lang in TREEBANKS:
        (path,) = corpora.glob(f"ud/{lang}_*-dev.conllu.gz")
        tagged = (entry.passage for entry in conllu.entries(path))
        sentences = list(
            islice(((p.text, tokens) for p in tagged for tokens in p.sentences or ()), TREEBANK_SENTENCES)
        )
        texts = [Labelled(Passage(text[ts[0].start : ts[-1].end], lang=lang), []) for text, ts in sentences]
        batch = examples(texts, lexicon, guess=True, stages=stages, raw=True).batch
        tokens = [{(t.start - ts[0].start, t.end - ts[0].start): t for t in ts} for _, ts in sentences]
        right = []
        for word, slot in enumerate(batch.slots):
            token = tokens[batch.document[word]].get(slot.mention[:2])
            right += [
                token is not None and (lemma.lower(), UPOS[pos]) == (str(token.lemma).lower(), token.pos)
                for lemma, pos in zip(
                    batch.lemmas(word), lexicon.synset_pos[batch.synset[batch.candidates(word)]], strict=True
                )
            ]
        yield lang, Examples(batch, np.array(right), int((batch.total(np.array(right)) > 0).sum()))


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
