"""A table of how often each word is aligned with each of its translations."""

import csv
import io
import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice

import xxhash

from polyseme.errors import InputError
from polyseme.lexicon.default import open_lexicon
from polyseme.storage.cells import MAX_ROW_CHARS, MAX_TITLE_LINES, BadValue, count_of, rows
from polyseme.storage.decoding import read_lines
from polyseme.translation.counting import Count, count_lemmas
from polyseme.translation.pharaoh import read_aligned

COLUMNS = ("word", "translation", "count")
_MEANT_AS_COUNT = re.compile(r"\d|^\W*(nan|inf|n/?a|null)\W*$", re.IGNORECASE)
"""So that a faulty count in the first row is reported, and not taken for a heading."""
_SHAPE = "Each row must hold a word, a translation and a count, parted by tabs."


class Frequencies:
    """Counts of words with their translations. Those of one pair add up."""

    def __init__(self, counts: Iterable[Count]) -> None:
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for word, translation, count in counts:
            if count > 0:
                self._counts[word][translation] += count

    @classmethod
    def read(cls, path: str | os.PathLike[str], encoding: str | None = None) -> "Frequencies":
        """From a table with a word, a translation and a count in each row."""
        return cls(_counts(os.fspath(path), encoding))

    @classmethod
    def from_alignments(
        cls,
        source: str | os.PathLike[str],
        target: str | os.PathLike[str] | None,
        alignments: str | os.PathLike[str],
        lang: str,
        to: str,
        *,
        lexicons: str | Iterable[str] | None = (),
        encoding: str | None = None,
        home: str | os.PathLike[str] | None = None,
    ) -> "Frequencies":
        """From tokenised parallel text and its word alignments in Pharaoh format, a sentence to a line.

        Without `target`, each line of `source` holds both sentences, parted by ` ||| `.
        """
        lexicon = open_lexicon(home, lexicons=lexicons)
        sentences = read_aligned(source, target, alignments, encoding)
        return cls(count_lemmas(sentences, lexicon, lexicon.language(lang), lexicon.language(to)))

    def __iter__(self) -> Iterator[Count]:
        """By word, and then from the commonest translation down."""
        for word, counts in sorted(self._counts.items()):
            yield from ((word, translation, count) for translation, count in counts.most_common())

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the counts, for signatures."""
        return xxhash.xxh32_hexdigest(self.tsv().encode("utf-8", "surrogatepass"))

    def tsv(self) -> str:
        """The counts as the table that `read` reads."""
        text = io.StringIO()
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(self)
        return text.getvalue()


def _counts(name: str, encoding: str | None) -> Iterator[Count]:
    lines = read_lines(name, encoding, limit=MAX_ROW_CHARS)
    opening = list(islice(lines, MAX_TITLE_LINES))
    start, delimiter, columns = _first_row(opening, name)
    for number, row in rows(chain(opening[start:], lines), delimiter, name, start + 1):
        cells = [unicodedata.normalize("NFC", " ".join(cell.split())) for cell in row]
        if not any(cells) or cells[0].startswith("# ") or _named_columns(cells):
            continue
        word, translation, count = ("".join(cells[column : column + 1]) for column in columns)
        try:
            if not (word and translation and count):
                raise BadValue(f"a cell is empty or missing. {_SHAPE}")
            yield word, translation, count_of(count)
        except BadValue as error:
            raise InputError(f"{name}, line {number}: {error}") from None


def _first_row(lines: list[str], name: str) -> tuple[int, str, list[int]]:
    """Where the table starts below any title or header, what parts its cells, and where its `COLUMNS` stand."""
    delimiters = "\t" if any("\t" in line.strip() for line in lines) else ";,"
    for start, line in enumerate(lines):
        for delimiter in delimiters:
            cells = line.split(delimiter)
            if columns := _named_columns(cells):
                return start, delimiter, columns
            counted = any(map(_MEANT_AS_COUNT.search, cells[2:]))
            # A title fills one cell and a header three, so a row of two has lost its count.
            short = delimiter == "\t" and len([cell for cell in cells if cell.strip()]) == 2
            if (counted or short) and not line.startswith("# "):
                return start, delimiter, [0, 1, 2]
    raise InputError(f"{name} has no rows of counts. {_SHAPE}")


def _named_columns(cells: list[str]) -> list[int] | None:
    headings = [cell.strip().strip('"# \ufeff').lower() for cell in cells]
    return [headings.index(column) for column in COLUMNS] if set(COLUMNS) <= set(headings) else None
