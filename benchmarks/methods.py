"""Each method's F1 and speed on ALL beside NLTK's Lesk, as raw text too, and its F1 on XL-WSD.

python -m benchmarks.methods GOLD [--methods ...] [--skip raw xl-wsd] [--plot docs/images/methods.png]
"""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import clocks
from benchmarks.gold import WORDNET_ONLY, GoldSet, english, timed, xl_wsd
from polyseme import Document, Tagger
from polyseme.evaluation.scoring import score
from polyseme.options import METHODS
from polyseme.storage.home import data_home
from polyseme.text.analysis import LETTERS

LANGUAGES = ("de", "es", "fr", "it")
# Measured apart on the same kind of core, since they don't install from PyPI with their data: F1, times NLTK.
PEERS = {"pywsd simple_lesk": (57.8, 0.016), "UKB degree": (54.4, 0.41), "UKB ppr_w2w": (66.5, 0.004)}


def loaded_lesk() -> Callable[..., Any]:
    import nltk
    from nltk.wsd import lesk

    nltk.data.path.append(str(data_home()))
    lesk(["bank"], "bank")
    return lesk


def nltk_lesk(test: GoldSet) -> dict[str, float]:
    asked = [
        (target, [passage.text[token.start : token.end] for token in sentence])
        for passage in test.passages
        for sentence in passage.sentences or ()
        for target in passage.targets or ()
        if sentence[0].start <= target.start < sentence[-1].end
    ]
    lesk, found = loaded_lesk(), {}
    answering = ((target.id, lesk(words, target.lemma, LETTERS[target.pos])) for target, words in asked)
    seconds = clocks.timed(lambda: found.update(answering)).cpu_seconds
    answers = {name: [f"{s.offset():08}-{s.pos().replace('s', 'a')}"] for name, s in found.items() if s}
    return {"ALL": score(test.gold(Tagger("en", "frequent")), answers).f1, "speed": len(asked) / seconds}


def calibration_error(documents: list[Document], gold: dict[str, set[str]], bins: int = 10) -> float:
    """The expected gap between score and accuracy, over bins of equal width."""
    words = [word for document in documents for word in document.words if word.sense]
    scores = np.array([word.score for word in words])
    right = np.array([word.sense.id in gold[word.id] for word in words])
    return float(
        np.abs(np.bincount(np.minimum(scores * bins, bins - 1).astype(int), right - scores)).sum()
        / len(words)
    )


def measure(method: str, gold: Path, skipped: list[str]) -> dict[str, float]:
    test, tagger = english(gold, "ALL"), Tagger(method=method, threads=1, **WORDNET_ONLY)
    documents, seconds = timed(tagger, test.passages)
    figures = {
        "ALL": test.f1(tagger, documents),
        "speed": len(test.gold(tagger)) / seconds,
        "no-wn1st": test.f1(tagger, documents, "ALL-no-wn1st"),
        "no-semcor": test.f1(tagger, documents, "ALL-no-semcor"),
        "ECE": calibration_error(documents, test.gold(tagger)),
    }
    if "raw" not in skipped:
        figures["raw"] = test.f1(
            tagger, list(Tagger(method=method, top=0, **WORDNET_ONLY).tag_many(test.raw()))
        )
    for inventory in (True, False):
        for lang in () if "xl-wsd" in skipped or (not inventory and "lexicon" in skipped) else LANGUAGES:
            test = xl_wsd(gold, f"test-{lang}", inventory)
            tagger = Tagger(method=method, top=0, **test.options)
            figures[lang if inventory else f"{lang} lexicon"] = test.f1(
                tagger, list(tagger.tag_many(test.passages))
            )
    return figures


def plot(results: dict[str, dict[str, float]], path: Path) -> None:
    from matplotlib.figure import Figure

    yardstick = results["nltk.wsd.lesk"]
    peers = PEERS | {"nltk.wsd.lesk": (yardstick["ALL"], 1.0)}
    ours = {m: (r["ALL"], r["times NLTK"]) for m, r in results.items() if m in METHODS[1:]}
    figure = Figure(figsize=(7.5, 4.5), layout="constrained")
    axes = figure.subplots()
    for label, points, style in (("Polyseme", ours, "o"), ("peers", peers, "s")):
        axes.plot(
            [speed for _, speed in points.values()], [f1 for f1, _ in points.values()], style, label=label
        )
        for name, (f1, speed) in points.items():
            offset = (0, -13) if name in ("degree", "frequent", "lesk") else (0, 6)
            axes.annotate(name, (speed, f1), offset, textcoords="offset points", ha="center", fontsize=9)
    axes.set(xscale="log", xlabel="instances per CPU-second, in times NLTK's Lesk", ylabel="F1 on ALL")
    axes.margins(0.1)
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--methods", nargs="*", default=METHODS, choices=METHODS)
    parser.add_argument("--skip", nargs="+", default=[], choices=("raw", "xl-wsd", "lexicon"))
    parser.add_argument("--keep", type=Path, help="a JSON file of results, for a later run to add to")
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    results = json.loads(arguments.keep.read_text()) if arguments.keep and arguments.keep.exists() else {}
    yardstick = results["nltk.wsd.lesk"] = nltk_lesk(english(arguments.gold, "ALL"))
    for method in ("nltk.wsd.lesk", *arguments.methods):
        figures = measure(method, arguments.gold, arguments.skip) if method in METHODS else yardstick
        figures["times NLTK"] = figures["speed"] / yardstick["speed"]
        print(f"{method}: " + ", ".join(f"{name} {value:.4g}" for name, value in figures.items()), flush=True)
        results[method] = results.get(method, {}) | figures
        if arguments.keep:
            arguments.keep.write_text(json.dumps(results, indent=1))
    if arguments.plot:
        plot(results, arguments.plot)


if __name__ == "__main__":
    main()
