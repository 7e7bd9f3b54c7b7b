"""What the readers fill: a lexicon as its files state it, checked a value at a time."""

import re
import unicodedata
from array import array
from collections import Counter

from polyseme.lexicon.languages import language_code
from polyseme.storage.cells import BadValue

MAX_ID_CHARS = 300
MAX_LEMMA_CHARS = 1_000
MAX_TEXT_CHARS = 100_000
MAX_COUNT = 2**31 - 1
ILI = re.compile(r"i[1-9][0-9]*")
DEFAULT_POS = "?"
"""For a concept that is defined without a part of speech: a noun, unless another row says otherwise."""


class Texts:
    """Rows of a concept, a language, a text and a count."""

    def __init__(self) -> None:
        self.concepts, self.langs, self.counts = array("i"), array("H"), array("i")
        self.texts: list[str] = []


class Draft:
    """Ids are numbered as they are met, since a file may use a concept before it defines it."""

    def __init__(self, lang: str | None = None) -> None:
        self.ids: dict[str, int] = {}
        self.pos: dict[int, str] = {}
        """Of the concepts that the files define."""
        self.links: dict[int, str] = {}
        """The ILI or WordNet id that a concept is said to equal."""
        self.supersenses: dict[int, str] = {}
        self.private: set[int] = set()
        """Concepts whose ids mean nothing outside their file, however much they look like WordNet's."""
        self.repeated_concepts = 0
        self.lemmas, self.definitions, self.examples = Texts(), Texts(), Texts()
        self.edges = array("i")
        self.languages: dict[str, int] = {}
        self.about: dict[str, dict[str, None]] = {key: {} for key in ("title", "url", "licence", "citation")}
        self.ignored: Counter[str] = Counter()
        self.lang = lang or ""
        self._codes: dict[str, str] = {}

    def number(self, id: str) -> int:
        number = self.ids.get(id)
        if number is None:
            # Answer keys part their fields with spaces, and CoNLL-U its attributes with bars.
            if not (0 < len(id) <= MAX_ID_CHARS and id.isprintable()) or " " in id or "|" in id:
                raise BadValue(
                    f"{id[:MAX_ID_CHARS]!r} can't be an id. Use 1 to {MAX_ID_CHARS} characters with no space "
                    "or bar, such as acme:widget."
                )
            number = self.ids[id] = len(self.ids)
        return number

    def code(self, tag: str) -> str:
        """The code for a language tag, or for the default language if the tag is empty."""
        tag = tag or self.lang
        if tag not in self._codes:
            if not tag:
                raise BadValue("no language is given. State it in the file, or give --lang.")
            if (code := language_code(tag)) is None:
                raise BadValue(f"{tag[:50]!r} is no language code. Use one such as en, deu or pt-BR.")
            self._codes[tag] = code
        return self._codes[tag]

    def describe(self, **about: str) -> None:
        for key, text in about.items():
            if text := _tidy(text, MAX_TEXT_CHARS):
                self.about[key][text] = None

    def define(self, concept: int, pos: str) -> None:
        before = self.pos.get(concept, DEFAULT_POS)
        if before == DEFAULT_POS:
            self.pos[concept] = pos
        elif pos not in (before, DEFAULT_POS):
            raise BadValue(
                f"this id is given both the parts of speech {before} and {pos}. Give each its own id."
            )

    def link(self, concept: int, other: str) -> None:
        if (before := self.links.setdefault(concept, other)) != other:
            raise BadValue(
                f"this id is joined to both {before!r} and {other!r}. Keep one, and relate the other."
            )

    def add_lemma(self, concept: int, lang: str, lemma: str, count: int = 0) -> None:
        self.add_text(self.lemmas, concept, lang, _tidy(lemma.replace("_", " "), MAX_LEMMA_CHARS), count)

    def add_definition(self, concept: int, lang: str, text: str) -> None:
        self.add_text(self.definitions, concept, lang, _tidy(text, MAX_TEXT_CHARS))

    def add_example(self, concept: int, lang: str, text: str) -> None:
        self.add_text(self.examples, concept, lang, _tidy(text, MAX_TEXT_CHARS))

    def add_edge(self, one: int, other: int) -> None:
        self.edges.append(one)
        self.edges.append(other)

    def add_text(self, rows: Texts, concept: int, lang: str, text: str, count: int = 0) -> None:
        if text:
            rows.langs.append(self.languages.setdefault(self.code(lang), len(self.languages)))
            rows.concepts.append(concept)
            rows.counts.append(min(count, MAX_COUNT))
            rows.texts.append(text)


def _tidy(text: str, limit: int) -> str:
    if len(text) > limit:
        raise BadValue(f"{text[:30]!r}... is over the limit of {limit:,} characters. Shorten it.")
    return unicodedata.normalize("NFC", " ".join(text.replace("\0", " ").split()))
