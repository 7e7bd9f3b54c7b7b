"""All training text as windows of pieces, with each word's candidates and labels, in flat arrays."""

import random
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.texts import EUROPARL
from polyseme.encoder.pieces import MAX_WINDOW, Cutter
from polyseme.lexicon.bundle import Bundle
from polyseme.lexicon.columns import starts_of
from polyseme.lexicon.languages import MAIN_LANGUAGES
from polyseme.lexicon.store import POS, Lexicon
from polyseme.text.analysis import LETTERS, Analyser, Slot
from polyseme.text.candidates import Row
from training.examples import dev_texts
from training.semcor import Labelled, SemCor
from training.texts import europarl, wordnet_examples

SWITCHED = 0.12
"""The share of labelled words that are swapped for a translation, whose senses then compete instead."""
UNLABELLED_RUNS = {lang: 130 if lang in ("de", "es", "fr", "it") else 35 for lang in EUROPARL if lang != "en"}
RAW, GIVEN, RIGHT = 1, 2, 4
"""A candidate's flags: found in raw text, of the given lemma and POS, and the right answer."""


class Part(IntEnum):
    """Where a window comes from, in the order in which they are encoded."""

    HELD_OUT = 0
    DEV = 1
    SEMCOR = 2
    EXAMPLE = 3
    VERBS = 4
    UNLABELLED = 5


class Word(NamedTuple):
    first: int
    end: int
    meant: int
    """1 if it has a sense, 0 if it has none, and -1 where that isn't known."""
    candidates: dict[int, tuple[int, float]]
    """Each synset's flags and log prior."""


class Prior:
    """Log priors that leave out the instance itself, which the counts include."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._counts = lexicon.entry_count
        self.synset_counts = np.bincount(lexicon.entry_synset, lexicon.entry_count, len(lexicon))
        self._spread = 0.3 * np.log(np.diff(lexicon.synset_starts))

    def english(self, row: Row, counted: bool) -> float:
        return float(np.log(max(self._counts[row.entry] - counted, 0) + 0.5))

    def foreign(self, synsets: np.ndarray | int, counted: np.ndarray | bool) -> np.ndarray:
        return 0.6 * np.log1p(np.maximum(self.synset_counts[synsets] - counted, 0)) + self._spread[synsets]


class Translations:
    """Each synset's ambiguous words in the main languages."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        kind = lexicon.entry_word * np.int64(len(POS)) + lexicon.synset_pos[lexicon.entry_synset]
        senses = np.bincount(kind)[kind]
        foreign = np.isin(lexicon.languages, [lang for lang in MAIN_LANGUAGES if lang != "en"])
        self._usable = (senses > 1) & (senses < 30) & foreign[lexicon.word_lang[lexicon.entry_word]]

    def pick(self, synset: int, chance: random.Random) -> tuple[str, np.ndarray] | None:
        """A random language's random word for the synset, with its synsets of the same POS."""
        lexicon = self._lexicon
        entries = lexicon.synset_entries[lexicon.synset_starts[synset] : lexicon.synset_starts[synset + 1]]
        entries = entries[self._usable[entries]]
        if not len(entries):
            return None
        languages = lexicon.word_lang[lexicon.entry_word[entries]]
        entry = chance.choice(entries[languages == chance.choice(sorted(set(languages.tolist())))].tolist())
        word = lexicon.entry_word[entry]
        synsets = lexicon.entry_synset[lexicon.word_starts[word] : lexicon.word_starts[word + 1]]
        return lexicon.lemma(entry), synsets[lexicon.synset_pos[synsets] == lexicon.synset_pos[synset]]


class Teacher:
    def __init__(self, lexicon: Lexicon, cutter: Cutter) -> None:
        self._lexicon, self._cutter = lexicon, cutter
        self._prior, self._translations = Prior(lexicon), Translations(lexicon)
        self._analysers: dict[str, Analyser] = {}
        self._chance = random.Random(0)

    def windows(self, text: Labelled, part: Part) -> Iterator[tuple[np.ndarray, list[Word]]]:
        passage, lang = text.passage, str(text.passage.lang)
        if lang not in self._analysers:
            self._analysers[lang] = Analyser(self._lexicon, lang, alternatives=True)
        raw = self._analysers[lang].analyse(type(passage)(passage.text))
        spans = self._spans(text, part, [slot for sentence in raw.sentences for slot in sentence])
        layout = self._cutter.layout(passage.text, raw.openings)
        located = layout.locate(*np.array(list(spans), np.int64).reshape(-1, 2).T)
        words = defaultdict(list)
        for window, first, end, labels in zip(*(a.tolist() for a in located), spans.values(), strict=True):
            words[window].append(Word(first, end, *labels))
        for number, pieces in enumerate(layout.windows()):
            if words[number]:
                switch = part in (Part.SEMCOR, Part.EXAMPLE, Part.VERBS)
                yield self._switched(pieces, words[number], part) if switch else (pieces, words[number])

    def _spans(
        self, text: Labelled, part: Part, slots: list[Slot]
    ) -> dict[tuple[int, int], tuple[int, dict]]:
        passage = text.passage
        gold = {target[:2]: synsets for target, synsets in zip(passage.targets or (), text.gold, strict=True)}
        spans: dict[tuple[int, int], tuple[int, dict]] = {}

        def add(span: tuple[int, int], meant: int, rows: list[Row], flag: int) -> None:
            candidates = spans.setdefault(span, (meant, {}))[1]
            for row in rows:
                right = row.synset in gold.get(span, ())
                if passage.lang != "en":
                    prior = float(self._prior.foreign(row.synset, False))
                else:
                    prior = self._prior.english(row, right and part in (Part.SEMCOR, Part.VERBS))
                flags = candidates.get(row.synset, (0,))[0] | flag | right * RIGHT
                candidates[row.synset] = flags, 0.0 if part == Part.EXAMPLE and span in gold else prior

        if part != Part.DEV:
            for slot, meant in zip(slots, meanings(text, slots), strict=True):
                if slot.choices and slot.mention[:2] not in spans and (meant >= 0 or not slot.mention.reason):
                    known = part in (Part.SEMCOR, Part.HELD_OUT)
                    add(slot.mention[:2], meant if known else -1, list(slot.choices.rows), RAW)
        for target in passage.targets or ():
            lemma, letters = str(target.lemma), LETTERS.get(str(target.pos), POS)
            entries = self._lexicon.lookup(lemma, str(passage.lang), letters)
            if entries:
                add(target[:2], -1, [Row(int(self._lexicon.entry_synset[e]), e) for e in entries], GIVEN)
        return spans

    def _switched(self, pieces: np.ndarray, words: list[Word], part: Part) -> tuple[np.ndarray, list[Word]]:
        for number in range(len(words)):
            first, end, _, candidates = words[number] or (0, 0, 0, {})
            right = [synset for synset, (flags, _) in candidates.items() if flags & RIGHT]
            if not right or self._chance.random() > SWITCHED:
                continue
            if not (picked := self._translations.pick(right[0], self._chance)):
                continue
            lemma, synsets = picked
            new = self._cutter.layout(lemma).pieces
            growth = len(new) - (end - first)
            if len(pieces) + growth > MAX_WINDOW:
                continue
            pieces = np.concatenate([pieces[:first], new, pieces[end:]])
            for other, word in enumerate(words):
                if word and word.first >= end:
                    words[other] = word._replace(first=word.first + growth, end=word.end + growth)
                elif word and word.end > first:
                    words[other] = None
            priors = self._prior.foreign(synsets, synsets == right[0]) * (part != Part.EXAMPLE)
            rivals = zip(synsets.tolist(), priors.tolist(), strict=True)
            words[number] = Word(
                first, end + growth, -1, {s: (GIVEN | RIGHT * (s in right), p) for s, p in rivals}
            )
        return pieces, [word for word in words if word]


def meanings(text: Labelled, slots: list[Slot]) -> Iterator[int]:
    """For each word found in a SemCor text, `Word.meant`."""
    tokens = [token for sentence in text.passage.sentences or () for token in sentence]
    ends = np.array([token.end for token in tokens])
    for slot in slots:
        start, end = slot.mention[:2]
        at = np.searchsorted(ends, start, "right")
        token = tokens[at] if at < len(tokens) else None
        if token is None:
            yield -1
        elif slot.mention.spans:  # SemCor joins a split verb's parts under the verb.
            yield int("_" in token.lemma) if token.lemma else -1
        elif end > token.end:
            yield 0 if slot.split else -1
        elif not token.lemma:  # An untagged noun or adjective is more often an omission than a function word.
            yield 0 if token.pos in ("PROPN", "PART", "VERB") or slot.mention.reason else -1
        else:
            yield 1 if (start, end) == token[:2] else -1


def prepare(semcor: SemCor, gold: Path, cutter: Cutter) -> Bundle:
    lexicon, training = semcor.lexicon, semcor.training()
    chance = random.Random(0)
    sources = {
        Part.HELD_OUT: semcor.held_out(),
        Part.DEV: [text for _, texts in dev_texts(gold, lexicon) for text in texts],
        Part.SEMCOR: [text for text in training if not text.verbs_only],
        Part.EXAMPLE: wordnet_examples(lexicon),
        Part.VERBS: [text for text in training if text.verbs_only],
        Part.UNLABELLED: [
            Labelled(passage, [])
            for lang, runs in UNLABELLED_RUNS.items()
            for passage in chance.sample(list(europarl(lang, lines=4)), 2 * runs)
        ],
    }
    teacher = Teacher(lexicon, cutter)
    windows = [
        (part, *window)
        for part, texts in sources.items()
        for t in texts
        for window in teacher.windows(t, part)
    ]
    words = [word for _, _, listed in windows for word in listed]
    labels = np.array([label for word in words for label in word.candidates.values()])
    arrays = {
        "part": np.array([part for part, _, _ in windows], np.uint8),
        "piece_starts": starts_of([len(pieces) for _, pieces, _ in windows]),
        "pieces": np.concatenate([pieces for _, pieces, _ in windows]),
        "word_starts": starts_of([len(listed) for _, _, listed in windows]),
        **dict(zip(Word._fields, np.array([word[:3] for word in words]).T, strict=False)),
        "candidate_starts": starts_of([len(word.candidates) for word in words]),
        "synset": np.array([synset for word in words for synset in word.candidates]),
        "flags": labels[:, 0].astype(np.uint8),
        "prior": labels[:, 1].astype(np.float32),
    }
    return Bundle(arrays, {})
