"""All training text, with each word's span, candidates and labels, in flat arrays that suit any tokenizer."""

import random
from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme import Passage
from polyseme.data.europarl import LANGUAGES
from polyseme.lexicon.languages import MAIN_LANGUAGES
from polyseme.lexicon.store import POS, Lexicon
from polyseme.storage.bundle import Bundle
from polyseme.storage.columns import Strings, starts_of
from polyseme.text.analysis import LETTERS, Analyser, Slot
from polyseme.text.candidates import Row
from polyseme.word import Span
from training.examples import dev_texts
from training.semcor import Labelled, SemCor
from training.texts import europarl, wordnet_examples

Dataset = Mapping[str, np.ndarray]

SWITCHED = 0.12
"""The share of labelled words that are swapped for a translation, whose senses then compete instead."""
UNLABELLED_RUNS = {
    lang: 130 if lang in ("de", "es", "fr", "it") else 35 for lang in LANGUAGES if lang != "en"
}
RAW, GIVEN, RIGHT = 1, 2, 4
"""A candidate's flags: found in raw text, of the given lemma and POS, and the right answer."""


class Part(IntEnum):
    """Where a text comes from, in the order in which they are encoded."""

    HELD_OUT = 0
    DEV = 1
    SEMCOR = 2
    EXAMPLE = 3
    VERBS = 4
    UNLABELLED = 5


class Word(NamedTuple):
    start: int
    end: int
    has_sense: int
    """1 if it has a sense, 0 if it has none, and -1 where that isn't known."""
    candidates: dict[int, tuple[int, float]]
    """Each synset's flags and log prior."""


class Text(NamedTuple):
    text: str
    sentence_offsets: list[int]
    words: list[Word]
    """In order of their spans."""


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


class DatasetBuilder:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._prior, self._translations = Prior(lexicon), Translations(lexicon)
        self._analysers: dict[str, Analyser] = {}
        self._chance = random.Random(0)

    def text(self, labelled: Labelled, part: Part) -> Text:
        passage, lang = labelled.passage, str(labelled.passage.lang)
        if lang not in self._analysers:
            self._analysers[lang] = Analyser(self._lexicon, lang, alternatives=True)
        raw = self._analysers[lang].analyse(Passage(passage.text))
        spans = self._spans(labelled, part, [slot for sentence in raw.sentences for slot in sentence])
        text = Text(
            passage.text, list(raw.sentence_offsets), [Word(*span, *spans[span]) for span in sorted(spans)]
        )
        return self._switched(text, part) if part in (Part.SEMCOR, Part.EXAMPLE, Part.VERBS) else text

    def _spans(
        self, text: Labelled, part: Part, slots: list[Slot]
    ) -> dict[Span, tuple[int, dict[int, tuple[int, float]]]]:
        passage = text.passage
        gold = {target[:2]: synsets for target, synsets in zip(passage.targets or (), text.gold, strict=True)}
        spans: dict[Span, tuple[int, dict[int, tuple[int, float]]]] = {}

        def add(span: Span, has_sense: int, rows: list[Row], flag: int) -> None:
            candidates = spans.setdefault(span, (has_sense, {}))[1]
            for row in rows:
                right = row.synset in gold.get(span, ())
                if passage.lang != "en":
                    prior = float(self._prior.foreign(row.synset, False))
                else:
                    prior = self._prior.english(row, right and part in (Part.SEMCOR, Part.VERBS))
                flags = candidates.get(row.synset, (0,))[0] | flag | right * RIGHT
                candidates[row.synset] = flags, 0.0 if part == Part.EXAMPLE and span in gold else prior

        if part != Part.DEV:
            for slot, has_sense in zip(slots, sense_labels(text, slots), strict=True):
                if (
                    slot.candidates
                    and slot.mention[:2] not in spans
                    and (has_sense >= 0 or not slot.mention.reason)
                ):
                    known = part in (Part.SEMCOR, Part.HELD_OUT)
                    add(slot.mention[:2], has_sense if known else -1, list(slot.candidates.rows), RAW)
        for target in passage.targets or ():
            lemma, letters = str(target.lemma), LETTERS.get(str(target.pos), POS)
            entries = self._lexicon.lookup(lemma, str(passage.lang), letters)
            if entries:
                add(target[:2], -1, [Row(int(self._lexicon.entry_synset[e]), e) for e in entries], GIVEN)
        return spans

    def _switched(self, text: Text, part: Part) -> Text:
        """Code-switching: some labelled words give way to a translation, and the words that overlap them go."""
        written, offsets, words = text
        for start, end, _, candidates in reversed(text.words):
            right = [synset for synset, (flags, _) in candidates.items() if flags & RIGHT]
            if (
                not right
                or self._chance.random() > SWITCHED
                or (start, end) not in (word[:2] for word in words)
            ):
                continue
            if not (picked := self._translations.pick(right[0], self._chance)):
                continue
            lemma, synsets = picked
            growth = len(lemma) - (end - start)
            priors = self._prior.foreign(synsets, synsets == right[0]) * (part != Part.EXAMPLE)
            rivals = {
                s: (GIVEN | RIGHT * (s in right), p)
                for s, p in zip(synsets.tolist(), priors.tolist(), strict=True)
            }
            written = written[:start] + lemma + written[end:]
            offsets = [offset + growth * (offset >= end) for offset in offsets]
            words = [
                *(word for word in words if word.end <= start),
                Word(start, end + growth, -1, rivals),
                *(Word(w.start + growth, w.end + growth, *w[2:]) for w in words if w.start >= end),
            ]
        return Text(written, offsets, words)


def sense_labels(text: Labelled, slots: list[Slot]) -> Iterator[int]:
    """For each word found in a SemCor text, `Word.has_sense`."""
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


def build_dataset(semcor: SemCor, gold: Path | None, unlabelled: bool) -> Bundle:
    lexicon, training = semcor.lexicon, semcor.training()
    chance = random.Random(0)
    sources: dict[Part, Iterable[Labelled]] = {
        Part.HELD_OUT: semcor.held_out(),
        Part.DEV: [text for _, texts in dev_texts(gold, lexicon) for text in texts] if gold else [],
        Part.SEMCOR: [text for text in training if not text.verbs_only],
        Part.EXAMPLE: wordnet_examples(lexicon, semcor.one_text_in),
        Part.VERBS: [text for text in training if text.verbs_only],
        Part.UNLABELLED: [
            Labelled(passage, [])
            for lang, runs in (UNLABELLED_RUNS if unlabelled else {}).items()
            for passage in chance.sample(list(europarl(lang, lines=4)), 2 * runs)
        ],
    }
    builder = DatasetBuilder(lexicon)
    texts = [(part, builder.text(text, part)) for part, listed in sources.items() for text in listed]
    words = [word for _, text in texts for word in text.words]
    labels = np.array([label for word in words for label in word.candidates.values()])
    arrays = Strings.pack("texts", [text.text for _, text in texts]) | {
        "sentence_starts": starts_of([len(text.sentence_offsets) for _, text in texts]),
        "sentence_offsets": np.array([offset for _, text in texts for offset in text.sentence_offsets]),
        "word_starts": starts_of([len(text.words) for _, text in texts]),
        "part": np.array([part for part, text in texts for _ in text.words], np.uint8),
        "spans": np.array([word[:2] for word in words]),
        "has_sense": np.array([word.has_sense for word in words]),
        "candidate_starts": starts_of([len(word.candidates) for word in words]),
        "synset": np.array([synset for word in words for synset in word.candidates]),
        "flags": labels[:, 0].astype(np.uint8),
        "prior": labels[:, 1].astype(np.float32),
    }
    return Bundle(arrays, {})
