"""The figures of an evaluation or a comparison, as plain data."""

from hashlib import sha256
from typing import Any

from polyseme.evaluation.answers import by_pos
from polyseme.evaluation.scoring import Key, score
from polyseme.evaluation.significance import SAMPLES, bootstrap_interval, paired_test
from polyseme.version import __version__


def evaluation(gold: Key, answers: Key, samples: int = SAMPLES, seed: int = 0) -> dict[str, Any]:
    def figures(part: Key) -> dict[str, Any]:
        result = score(part, answers)
        return {
            "instances": result.instances,
            "answered": result.answered,
            "precision": result.precision,
            "recall": result.recall,
            "f1": result.f1,
            "interval": bootstrap_interval(part, answers, samples, seed),
        }

    parts = {pos: figures(part) for pos, part in by_pos(gold).items()}
    return figures(gold) | {"by_pos": parts, "scorer": _signature(gold, samples, seed)}


def comparison(gold: Key, first: Key, second: Key, samples: int = SAMPLES, seed: int = 0) -> dict[str, Any]:
    def figures(part: Key) -> dict[str, Any]:
        scores = {
            "instances": len(part),
            "first_f1": score(part, first).f1,
            "second_f1": score(part, second).f1,
        }
        return scores | paired_test(part, first, second, samples, seed)._asdict()

    parts = {pos: figures(part) for pos, part in by_pos(gold).items()}
    return figures(gold) | {"by_pos": parts, "scorer": _signature(gold, samples, seed)}


def _signature(gold: Key, samples: int, seed: int) -> str:
    """The gold key is named by its content, whatever its file's name, order or spelling."""
    content = repr(sorted((instance, sorted(senses)) for instance, senses in gold.items()))
    return (
        f"gold:{sha256(content.encode()).hexdigest()[:8]}|samples:{samples}|seed:{seed}|version:{__version__}"
    )
