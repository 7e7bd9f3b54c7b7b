"""How each method's CPU time and peak memory grow with the input.

Usage: python -m benchmarks.growth [--method NAME]... [--sizes N...] [--line N...] [--json]

Each figure is that of a new `polyseme tag` process on one thread, from Europarl's text to JSON Lines. `--sizes`
count the words of a file of paragraphs, and `--line` those of one line with no full stop. The time of a
start, measured on 200 words, is taken off each rate.
"""

import argparse
import json
import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.clocks import command_cost
from benchmarks.texts import lines_of, paragraphs
from polyseme.options import METHODS

START_WORDS = 200


class Row(NamedTuple):
    method: str
    shape: str
    words: int
    cpu_seconds: float
    peak_mb: float
    microseconds_a_word: float | None


def one_line(words: int) -> str:
    """Words only, so that nothing ends a sentence."""
    return " ".join(re.findall(r"\w+", " ".join(lines_of(2 * words)))[:words])


def cost(method: str, text: str) -> tuple[float, float]:
    """CPU seconds, and peak resident megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.txt")
        path.write_text(text, "utf-8")
        options = ("--format", "jsonl", "--lang", "en", "--method", method, "--threads", 1)
        return command_cost("tag", "--input", path, *options)[1:]


def measure(method: str, sizes: Sequence[int], lines: Sequence[int]) -> Iterator[Row]:
    few = paragraphs(lines_of(START_WORDS))
    cost(method, few)  # What first use builds on the disk belongs to none of the figures.
    start, peak = cost(method, few)
    yield Row(method, "start", START_WORDS, start, peak, None)
    for shape, words in [*(("paragraphs", size) for size in sizes), *(("one line", size) for size in lines)]:
        seconds, peak = cost(method, one_line(words) if shape == "one line" else paragraphs(lines_of(words)))
        yield Row(method, shape, words, seconds, peak, (seconds - start) / max(words - START_WORDS, 1) * 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--method", action="append", choices=METHODS, help="Default: each in turn.")
    parser.add_argument("--sizes", type=int, nargs="*", default=[100_000, 1_000_000])
    parser.add_argument("--line", type=int, nargs="*", default=[500_000])
    parser.add_argument("--json", action="store_true", help="One object on each line.")
    given = parser.parse_args()
    if not given.json:
        print("| method | input | words | CPU s | peak MB | µs a word |\n|---|---|--:|--:|--:|--:|")
    for method in given.method or METHODS:
        for row in measure(method, given.sizes, given.line):
            rate = "" if row.microseconds_a_word is None else f"{row.microseconds_a_word:,.0f}"
            cells = f"{method} | {row.shape} | {row.words:,} | {row.cpu_seconds:.1f} | {row.peak_mb:,.0f} | {rate}"
            print(json.dumps(row._asdict()) if given.json else f"| {cells} |", flush=True)


if __name__ == "__main__":
    main()
