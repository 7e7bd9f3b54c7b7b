"""The examples voice: how like a word's use is to our dictionary's sentences for each of its senses."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import xxhash

from polyseme.data.dictionary import unbracketed
from polyseme.errors import DataError
from polyseme.lexicon.store import Lexicon
from polyseme.model.word_encoder import as_states, cosines
from polyseme.storage import bundle, interruption
from polyseme.storage.bundle import Bundle
from polyseme.storage.columns import starts_of
from polyseme.storage.files import is_writable
from polyseme.storage.progress import progress
from polyseme.text.batch import Batch, Features
from polyseme.voices.context import Context

VERSION = 1
SHARPNESS = 20
STEP_SENTENCES = 4000
BLOCK = 1 << 15
DEFINITION_CHARS = 120


class Prototypes(NamedTuple):
    sets: np.ndarray
    """Values of `Lexicon.entry_examples`, ascending."""
    states: np.ndarray
    """The mean state of each set's sentences."""
    sizes: np.ndarray


class Examples:
    def __init__(self, lexicon: Lexicon, context: Context, english: bool = True) -> None:
        """A large encoder would take too long over the English sentences, and goes without."""
        self._lexicon, self._context, self._english = lexicon, context, english
        self._prototypes = cache(self._load)
        self._defined = lru_cache(1 << 14)(self._read_definition)

    def likeness(
        self, lang: str, states: np.ndarray, word: np.ndarray, entries: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each entry, the cosine of its examples with the state of its `word`, and how many they are."""
        likeness, sizes = np.zeros(len(entries)), np.zeros(len(entries), np.int64)
        sets = np.where(entries >= 0, self._lexicon.entry_examples[entries], -1)
        written = np.flatnonzero(sets >= 0) if self._english or lang != "en" else ()
        for start in range(0, len(written), BLOCK):
            prototypes, block = self._prototypes(lang), written[start : start + BLOCK]
            rows = np.searchsorted(prototypes.sets, sets[block])
            likeness[block], sizes[block] = (
                cosines(states[word[block]], prototypes.states[rows]),
                prototypes.sizes[rows],
            )
        return likeness, sizes

    def definition_likeness(self, state: np.ndarray, entries: np.ndarray) -> np.ndarray:
        """The cosine of a state with each entry's word before its definition: an example that every sense has."""
        return np.array(
            [cosines(self._defined(entry), state) if entry >= 0 else 0 for entry in entries.tolist()]
        )

    def _read_definition(self, entry: int) -> np.ndarray:
        lemma, definition = (
            self._lexicon.lemma(entry),
            self._lexicon.definitions[self._lexicon.entry_synset[entry]],
        )
        return self._context.read(
            [(f"{lemma}: {definition[:DEFINITION_CHARS]}", (), [(0, len(lemma))])]
        ).states[0]

    def features(self, batch: Batch) -> Features:
        likeness, sizes = self.likeness(batch.lang, batch.states, batch.word, batch.entry)
        has = sizes > 0
        best = batch.top(np.where(has, likeness, -1))[batch.word]
        lacking = ~has & (best > -1)
        features = {
            "examples.gap": has * SHARPNESS * (likeness - best),
            "examples.share": batch.shares(has * np.exp(SHARPNESS * (likeness - 1))),
            "examples.single": sizes == 1,
            "examples.lacking": lacking,
            # The better the examples fit, the less likely is a sense that has none.
            "examples.rival": lacking * SHARPNESS * (best - 0.5),
        }
        # Nobody wrote any for a user's concept, so it stands level with the sense that the encoder likes best.
        for at in np.flatnonzero(lacking & (batch.synset >= self._lexicon.modern.stop)):
            own = batch.candidates(batch.word[at])
            peer = own.start + np.argmax(np.where(has[own], batch.fit[own], -np.inf))
            for values in features.values():
                values[at] = values[peer]
        return features

    def _load(self, lang: str) -> Prototypes:
        lexicon = self._lexicon.default

        def build() -> Bundle:
            own = lexicon.word_lang[lexicon.entry_word] == lexicon.languages.index(lang)
            entries = np.flatnonzero(own & (lexicon.entry_examples >= 0))
            entries = entries[np.argsort(lexicon.entry_examples[entries])]
            sets = [lexicon.written_examples(entry) for entry in entries.tolist()]
            sizes = np.array(list(map(len, sets)), np.uint8)
            with interruption.unless(bool):  # Other requests will want it too.
                states = self._states(lang, [sentence for sentences in sets for sentence in sentences])
            means = as_states(np.add.reduceat(states, starts_of(sizes)[:-1], dtype=np.float32))
            return Bundle(Prototypes(lexicon.entry_examples[entries], means, sizes)._asdict(), {})

        return Prototypes(
            **lexicon.derived(f"examples-{lang}-{VERSION}-{self._context.checksum}", build).arrays
        )

    def _states(self, lang: str, sentences: Sequence[str]) -> np.ndarray:
        """They are kept by the sentence, so that an interrupted run or a newer dictionary reads only what is new."""
        path = self._context.cache / f"sentences-{lang}-{VERSION}-{self._context.checksum}.safetensors"
        hashes = [xxhash.xxh3_64_intdigest(sentence.encode()) for sentence in sentences]
        known: dict[int, np.ndarray] = {}
        with suppress(DataError):
            kept = bundle.load(path).arrays
            known = dict(zip(kept["hashes"].tolist(), kept["states"].copy(), strict=True))
            del kept  # Windows won't replace a mapped file.
        if new := list(
            {code: text for code, text in zip(hashes, sentences, strict=True) if code not in known}.items()
        ):
            with progress(f"Reading the dictionary's examples in {lang!r}", len(new)) as advance:
                for start in range(0, len(new), STEP_SENTENCES):
                    codes, texts = zip(*new[start : start + STEP_SENTENCES], strict=True)
                    read = self._context.read(
                        (text, (), spans[:1]) for text, spans in map(unbracketed, texts)
                    )
                    known.update(zip(codes, read.states, strict=True))
                    if is_writable(path.parent):
                        arrays = {
                            "hashes": np.array(list(known), np.uint64),
                            "states": np.array(list(known.values())),
                        }
                        bundle.save(path, Bundle(arrays, {}))
                    advance(len(codes))
        return np.array([known[code] for code in hashes])
