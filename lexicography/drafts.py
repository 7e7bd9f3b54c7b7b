"""Reads what the writers wrote into the dictionary. A line that is there already stays, so corrections survive."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

from lexicography.files import Editor
from lexicography.forms import FormCheck
from lexicography.lists import HEADING, wordnet_senses
from polyseme.data.dictionary import (
    NOT_MEANT,
    PREFIX,
    Entry,
    MeaningRow,
    ModernSense,
    MultiwordRow,
    NameRow,
    SenseRow,
    parse_meanings,
    unbracketed,
)
from polyseme.lexicon.store import Lexicon

_ENTRY = re.compile(r"(.+?)\s+(NOUN|VERB|ADJ|ADV)\s+(.+)")
_SENSE = re.compile(r"(\d+) ([a-z]{1,2}) ([0-4])")
_MODERN = re.compile(r"\+ ([nvar]) ([0-4])")
_TRANSLATED = re.compile(r"(\d+) ?= ?(.+)")
_SHORTEST = 12
"""Characters of a sentence."""

Line = tuple[str, str, list[str]]
"""The word and the part of speech of the heading above it, and its cells."""


class Merger:
    def __init__(self, dictionary: Editor, lexicon: Lexicon, work: Path) -> None:
        self._dictionary, self._lexicon, self._work = dictionary, lexicon, work
        self._belongs = FormCheck(lexicon)
        self._seen: set[str] = set()
        self.dropped: Counter[str] = Counter()
        """How many lines or sentences of each draft could not be used."""

    def merge(self, lang: str) -> None:
        self._seen = {unbracketed(sentence)[0] for _, sentence in self._dictionary.sentences(lang)}
        if lang == "en":
            self._senses()
            self._modern()
            self._multiwords()
            self._names()
        else:
            self._entries(lang)
            self._examples(lang)
            self._modern_words(lang)

    def _senses(self) -> None:
        rows = {row[:2]: row for row in self._dictionary.senses()}
        for draft in self._drafts("en", "senses"):
            for word, pos, (head, *sentences) in _under_headings(draft):
                match = _SENSE.fullmatch(head)
                if match and (synset := self._synset(word, pos, match[1])):
                    if (word, synset) not in rows:
                        usable = self._usable(draft, "en", word, sentences)
                        rows[word, synset] = SenseRow(word, synset, match[2], int(match[3]), usable)
                elif not head.startswith("+"):
                    self.dropped[draft.stem] += 1
        self._dictionary.save_senses(rows.values())

    def _modern(self) -> None:
        senses = {sense.id: sense for sense in self._dictionary.modern()}
        known = {(sense.words[0], sense.definition) for sense in senses.values()}
        removed = self._dictionary.removed()
        for draft in (*self._drafts("en", "senses"), *self._drafts("en", "modern")):
            for word, _, cells in _under_headings(draft):
                if not (match := _MODERN.fullmatch(cells[0])) or len(cells) < 5:
                    continue
                _, definition, hypernym, synonyms, *sentences = cells
                if (word, definition) in known or definition in removed.values():
                    continue
                if not (usable := self._usable(draft, "en", word, sentences)):
                    continue
                ids = (f"{PREFIX}{word.lower().replace(' ', '_')}-{match[1]}-{number}" for number in count(1))
                id = next(id for id in ids if id not in senses and id not in removed)
                words = dict.fromkeys([word, *(s.strip() for s in synonyms.split(",") if s.strip(" -"))])
                senses[id] = ModernSense(id, tuple(words), int(match[2]), hypernym, definition, usable)
        self._dictionary.save_modern(senses.values())
        self._skip("en", "modern", lambda line: line.partition(":")[0], {s.words[0] for s in senses.values()})

    def _multiwords(self) -> None:
        rows = defaultdict(tuple, {row[:2]: row.sentences for row in self._dictionary.multiwords()})
        for draft in self._drafts("en", "multiwords"):
            for word, pos, (head, *sentences) in _under_headings(draft):
                if synset := NOT_MEANT if head == NOT_MEANT else self._synset(word, pos, head):
                    rows[word, synset] += self._usable(draft, "en", word, sentences)
        kept = [MultiwordRow(*key, sentences) for key, sentences in rows.items() if sentences]
        self._dictionary.save("en/multiwords", kept)
        self._skip(
            "en", "multiwords", lambda line: line[2:-2] * line.startswith("@"), {row[0] for row in kept}
        )

    def _names(self) -> None:
        rows = {row.word: row for row in self._dictionary.names()}
        for draft in self._drafts("en", "names"):
            for head, *sentences in map(_cells, _lines(draft)):
                word, _, kind = head.rpartition(" ")
                word = word.lower()
                if word not in rows and wordnet_senses(self._lexicon, word):
                    usable = self._usable(draft, "en", word, sentences)
                    if len(usable) == len(sentences) == 3:  # Their order says what each is.
                        rows[word] = NameRow(word, kind.lower(), usable)
        self._dictionary.save("en/names", rows.values())

    def _entries(self, lang: str) -> None:
        entries = {entry[:2]: entry for entry in self._dictionary.entries(lang)}
        for draft in (*self._drafts(lang, "entries"), *self._drafts(lang, "phrases")):
            for line in _lines(draft):
                try:
                    if match := _ENTRY.fullmatch(line):
                        lemma = match[1].removesuffix(" ?")
                        entries.setdefault(
                            (lemma, match[2]), Entry(lemma, match[2], parse_meanings(match[3]))
                        )
                    elif not _TRANSLATED.fullmatch(line):
                        raise ValueError(line)
                except ValueError:
                    self.dropped[draft.stem] += 1
        self._dictionary.save_entries(lang, entries.values())
        self._skip(lang, "entries", lambda line: line.removesuffix(" ?"), {lemma for lemma, _ in entries})

    def _examples(self, lang: str) -> None:
        entries = {entry[:2]: entry.meanings for entry in self._dictionary.entries(lang)}
        rows = {row[:3]: row for row in self._dictionary.examples(lang)}
        for draft in self._drafts(lang, "examples"):
            for lemma, pos, (head, *sentences) in _under_headings(draft):
                meanings = entries.get((lemma, pos), ())
                if not (head.isdecimal() and 0 < int(head) <= len(meanings)):
                    self.dropped[draft.stem] += 1
                elif (key := (lemma, pos, meanings[int(head) - 1].english)) not in rows and (
                    usable := self._usable(draft, lang, lemma, sentences)
                ):
                    rows[key] = MeaningRow(*key, usable)
        self._dictionary.save(f"{lang}/examples", rows.values())

    def _modern_words(self, lang: str) -> None:
        """The list's own numbers are followed, since more senses may have come since it was made."""
        senses = {(s.words[0], s.definition[:70].strip()): s.id for s in self._dictionary.modern()}
        words = self._dictionary.modern_words(lang)
        for draft in self._drafts(lang, "phrases"):
            listed = (re.fullmatch(r"(\d+) ([^,]+).* \([nvar]\): (.*)", line) for line in self._listed(draft))
            ids = {match[1]: senses.get((match[2], match[3])) for match in listed if match}
            for match in map(_TRANSLATED.fullmatch, _lines(draft)):
                if match and (id := ids.get(match[1])):
                    words.setdefault(
                        id, [word.strip() for word in re.split("[,，、]", match[2]) if word.strip()]
                    )
        self._dictionary.save(
            f"{lang}/modern", [(id, *own) for id, own in words.items() if id in senses.values()]
        )

    def _skip(self, lang: str, part: str, word_of: Callable[[str], str], written: set[str]) -> None:
        """Note the listed words that the writer passed over, up to the last that the draft has."""
        skipped = self._dictionary.skipped(lang)
        for draft in self._drafts(lang, part):
            words = [word for word in map(word_of, self._listed(draft)) if word]
            reached = max((at for at, word in enumerate(words) if word in written), default=0)
            skipped |= set(words[:reached])
        self._dictionary.save(f"{lang}/skipped", ([word] for word in skipped - written))

    def _synset(self, word: str, pos: str, number: str) -> str | None:
        senses = wordnet_senses(self._lexicon, word, pos)
        known = number.isdecimal() and 0 < int(number) <= len(senses)
        return self._lexicon.synset_ids[senses[int(number) - 1]] if known else None

    def _usable(self, draft: Path, lang: str, lemma: str, sentences: list[str]) -> tuple[str, ...]:
        usable = []
        for sentence in sentences:
            text, spans = unbracketed(sentence)
            if text in self._seen:
                continue
            if (
                len(text) >= _SHORTEST
                and not {"[", "]"} & set(text)
                and self._belongs(lang, lemma, text, spans)
            ):
                self._seen.add(text)
                usable.append(sentence)
            else:
                self.dropped[draft.stem] += 1
        return tuple(usable)

    def _drafts(self, lang: str, part: str) -> list[Path]:
        return sorted(self._work.glob(f"drafts/{lang}-{part}-*.txt"))

    def _listed(self, draft: Path) -> list[str]:
        text = (self._work / "lists" / draft.name).read_text("utf-8")
        return [line.strip() for line in text.partition(HEADING)[2].splitlines()]


def _lines(draft: Path) -> Iterator[str]:
    lines = unicodedata.normalize("NFC", draft.read_text("utf-8-sig")).splitlines()
    return (" ".join(line.split()) for line in lines if line.strip())


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.split("|")]


def _under_headings(draft: Path) -> Iterator[Line]:
    word = pos = ""
    for line in _lines(draft):
        if line.startswith("@ "):
            word, _, pos = line[2:].rpartition(" ")
        else:
            yield word, pos, _cells(line)
