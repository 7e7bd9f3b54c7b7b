"""Reads our own model-written dictionary. `dictionary/README.md` gives the format of each of its tables."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import xxhash

_PACKAGE = Path(__file__).parent.parent
FOLDER = (
    _PACKAGE / "dictionary" if (_PACKAGE / "dictionary").is_dir() else _PACKAGE.parent.parent / "dictionary"
)
"""A wheel has it inside the package, and a clone at its root."""
PREFIX = "polyseme:"
"""Of a modern sense's id."""
NOT_MEANT = "-"
"""In place of a multiword's synset, before sentences in which its words meet literally or by chance."""

_MEANING = re.compile(r"([^:@]+?)\s*(?::\s*([^@]*?))?\s*(?:@\s*([0-9.]+)\s*%?)?")
_BRACKETED = re.compile(r"\[([^\[\]]+)\]")


class SenseRow(NamedTuple):
    word: str
    synset: str
    meaning: str
    """A letter. The word's senses of one part of speech that share it are one meaning."""
    grade: int
    sentences: tuple[str, ...]


class ModernSense(NamedTuple):
    id: str
    words: tuple[str, ...]
    grade: int
    hypernym: str
    """A WordNet synset's id or, until it is aligned, a word and its definition."""
    definition: str
    sentences: tuple[str, ...]

    @property
    def pos(self) -> str:
        return self.id.split("-")[-2]


class MultiwordRow(NamedTuple):
    multiword: str
    synset: str
    sentences: tuple[str, ...]


class NameRow(NamedTuple):
    word: str
    kind: str
    sentences: tuple[str, ...]
    """Two with the name, then one with the common word."""


class Meaning(NamedTuple):
    english: str
    """One or two words, with `/` between."""
    definition: str
    share: int
    """Of the lemma's uses, in percent."""

    def __str__(self) -> str:
        definition = f": {self.definition}" if self.definition else ""
        return f"{self.english}{definition}{f' @{self.share}' if self.share != 100 else ''}"


class Entry(NamedTuple):
    lemma: str
    pos: str
    meanings: tuple[Meaning, ...]


class MeaningRow(NamedTuple):
    """A meaning of an entry, named by its English words, with its sentences or its synsets."""

    lemma: str
    pos: str
    english: str
    values: tuple[str, ...]


def parse_meanings(text: str) -> tuple[Meaning, ...]:
    """Raises ValueError for what is no list of meanings. Meanings without a share divide 100 evenly."""
    matches = [_MEANING.fullmatch(part.strip()) for part in text.split("|") if part.strip()]
    if not matches or not all(matches):
        raise ValueError(f"{text!r} is not `english: definition @share | ...`")
    return tuple(
        Meaning(match[1], match[2] or "", max(round(float(match[3] or 100 / len(matches))), 1))
        for match in matches
        if match
    )


def unbracketed(sentence: str) -> tuple[str, list[tuple[int, int]]]:
    """The plain sentence, and the spans that were in brackets."""
    spans = [(m.start() - 2 * n, m.end() - 2 * n - 2) for n, m in enumerate(_BRACKETED.finditer(sentence))]
    return _BRACKETED.sub(r"\1", sentence), spans


class Dictionary:
    def __init__(self, folder: Path = FOLDER) -> None:
        self.folder = folder

    def senses(self) -> list[SenseRow]:
        rows = (row for path in sorted(self.folder.glob("en/senses/*.tsv")) for row in _read(path))
        return [
            SenseRow(word, id, meaning, int(grade), tuple(rest)) for word, id, meaning, grade, *rest in rows
        ]

    def modern(self) -> list[ModernSense]:
        return [
            ModernSense(id, tuple(words.split(", ")), int(grade), hypernym, definition, tuple(rest))
            for id, words, grade, hypernym, definition, *rest in _read(self.folder / "en/modern.tsv")
        ]

    def multiwords(self) -> list[MultiwordRow]:
        return [MultiwordRow(a, b, tuple(rest)) for a, b, *rest in _read(self.folder / "en/multiwords.tsv")]

    def names(self) -> list[NameRow]:
        return [NameRow(a, b, tuple(rest)) for a, b, *rest in _read(self.folder / "en/names.tsv")]

    def entries(self, lang: str) -> list[Entry]:
        rows = _read(self.folder / lang / "entries.tsv")
        return [Entry(lemma, pos, parse_meanings(meanings)) for lemma, pos, meanings in rows]

    def examples(self, lang: str) -> list[MeaningRow]:
        return self._by_meaning(lang, "examples")

    def synsets(self, lang: str) -> list[MeaningRow]:
        return self._by_meaning(lang, "synsets")

    def modern_words(self, lang: str) -> dict[str, list[str]]:
        return {id: words for id, *words in _read(self.folder / lang / "modern.tsv")}

    def skipped(self, lang: str) -> set[str]:
        """Words of finished work lists that got no line of their own, such as names and inflected forms."""
        return {word for (word,) in _read(self.folder / lang / "skipped.tsv")}

    def removed(self) -> dict[str, str]:
        """The ids and definitions of withdrawn modern senses. No id is ever given out again."""
        return {row[0]: row[1] for row in _read(self.folder / "en/removed.tsv")}

    def sentences(self, lang: str) -> Iterator[tuple[str, str]]:
        """Each sentence of a language, after its lemma."""
        if lang != "en":
            yield from ((row.lemma, sentence) for row in self.examples(lang) for sentence in row.values)
            return
        rows: list[SenseRow | MultiwordRow | NameRow] = [*self.senses(), *self.multiwords(), *self.names()]
        yield from ((row[0], sentence) for row in rows for sentence in row.sentences)
        yield from ((sense.words[0], sentence) for sense in self.modern() for sentence in sense.sentences)

    def languages(self) -> list[str]:
        """Those with entries."""
        return sorted(path.parent.name for path in self.folder.glob("*/entries.tsv"))

    def fingerprint(self) -> str:
        digest = xxhash.xxh3_64()
        for path in sorted(self.folder.rglob("*.tsv")):
            digest.update(path.read_bytes())
        return digest.hexdigest()

    def _by_meaning(self, lang: str, name: str) -> list[MeaningRow]:
        return [
            MeaningRow(a, b, c, tuple(rest)) for a, b, c, *rest in _read(self.folder / lang / f"{name}.tsv")
        ]


def _read(path: Path) -> Iterator[list[str]]:
    if path.exists():
        yield from (line.split("\t") for line in path.read_text("utf-8").split("\n") if line)
