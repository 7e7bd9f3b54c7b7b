"""The speed of `translate_many` against `tag_many`, in CPU time on one thread, on English Europarl.

python -m benchmarks.translation [--methods graph joint] [--to de] [--frequencies FILE] [--sentences N] [--repeats N]

Each pass reads text that its tagger hasn't seen, after a hundred sentences that load the kernels and tables.
"""

import argparse
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from benchmarks import clocks, texts
from polyseme import Document, Tagger
from polyseme.options import METHODS

WARM_UP = 100


def timed(run: Callable[[list[str]], Iterable[Document]], sentences: list[str]) -> tuple[int, float]:
    sizes: list[int] = []
    timing = clocks.timed(lambda: sizes.extend(len(document.words) for document in run(sentences)))
    return sum(sizes), timing.cpu_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--methods", nargs="+", default=["graph", "joint"], choices=METHODS)
    parser.add_argument("--to", default="de")
    parser.add_argument("--frequencies", type=Path)
    parser.add_argument("--sentences", type=int, default=500, help="in each pass")
    parser.add_argument("--repeats", type=int, default=4)
    arguments = parser.parse_args()
    size, sentences = arguments.sentences, texts.sentences(WARM_UP + arguments.sentences * arguments.repeats)
    print("| method | `tag`, words per CPU-s | `translate` | ratio |\n|---|---|---|---|")
    for method in arguments.methods:
        tagger, translator = (Tagger("en", method, threads=1, top=0) for _ in range(2))
        runs = (
            tagger.tag_many,
            partial(translator.translate_many, to=arguments.to, frequencies=arguments.frequencies),
        )
        for run in runs:
            timed(run, sentences[:WARM_UP])
        # The two take turns, so that a change in the machine's load falls on both.
        passes = [
            [timed(run, sentences[at : at + size]) for run in runs]
            for at in range(WARM_UP, len(sentences), size)
        ]
        tag, translate = (
            sum(w for w, _ in each) / sum(s for _, s in each) for each in zip(*passes, strict=True)
        )
        print(f"| `{method}` | {tag:,.0f} | {translate:,.0f} | {translate / tag:.2f} |", flush=True)


if __name__ == "__main__":
    main()
