"""How often a short text's language is identified, refused or mistaken.

Usage: python -m benchmarks.identification NLTK_DATA_FOLDER
"""

import argparse
import random
import re
from collections import Counter
from pathlib import Path

from benchmarks.texts import UDHR
from polyseme.errors import InputError
from polyseme.lexicon.default import open_lexicon
from polyseme.text.identify import Identifier

NEIGHBOURS = ["afr", "ast", "bel", "cos", "fri", "ina", "ltz", "mkd", "nno", "sco", "sun", "ukr"]
STRANGERS = ["est", "haw", "hun", "isl", "lav", "pes_1", "swh", "tgl", "tpi", "tur", "vie", "wol"]
SAMPLE = 40


def clauses(path: Path, shortest: int, longest: int) -> list[str]:
    pieces = (piece.strip() for piece in re.split(r"[.,;\n，。、]", path.read_text("utf-8")))
    fitting = sorted({piece for piece in pieces if shortest <= len(piece) <= longest})
    return random.Random(1).sample(fitting, min(SAMPLE, len(fitting)))


def outcome(identifier: Identifier, lang: str | None, text: str) -> str:
    """`lang` is None outside the main languages, where any answer but a main language will do."""
    try:
        answer = identifier.language(text)
    except InputError:
        return "refused"
    right = answer not in UDHR if lang is None else answer == lang or {answer, lang} == {"id", "ms"}
    return "right" if right else "wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nltk_data", type=Path)
    folder = parser.parse_args().nltk_data / "corpora" / "udhr2"
    identifier = Identifier(open_lexicon())
    groups = {
        "the 30": list(UDHR.items()),
        "French": [("fr", "fra")],
        "close relatives of the 30": [(None, name) for name in NEIGHBOURS],
        "other languages": [(None, name) for name in STRANGERS],
    }
    print("| languages | characters | texts | right % | refused % | wrong % |\n|---|---|--:|--:|--:|--:|")
    for group, files in groups.items():
        for shortest, longest in ((15, 60), (61, 300)):
            counts = Counter(
                outcome(identifier, lang, text)
                for lang, name in files
                for text in clauses(folder / f"{name}.txt", shortest, longest)
            )
            shares = [f"{100 * counts[key] / counts.total():.1f}" for key in ("right", "refused", "wrong")]
            print(f"| {group} | {shortest}-{longest} | {counts.total()} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
