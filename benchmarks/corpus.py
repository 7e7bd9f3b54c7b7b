"""The speed of `polyseme batch` on Europarl: one worker against `tag_many`, and several against one.

Usage: python -m benchmarks.corpus [--method NAME] [--words N] [--workers N] [--repeats N] [--format F] [--json]

Every time is a new process's wall clock, start-up included, so run it on an idle machine.
`write_corpus`, `time_tag_many`, `time_batch` and `measure` can be imported.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.texts import lines_of, paragraphs
from polyseme.options import DEFAULT_METHOD

TAG_MANY = """
import sys, time
from pathlib import Path
from threadpoolctl import threadpool_limits
import polyseme

tagger = polyseme.Tagger("en", sys.argv[2], threads=1, top=1)
threadpool_limits(1)
texts = [text for path in Path(sys.argv[1]).iterdir() for text in path.read_text("utf-8").split("\\n\\n")]
start = time.perf_counter()
for _ in tagger.tag_many(texts):
    pass
print(time.perf_counter() - start)
"""


class Baseline(NamedTuple):
    seconds: float
    tagging_seconds: float
    """Without Python's start and the loading of the tagger."""


def write_corpus(folder: Path, words: int) -> Path:
    """One file, so that the workers have to share it."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "europarl.txt").write_text(paragraphs(lines_of(words)), "utf-8")
    return folder


def _timed(*arguments: object) -> tuple[float, str]:
    start = time.perf_counter()
    ran = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)
    if ran.returncode:
        raise RuntimeError(ran.stderr)
    return time.perf_counter() - start, ran.stdout


def time_tag_many(folder: Path, method: str) -> Baseline:
    """On one thread, writing nothing."""
    seconds, printed = _timed("-c", TAG_MANY, folder, method)
    return Baseline(seconds, float(printed))


def time_batch(folder: Path, method: str, workers: int, format: str = "jsonl", lang: str = "en") -> float:
    with tempfile.TemporaryDirectory() as output:
        options = ("--lang", lang, "--method", method, "--workers", workers, "--format", format)
        return _timed("-m", "polyseme", "batch", folder, output, *options)[0]


def measure(
    method: str, words: int, workers: int = 2, repeats: int = 1, format: str = "jsonl"
) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        # What first use builds on the disk belongs to none of the timings.
        time_tag_many(write_corpus(Path(scratch, "warm"), 200), method)
        folder = write_corpus(Path(scratch, "corpus"), words)
        # They take turns, so that a busy moment hits all alike.
        rounds = [
            (*time_tag_many(folder, method), *(time_batch(folder, method, n, format) for n in (1, workers)))
            for _ in range(repeats)
        ]
    baseline, tagging, one, several = map(statistics.median, zip(*rounds, strict=True))
    return {
        "method": method,
        "words": words,
        "workers": workers,
        "tag_many_seconds": baseline,
        "tag_many_seconds_without_start": tagging,
        "one_worker_seconds": one,
        "several_workers_seconds": several,
        "one_worker_words_a_second": words / one,
        "one_worker_against_tag_many": baseline / one,
        "one_worker_against_tag_many_without_start": tagging / one,
        "several_against_one": one / several,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--method", default=DEFAULT_METHOD)
    parser.add_argument("--words", type=int, default=300_000)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--format", default="jsonl", choices=["jsonl", "parquet"])
    parser.add_argument("--json", action="store_true")
    given = parser.parse_args()
    figures = measure(given.method, given.words, given.workers, given.repeats, given.format)
    if given.json:
        print(json.dumps(figures))
        return
    for name, value in figures.items():
        print(f"{name.replace('_', ' '):44} {f'{value:,.2f}' if isinstance(value, float) else value}")


if __name__ == "__main__":
    main()
