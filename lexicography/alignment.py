"""Finds each written meaning's synsets: among those of its English words, by the likeness of the definitions."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexicography.files import Editor
from lexicography.lists import wordnet_senses
from lexicography.similarity import Embeddings
from polyseme.data.dictionary import Meaning, MeaningRow, ModernSense
from polyseme.lexicon.morphy import base_forms
from polyseme.lexicon.spelling import fold
from polyseme.lexicon.store import POS, UPOS, Lexicon
from polyseme.lexicon.written import SOURCE

BOTH_WORDS, LISTED, COMMON = 0.08, 0.06, 0.02
"""Added to a synset's cosine: if it has all the English words, if another source lists it for the lemma, and for
each grade."""
MARGIN, MOST_SYNSETS = 0.04, 4
"""WordNet's senses are finer than ours, so those that fit nearly as well as the best are kept too."""
WIDE_MARGIN, COMMON_GRADE = 0.15, 2
"""The same for each English word's best synset, and for its common ones."""
LEAST_COSINE, LEAST_COSINE_ELSEWHERE = 0.3, 0.55
"""Of a synset of the meaning's own words and part of speech, and of any other."""
DOUBTFUL_COSINE, DOUBTFUL_MINOR_COSINE, MINOR_SHARE = 0.45, 0.62, 30
"""Below these, a defined meaning gets no synset unless another source agrees."""
SAME_SENSE = 0.8
"""The cosine from which a modern sense repeats one that its word has already."""
_NOTE = re.compile(r"\s*\([^)]*\)|^(?:to|an?|the) (?=\S)")


class Option(NamedTuple):
    synset: str
    bonus: float
    least: float
    words: frozenset[str]
    """The meaning's English words that have it."""
    grade: float
    is_listed: bool
    """By another source, for the lemma."""


class Aligner:
    def __init__(self, dictionary: Editor, lexicon: Lexicon, embeddings: Path) -> None:
        self._dictionary, self._lexicon, self._embeddings = dictionary, lexicon, Embeddings(embeddings)
        self._grades = {row[:2]: row.grade for row in dictionary.senses()}
        self._letters = {row[:2]: row.meaning for row in dictionary.senses()}
        self._read_modern()

    def align(self, lang: str) -> Counter[str]:
        """Rows that are there already stay, so corrections survive. Returns counts of what was done."""
        if lang == "en":
            return self._modern_senses()
        rows = {row[:3]: row for row in self._dictionary.synsets(lang)}
        rows = {key: row for key, row in rows.items() if all(map(self._exists, row.values))}
        meanings = {
            (entry.lemma, entry.pos, meaning.english): meaning
            for entry in self._dictionary.entries(lang)
            for meaning in reversed(entry.meanings)
        }
        new = [(key, meaning) for key, meaning in meanings.items() if key not in rows]
        options = [
            self._options(m.english, POS[UPOS.index(pos)], self._listed(lemma, lang))
            for (lemma, pos, _), m in new
        ]
        for (key, _), synsets in zip(
            new, self._choose([meaning for _, meaning in new], options), strict=True
        ):
            if synsets:
                rows[key] = MeaningRow(*key, synsets)
        self._dictionary.save(f"{lang}/synsets", (row for key, row in rows.items() if key in meanings))
        return Counter("aligned" if key in rows else "without a synset" for key in meanings)

    def _modern_senses(self) -> Counter[str]:
        """Gives each new one its hypernym, or withdraws it if it has none or repeats another sense."""
        senses, removed = dict(self._modern), self._dictionary.removed()
        new = [sense for sense in senses.values() if not self._exists(sense.hypernym)]
        general = [Meaning(a, b.strip(), 100) for a, _, b in (sense.hypernym.partition(":") for sense in new)]
        options = [
            [
                o._replace(least=0)
                for o in self._options(meaning.english, sense.pos, set())
                if o.synset not in senses and o.synset[-1] == sense.pos
            ]
            for sense, meaning in zip(new, general, strict=True)
        ]
        rivals = {
            s.id: [id for word in s.words for id in self._senses(word, s.pos) if id != s.id] for s in new
        }
        definitions = {id: self._definition(id) for own, others in rivals.items() for id in (own, *others)}
        vectors, counts = self._embeddings.of(definitions.values()), Counter[str]()
        for sense, hypernyms in zip(new, self._choose(general, options), strict=True):
            # Of two new ones that are the same, the later gives way.
            settled = (id for id in rivals[sense.id] if self._exists(id) and self._has_hypernym(id, senses))
            same = next(
                (id for id in settled if vectors[definitions[id]] @ vectors[sense.definition] > SAME_SENSE),
                None,
            )
            if hypernyms and not same:
                senses[sense.id] = sense._replace(hypernym=hypernyms[0])
                counts["new"] += 1
                continue
            del senses[sense.id]
            removed[sense.id] = sense.definition
            counts["repeated" if same else "without a hypernym"] += 1
            if same in senses:
                senses[same] = senses[same]._replace(
                    words=tuple(dict.fromkeys([*senses[same].words, sense.words[0]]))
                )
        self._dictionary.save_modern(senses.values())
        self._dictionary.save("en/removed", removed.items())
        self._read_modern()
        return counts

    def _has_hypernym(self, id: str, senses: dict[str, ModernSense]) -> bool:
        return id not in self._modern or (id in senses and self._exists(senses[id].hypernym))

    def _choose(self, meanings: list[Meaning], options: list[list[Option]]) -> list[tuple[str, ...]]:
        texts = [f"{m.english.replace('/', ', ')}: {m.definition}".rstrip(": ") for m in meanings]
        # A word's only synset needs no comparison.
        compared = [len(listed) > 1 or any(o.least > LEAST_COSINE for o in listed) for listed in options]
        glosses = {
            o.synset: self._gloss(o.synset)
            for own, c in zip(options, compared, strict=True)
            for o in own
            if c
        }
        vectors = self._embeddings.of(
            [*(text for text, c in zip(texts, compared, strict=True) if c), *glosses.values()]
        )
        chosen = []
        for meaning, text, listed, compare in zip(meanings, texts, options, compared, strict=True):
            cosines = [float(vectors[text] @ vectors[glosses[o.synset]]) if compare else 1.0 for o in listed]
            # With no definition the word has its plain meaning, which the grades know better than the cosine.
            weight = 1 if meaning.definition else 0.3
            scores = {
                o.synset: weight * c + o.bonus for o, c in zip(listed, cosines, strict=True) if c >= o.least
            }
            kept, named = list[str](), set[str]()
            for option in sorted((o for o in listed if o.synset in scores), key=lambda o: -scores[o.synset]):
                is_common = option.grade >= COMMON_GRADE
                margin = WIDE_MARGIN if is_common or option.words - named else MARGIN
                is_shade = is_common and kept and self._are_one_meaning(option, kept[0])
                if is_shade or scores[option.synset] >= max(scores.values()) - margin * weight:
                    kept.append(option.synset)
                    named |= option.words
            least = DOUBTFUL_MINOR_COSINE if meaning.share < MINOR_SHARE else DOUBTFUL_COSINE
            best = ((o, c) for o, c in zip(listed, cosines, strict=True) if [o.synset] == kept[:1])
            doubtful = meaning.definition and any(o.least and c < least and not o.is_listed for o, c in best)
            chosen.append(() if doubtful else tuple(kept[:MOST_SYNSETS]))
        return chosen

    def _are_one_meaning(self, option: Option, synset: str) -> bool:
        """By the dictionary's grouping of an English word's senses."""
        letters = (
            [self._letters.get((fold(word, "en"), id)) for id in (option.synset, synset)]
            for word in option.words
        )
        return any(one and one == other for one, other in letters)

    def _options(self, english: str, pos: str, listed: set[str]) -> list[Option]:
        words = [_NOTE.sub("", word.strip()) for word in english.split("/")]
        parts = [part for word in words for part in word.split() if " " in word and len(part) > 2]
        # Failing its own words, a meaning may be the head of a phrase, or belong to another part of speech.
        for terms, allowed, least in (
            (words, pos, LEAST_COSINE),
            (parts, pos, LEAST_COSINE_ELSEWHERE),
            (words, POS, LEAST_COSINE_ELSEWHERE),
        ):
            by_word = [self._senses(term, allowed) for term in terms]
            grades: defaultdict[str, dict[str, float]] = defaultdict(dict)
            for term, senses in zip(terms, by_word, strict=True):
                for rank, id in enumerate(senses):
                    guessed = self._modern[id].grade if id in self._modern else 4 - 1.5 * np.log1p(rank)
                    grades[id][term] = self._grades.get((fold(term, "en"), id), guessed)
            if grades:
                return [
                    Option(
                        id,
                        BOTH_WORDS * (len(own) > 1) + LISTED * (id in listed) + COMMON * max(own.values()),
                        least,
                        frozenset(own),
                        max(own.values()),
                        id in listed,
                    )
                    for id, own in grades.items()
                ]
        return []

    def _senses(self, word: str, pos: str) -> list[str]:
        lexicon, key = self._lexicon, fold(word, "en")
        bases = (base for letter in pos for base in base_forms(key, letter, lexicon.meta["exceptions"]))
        spellings = (key, key.replace("-", " "), key.replace(" ", "-"), re.sub("[ -]", "", key))
        for spelling in (*spellings, key.removesuffix(" oneself"), *bases):
            found = [lexicon.synset_ids[synset] for synset in wordnet_senses(lexicon, spelling, pos)]
            if found := found + [sense.id for sense in self._by_word[spelling] if sense.pos in pos]:
                return found
        return []

    def _listed(self, lemma: str, lang: str) -> set[str]:
        lexicon = self._lexicon
        entries = (entry for entry in lexicon.lookup(lemma, lang) if lexicon.sources_of(entry) != [SOURCE])
        return {lexicon.synset_ids[lexicon.entry_synset[entry]] for entry in entries}

    def _exists(self, id: str) -> bool:
        return id in self._modern or 0 <= self._lexicon.synset_ids.find(id) < self._lexicon.wordnet_size

    def _definition(self, id: str) -> str:
        lexicon = self._lexicon
        return (
            self._modern[id].definition
            if id in self._modern
            else lexicon.definitions[lexicon.synset_ids.find(id)]
        )

    def _gloss(self, id: str) -> str:
        lexicon = self._lexicon
        if id in self._modern:
            words = list(self._modern[id].words)
        else:
            words = [
                lexicon.lemma(e)
                for e in lexicon.entries_of(lexicon.synset_ids.find(id), "en")
                if lexicon.sensekey(e)
            ]
        return f"{', '.join(words[:3])}: {self._definition(id)}"

    def _read_modern(self) -> None:
        self._modern = {sense.id: sense for sense in self._dictionary.modern()}
        self._by_word: defaultdict[str, list[ModernSense]] = defaultdict(list)
        for sense in self._modern.values():
            for word in sense.words:
                self._by_word[fold(word, "en")].append(sense)
