"""Each language's share of content words that get candidates.

Usage: python -m benchmarks.word_coverage [LANG ...] [--missing N]
"""

import argparse
from collections import Counter

from benchmarks.texts import declaration
from polyseme.lexicon.default import open_lexicon
from polyseme.lexicon.grammar import grammar_of
from polyseme.lexicon.languages import MAIN_LANGUAGES
from polyseme.lexicon.spelling import fold
from polyseme.text.finder import Finder
from polyseme.text.mention import NAME, UNKNOWN_WORD, Match
from polyseme.text.tables import Tables


def row(finder: Finder, tables: Tables, text: str, missing: int) -> str:
    words = [word for sentence in finder.find(text) for word in sentence]
    content = [word for word in words if word.reason in ("", NAME, UNKNOWN_WORD)]
    matches = Counter(word.readings[0].match for word in content if word.readings)
    regular = matches[Match.EXACT] + matches[Match.INFLECTED]
    unknown = Counter(text[word.start : word.end] for word in content if not word.readings)
    absent = sum(count for word, count in unknown.items() if tables.is_other_word(fold(word, finder.lang)))
    shares = (regular, matches[Match.LOOSE], matches[Match.HEAD], matches.total(), absent)
    cells = [finder.lang, len(content), *(f"{100 * share / len(content):.1f}" for share in shares)]
    if missing:
        cells.append(" ".join(word for word, _ in unknown.most_common(missing)))
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("langs", nargs="*", default=MAIN_LANGUAGES)
    parser.add_argument("--missing", type=int, default=0, help="also list this many unknown words")
    options = parser.parse_args()
    lexicon = open_lexicon()
    print("| language | content words | regular % | loose % | head % | all % | lemma absent % |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for lang in options.langs:
        finder, tables = Finder(lexicon, lang), Tables(lexicon, grammar_of(lang))
        print(row(finder, tables, declaration(lang), options.missing), flush=True)


if __name__ == "__main__":
    main()
