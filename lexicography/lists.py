"""Work lists: a brief, then about as many words as one writer can finish. Only what the dictionary lacks is listed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import langcodes
from wordfreq import top_n_list, word_frequency, zipf_frequency

from lexicography.files import FIRST_TIER, Editor
from lexicography.frequency import commonest_lemmas
from polyseme.data.dictionary import Entry
from polyseme.lexicon.spelling import fold
from polyseme.lexicon.store import POS, UPOS, Lexicon
from polyseme.text.finder import Finder
from polyseme.text.mention import UNKNOWN_WORD

BRIEFS = Path(__file__).parent / "briefs"
HEADING = "\n## The list\n\n"
LEAST_ZIPF = 3.5
LIST_SIZE = 800
"""In senses with three sentences each. Other work is counted in the same unit."""
MULTIWORDS = 2000


class Quota(NamedTuple):
    entries: int
    """So many of the commonest lemmas all get an entry."""
    reach: int
    """Among so many, those that the lexicon lacks do."""
    words: int
    meanings: int
    """At least so many words, with so many meanings in all, get sentences."""


QUOTAS = {True: Quota(2000, 8000, 820, 2060), False: Quota(500, 5000, 160, 350)}
"""By whether the language is of the first tier."""
OPTIONAL = (
    "- A word marked `?` is in our lexicon already. Write its entry only if it has two or more clearly different "
    "meanings (homonyms, or meanings that need unrelated English words), and then list them all. Expect about one "
    "in eight.\n"
)
NOTES = {
    "ko": "- The list has bare stems. Write verbs and adjectives with -다, and for a noun or root that commonly takes "
    "하다 or 되다, write those entries too.\n",
    "vi": "- Where the list has a single syllable that is mostly part of longer words, write the commonest one or "
    "two of those.\n",
    "ja": "- A noun that takes する gets a VERB line too, under the bare noun. Use the usual written form.\n",
}

Item = tuple[float, list[str]]
"""How much work it is, and its lines."""


class WorkLists:
    def __init__(self, dictionary: Editor, lexicon: Lexicon, corpora: Path) -> None:
        self._dictionary, self._lexicon, self._corpora = dictionary, lexicon, corpora

    def senses(self, _: str) -> Iterator[str]:
        done = {(row.word, row.synset[-1]) for row in self._dictionary.senses()}
        renewed = {fold(sense.words[0], "en") for sense in self._dictionary.modern()}
        words = [
            word for word in self._english() if (" " not in word and word in renewed) or self.is_listed(word)
        ]
        items = (self._with_senses(word, [pos for pos in POS if (word, pos) not in done]) for word in words)
        return _cut(_brief("senses"), items)

    def is_listed(self, word: str) -> bool:
        """Whether each of an English word's senses is to have sentences."""
        plain = " " not in word and not any(map(str.isdigit, word))
        return (
            plain
            and len(wordnet_senses(self._lexicon, word)) > 1
            and zipf_frequency(word, "en") >= LEAST_ZIPF
        )

    def modern(self, _: str) -> Iterator[str]:
        finder = Finder(self._lexicon, "en")
        done = {fold(word, "en") for sense in self._dictionary.modern() for word in sense.words}
        done |= self._dictionary.skipped("en")
        forms = [
            form for form in top_n_list("en", 45_000) if form.isalpha() and form.isascii() and len(form) > 1
        ]
        lacking = [
            f
            for f in forms
            if f not in done and finder.mention(f, 0, len(f), None, None).reason == UNKNOWN_WORD
        ]
        task = (
            "Below are frequent forms that it lacks. Most are names, typing slips, function words, interjections "
            "and foreign words: skip those. Write the rest (nouns, verbs, adjectives, adverbs and everyday "
            "abbreviations), in order. After them, add 150 everyday compounds of two words, such as *social media*, "
            "that came into use after 1995."
        )
        yield from _cut(_brief("modern", task=task), ((0.2, [form]) for form in lacking))
        task = (
            "Below are words with ALL the senses that it has for them. Write only those that have a well-known "
            "meaning, or part of speech, that is missing and is no mere shade of a listed one. Expect about one in ten."
        )
        known = [
            w
            for w in self._english()
            if w.isalpha() and zipf_frequency(w, "en") >= 3.2 and not self.is_listed(w)
        ]
        items = ((0.6, [f"{word}: {self._summary(word)}"]) for word in known if word not in done)
        yield from _cut(_brief("modern", task=task), items)

    def multiwords(self, _: str) -> Iterator[str]:
        def chance(word: str) -> float:
            """Of its words' meeting, if they came at random. A verb and its particle meet far more often."""
            zipfs = [zipf_frequency(part, "en") for part in word.split()]
            return sum(zipf - 9 for zipf in zipfs) + min(zipfs)

        words = [word for word in self._english() if " " in word and word.replace(" ", "").isalpha()]
        words.sort(key=chance, reverse=True)
        # Without a quota for each part of speech, verbs with particles would fill the list.
        chosen = [
            word
            for pos, share in (("v", 0.45), ("n", 0.4), ("ar", 0.15))
            for word in [w for w in words if wordnet_senses(self._lexicon, w, pos)][: int(share * MULTIWORDS)]
        ]
        done = {row.multiword for row in self._dictionary.multiwords()} | self._dictionary.skipped("en")
        items = (self._with_senses(word, POS) for word in dict.fromkeys(chosen) if word not in done)
        return _cut(_brief("multiwords"), ((0.9 + size / 3, lines) for size, lines in items))

    def names(self, _: str) -> Iterator[str]:
        lexicon, done = self._lexicon, {row.word for row in self._dictionary.names()}
        words = [
            word
            for word in self._english()
            if word.isalpha() and len(word) > 2 and zipf_frequency(word, "en") >= 3.3 and word not in done
            if any(lexicon.lemma(entry).islower() for entry in lexicon.lookup(word, "en"))
        ]
        return _cut(_brief("names"), ((0.15, [word]) for word in words))

    def entries(self, lang: str) -> Iterator[str]:
        quota, lexicon = QUOTAS[lang in FIRST_TIER], self._lexicon
        done = {entry.lemma for entry in self._dictionary.entries(lang)} | self._dictionary.skipped(lang)
        items: list[Item] = []
        for rank, lemma in enumerate(commonest_lemmas(lexicon, lang, quota.reach, self._corpora)):
            if lemma in done:
                continue
            if rank < quota.entries:
                items.append((0.5, [lemma]))
            elif not lexicon.lookup(lemma, lang):
                items.append((0.22, [lemma]))
            elif lang in FIRST_TIER:
                items.append((0.08, [f"{lemma} ?"]))
        return _cut(
            _brief("entries", lang, optional=OPTIONAL * (lang in FIRST_TIER) + NOTES.get(lang, "")), items
        )

    def examples(self, lang: str) -> Iterator[str]:
        quota, rows = QUOTAS[lang in FIRST_TIER], self._dictionary.examples(lang)
        done = {row[:2] for row in rows}
        words, meanings = len(done), len(rows)
        ranked = commonest_lemmas(self._lexicon, lang, quota.reach, self._corpora)
        items: list[Item] = []
        for entry in self._most_ambiguous(self._dictionary.entries(lang), ranked):
            if (words < quota.words or meanings < quota.meanings) and entry[:2] not in done:
                lines = [f"{n} {m.english}: {m.definition}" for n, m in enumerate(entry.meanings, 1)]
                items.append((1.1 * len(lines), [f"@ {entry.lemma} {entry.pos}", *lines]))
                words, meanings = words + 1, meanings + len(lines)
        return _cut(_brief("examples", lang), items)

    def phrases(self, lang: str) -> Iterator[str]:
        common = commonest_lemmas(self._lexicon, lang, 500, self._corpora)
        senses = [
            f"{number} {', '.join(sense.words[:2])} ({sense.pos}): {sense.definition[:70]}"
            for number, sense in enumerate(self._dictionary.modern(), 1)
        ]
        yield "\n".join(
            [_brief("phrases", lang) + HEADING, "Part 1", " ".join(common), "", "Part 2", *senses, ""]
        )

    def _most_ambiguous(self, entries: list[Entry], ranked: list[str]) -> list[Entry]:
        """By how often a word has a meaning that is far from its first, with rarer words given a fair chance."""
        lexicon, ranks = self._lexicon, {lemma: rank for rank, lemma in enumerate(ranked)}

        def supersense(english: str, pos: str) -> set[int]:
            firsts = (wordnet_senses(lexicon, word, pos)[:1] for word in english.split("/"))
            return {int(lexicon.synset_supersense[synset]) for first in firsts for synset in first}

        def need(entry: Entry) -> float:
            pos = POS[UPOS.index(entry.pos)]
            main, *others = entry.meanings
            own = supersense(main.english, pos)
            distant = sum(m.share**0.5 * (0.35 if own & supersense(m.english, pos) else 1) for m in others)
            weight = {"n": 1, "v": 0.7}.get(pos, 0.9 if pos == "a" else 0.5) / len(entry.meanings) ** 0.5
            return distant * weight / (300 + ranks.get(entry.lemma, len(ranks))) ** 0.15

        distinct = [e for e in entries if 1 < len(e.meanings) == len({m.english for m in e.meanings})]
        return sorted(distinct, key=need, reverse=True)

    def _english(self) -> list[str]:
        words = [word for _, word in self._lexicon.words("en") if wordnet_senses(self._lexicon, word)]
        return sorted(words, key=lambda word: (not word.isalpha(), -word_frequency(word, "en"), word))

    def _summary(self, word: str) -> str:
        by_pos = defaultdict(list)
        for synset in wordnet_senses(self._lexicon, word):
            by_pos[POS[self._lexicon.synset_pos[synset]]].append(
                " ".join(self._lexicon.definitions[synset].split()[:6])
            )
        return " ".join(f"({pos}) {' / '.join(definitions)}" for pos, definitions in by_pos.items())[:240]

    def _with_senses(self, word: str, parts_of_speech: Iterable[str]) -> Item:
        lexicon, lines, size = self._lexicon, [], 0
        for pos in parts_of_speech:
            for number, synset in enumerate(wordnet_senses(lexicon, word, pos), 1):
                others = [
                    lemma for lemma in map(lexicon.lemma, lexicon.entries_of(synset, "en")) if lemma != word
                ]
                others.sort(key=lambda lemma: lemma.lower() != word)
                synonyms = f" {{{', '.join(others[:3])}}}" if others else ""
                lines += [f"@ {word} {pos}"] * (number == 1) + [
                    f"{number} {lexicon.definitions[synset][:170]}{synonyms}"
                ]
                size += 1
        return size, lines


def wordnet_senses(lexicon: Lexicon, word: str, pos: str = POS) -> list[int]:
    """The synsets that WordNet itself lists for an English word, in its order."""
    return [int(lexicon.entry_synset[e]) for e in lexicon.lookup(word, "en", pos) if lexicon.sensekey(e)]


def _brief(name: str, lang: str = "en", **fields: str) -> str:
    text = (BRIEFS / f"{name}.md").read_text("utf-8")
    fields |= {
        "sentences": (BRIEFS / "sentences.md").read_text("utf-8"),
        "language": {"zh": "Mandarin Chinese (simplified)"}.get(lang) or langcodes.get(lang).display_name(),
    }
    for field, value in fields.items():
        text = text.replace(f"{{{field}}}", value)
    return text


def _cut(brief: str, items: Iterable[Item]) -> Iterator[str]:
    """Lists of even size."""
    kept = [item for item in items if item[1]]
    total = sum(size for size, _ in kept)
    count, reached, numbers = -(-total // (1.1 * LIST_SIZE)), 0.0, []
    for size, _ in kept:
        numbers.append(int(reached * count / total))
        reached += size
    for _, run in groupby(zip(numbers, kept, strict=True), lambda pair: pair[0]):
        yield brief + HEADING + "".join(f"{line}\n" for _, (_, lines) in run for line in lines)
