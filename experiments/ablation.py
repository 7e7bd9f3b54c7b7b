"""Takes each voice out of a learned method, and joins one language in place of all, with paired tests.

python -m experiments.ablation GOLD [--methods graph joint]

The other weights stay as they were fitted. The encoder reads each set once.
"""

import argparse
from collections.abc import Iterator
from copy import copy
from pathlib import Path

from benchmarks.gold import GoldSet, english, xl_wsd
from polyseme import Tagger
from polyseme.engine.ensemble import Ensemble
from polyseme.evaluation.scoring import score
from polyseme.evaluation.significance import paired_test
from polyseme.voices.priors import Priors

VOICES = ("context", "examples", "frequency", "languages", "word", "pagerank", "links", "lesk")


def variants(whole: Ensemble) -> Iterator[tuple[str, Ensemble]]:
    yield "whole", whole
    for voice in VOICES:
        less = copy(whole)
        less.weights = whole.weights | {
            group: {
                stage: {name: weight for name, weight in weights.items() if not name.startswith(f"{voice}.")}
                for stage, weights in whole.weights[group].items()
            }
            for group in ("en", "other")
        }
        if any(less.weights[group] != whole.weights[group] for group in ("en", "other")):
            yield f"without `{voice}`", less
    alone = copy(whole)
    alone.priors = Priors(whole.priors.lexicon, (), {})
    yield "`--join none`", alone


def column(method: str, sets: dict[str, GoldSet]) -> dict[str, str]:
    gold, answers = {}, {}
    for prefix, test in sets.items():
        tagger = Tagger(method=method, **test.options)
        gold |= {prefix + name: senses for name, senses in test.gold(tagger).items()}
        batch = tagger.pipeline.batch([tagger.pipeline.analyse(passage) for passage in test.passages])
        for variant, ensemble in variants(tagger.pipeline.recipe.score):
            scores = ensemble(batch)
            for word in batch.is_target.nonzero()[0]:
                name = prefix + test.passages[batch.document[word]].targets[batch.slots[word].target].id
                best = batch.synset[batch.candidates(word)][scores[batch.candidates(word)].argmax()]
                answers.setdefault(variant, {})[name] = [tagger.lexicon.synset_ids[best]]
    whole = answers.pop("whole")
    tests = {variant: paired_test(gold, whole, given) for variant, given in answers.items()}
    changes = {variant: f"{test.difference:+.1f} ({test.p_value:.3f})" for variant, test in tests.items()}
    return {"whole": f"{score(gold, whole).f1:.1f}"} | changes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--methods", nargs="+", default=["graph", "joint"])
    arguments = parser.parse_args()
    groups = {
        "ALL": {"": english(arguments.gold, "ALL")},
        "XL-WSD": {lang: xl_wsd(arguments.gold, f"test-{lang}", True) for lang in ("de", "es", "fr", "it")},
    }
    columns = {f"`{m}`, {name}": column(m, sets) for m in arguments.methods for name, sets in groups.items()}
    print(f"| F1, then its change (p) | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for row in max(columns.values(), key=len):
        print(f"| {row} | {' | '.join(cells.get(row, '') for cells in columns.values())} |")


if __name__ == "__main__":
    main()
