"""What `learn` gains on labelled text, and how well three examples teach a new sense.

Usage: python -m benchmarks.learning GOLD
"""

import argparse
import json
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from polyseme import Passage, Tagger, Target, learn, remove_lexicon
from polyseme.data.dictionary import unbracketed
from polyseme.learning.sources import labelled

NAME = "benchmark-of-learning"


@contextmanager
def taught(passages: Sequence[Passage], **options: bool) -> Iterator[Tagger]:
    learn(*passages, name=NAME, method="graph")
    try:
        yield Tagger(lexicons=NAME, **options)
    finally:
        remove_lexicon(NAME)


def right(tagger: Tagger, passages: Sequence[Passage]) -> list[bool]:
    """With whatever lemma and POS the targets have."""
    asked = [replace(p, targets=tuple(t._replace(synset=None) for t in p.targets or ())) for p in passages]
    return [
        bool(word.sense) and word.sense.id == tagger.synset_id(str(target.synset))
        for passage, document in zip(passages, tagger.tag_many(asked), strict=True)
        for target, word in zip(passage.targets or (), document.words, strict=True)
    ]


def gain(folds: Sequence[Sequence[Passage]]) -> str:
    """Each fold is tested after learning from the others."""
    plain, before, after = Tagger(wordnet_only=True), [], []
    for fold in folds:
        before += right(plain, fold)
        with taught([p for other in folds if other is not fold for p in other], wordnet_only=True) as tagger:
            after += right(tagger, fold)
    return f"{100 * sum(before) / len(before):.1f} | {100 * sum(after) / len(after):.1f}"


def elexis(gold: Path) -> list[Passage]:
    records = map(json.loads, (gold / "english" / "elexis-en.jsonl").read_text("utf-8").splitlines())
    return [
        Passage(
            r["text"],
            lang="en",
            targets=tuple(Target(g["start"], g["end"], synset=g["synset"]) for g in r["gold"]),
        )
        for r in records
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--new-senses", type=Path, default=Path(__file__).with_name("new_senses.tsv"))
    options = parser.parse_args()
    sentences = elexis(options.gold)
    random.Random(0).shuffle(sentences)
    documents = list(labelled(options.gold / "english" / "semeval2010-task17.data.xml", None, None))
    print("| % right | before | after |\n|---|--:|--:|")
    print(
        f"| ELEXIS dev, from half of its sentences | {gain([sentences[::2], sentences[1::2]])} |", flush=True
    )
    print(
        f"| SemEval-2010 task 17, from two of its three documents | {gain([[each] for each in documents])} |"
    )
    print(new_senses(options.new_senses))


def new_senses(path: Path) -> str:
    """Each line has a language, a word, three sentences to teach, three more with that sense, and three without."""
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()]

    def passages(columns: slice) -> list[Passage]:
        return [
            Passage(text, lang=row[0], targets=(Target(*spans[0], synset=f"new:{number}"),))
            for number, row in enumerate(rows)
            for text, spans in map(unbracketed, row[columns])
        ]

    with taught(passages(slice(2, 5))) as tagger:
        found, others = (right(tagger, passages(columns)) for columns in (slice(5, 8), slice(8, 11)))
    return (
        f"\nA new sense of {len(rows)} words is chosen in {100 * sum(found) / len(found):.1f}% of its new uses, "
        f"and in {100 * sum(others) / len(others):.1f}% of the words' other uses."
    )


if __name__ == "__main__":
    main()
