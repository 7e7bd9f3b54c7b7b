"""The public test sets, loaded for a tagger."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import clocks
from polyseme import Document, Passage, Tagger
from polyseme.evaluation.scoring import read_key, score
from polyseme.formats import raganato

WORDNET_ONLY: dict[str, Any] = {"wordnet_only": True}
"""No gold key has our modern senses."""


class GoldSet(NamedTuple):
    passages: list[Passage]
    key: Path
    options: dict[str, Any]
    """What a tagger needs for this set."""

    def gold(self, tagger: Tagger, subset: str | None = None) -> dict[str, set[str]]:
        path = self.key.with_name(f"{subset}.gold.key.txt") if subset else self.key
        return {name: {tagger.synset_id(s) or s for s in senses} for name, senses in read_key(path).items()}

    def f1(self, tagger: Tagger, documents: list[Document], subset: str | None = None) -> float:
        return score(self.gold(tagger, subset), self.answers(documents)).f1

    def answers(self, documents: list[Document]) -> dict[str, list[str]]:
        """A word answers the instance that has exactly its span."""
        answers = {}
        for passage, document in zip(self.passages, documents, strict=True):
            senses = {(word.start, word.end): word.sense for word in document.words}
            answers |= {str(t.id): [sense.id] for t in passage.targets or () if (sense := senses.get(t[:2]))}
        return answers

    def raw(self) -> list[Passage]:
        """With no targets, tokens, lemmas or POS."""
        return [replace(passage, targets=None, sentences=None) for passage in self.passages]


def english(gold: Path, name: str) -> GoldSet:
    folder = gold / "english"
    return GoldSet(
        list(raganato.read(folder / f"{name}.data.xml")), folder / f"{name}.gold.key.txt", dict(WORDNET_ONLY)
    )


def xl_wsd(gold: Path, name: str, inventory: bool) -> GoldSet:
    folder = gold / "xl-wsd"
    options = WORDNET_ONLY | {"id_map": folder / "babelnet2wordnet.tsv"}
    if inventory:
        options["inventory"] = folder / "inventories" / f"inventory.{name[-2:]}.txt"
    return GoldSet(list(raganato.read(folder / f"{name}.data.xml")), folder / f"{name}.gold.key.txt", options)


def timed(tagger: Tagger, passages: list[Passage]) -> tuple[list[Document], float]:
    """The results and their CPU seconds, after one sentence that loads the kernels and tables."""
    tagger.tag(Passage("The bank pays interest on money.", lang=passages[0].lang))
    documents: list[Document] = []
    return documents, clocks.timed(lambda: documents.extend(tagger.tag_many(passages))).cpu_seconds
