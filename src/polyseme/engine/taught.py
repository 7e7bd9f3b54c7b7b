"""What the user's labelled uses make of a learned method's scores. Only the labelled words are affected.

A use of a listed sense is evidence for it, by its likeness and by the counts. Any other label, be it the user's
own sense, a name or no sense, is weighed against all the listed senses together.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from polyseme.document import Passage, Target
from polyseme.fusion.loglinear import weigh_known
from polyseme.lexicon.spelling import fold
from polyseme.lexicon.store import Edge, Lexicon
from polyseme.lexicon.uses import AS_NAME, AS_NONE, Use
from polyseme.model.word_encoder import as_states, cosines
from polyseme.storage import bundle
from polyseme.storage.bundle import Bundle
from polyseme.text.analysis import Analyser
from polyseme.text.batch import Batch, Features, Voice
from polyseme.text.mention import NAME, NO_FITTING_SENSE
from polyseme.voices.context import Context
from polyseme.voices.examples import VERSION, Examples

NAMED, UNFIT = -1, -2
"""In place of a synset."""
REASONS = {NAMED: NAME, UNFIT: NO_FITTING_SENSE}
SAME_USE = 0.9
"""The cosine from which a use is all but the labelled one, and takes its label."""
SURE = 8.0
"""Log-odds."""
LEAST_SCORE = 1e-3
BEST_FEW = 5
BLOCK_USES = 1000
UNDESCRIBED_SHARE = 0.5
"""Of the best other sense's score: the most for a user's concept of which nothing is known but its word."""


class Labelled(NamedTuple):
    """Uses of one word."""

    labels: np.ndarray
    states: np.ndarray
    synsets: np.ndarray
    scores: np.ndarray
    """Of each use's best few `synsets`, by the method untaught."""

    @classmethod
    def of(cls, batch: Batch, scores: np.ndarray, words: np.ndarray, labels: np.ndarray) -> "Labelled":
        places = batch.word_starts[words, None] + np.arange(BEST_FEW)
        last = batch.word_starts[words + 1, None] - 1
        best = np.lexsort((-scores, batch.word))[np.minimum(places, last)]
        return cls(labels, batch.states[words], batch.synset[best], scores[best] * (places <= last))

    def take(self, places: Sequence[int] | np.ndarray) -> "Labelled":
        return Labelled(*(column[places] for column in self))


Labels = Mapping[int, Labelled]
"""By the batch's words."""


def label_of(lexicon: Lexicon, use: Use) -> int | None:
    """None for a concept of a lexicon that isn't named."""
    synset = lexicon.synset_ids.find(use.label)
    return synset if synset >= 0 else {AS_NAME: NAMED, AS_NONE: UNFIT}.get(use.label)


def by_word(lexicon: Lexicon, uses: Sequence[Use]) -> dict[int, list[int]]:
    """The places of each of the lexicon's words among the uses."""
    places = defaultdict(list)
    for place, use in enumerate(uses):
        if (word := lexicon.find_word(use.lang, fold(use.lemma, use.lang))) >= 0 and label_of(
            lexicon, use
        ) is not None:
            places[word].append(place)
    return dict(places)


def matches(
    lexicon: Lexicon, batch: Batch, places: Mapping[int, list[int]]
) -> Iterator[tuple[int, list[int]]]:
    """Each word of the batch that may be a labelled one, with the places of those uses."""
    words = np.where(batch.entry >= 0, lexicon.entry_word[batch.entry], -1)
    for word in np.unique(batch.word[np.isin(words, list(places)) & batch.is_target[batch.word]]).tolist():
        if not batch.slots[word].pinned:
            yield (
                word,
                [
                    at
                    for own in dict.fromkeys(words[batch.candidates(word)].tolist())
                    for at in places.get(own, ())
                ],
            )


def sense_features(synsets: np.ndarray, scores: np.ndarray, state: np.ndarray, uses: Labelled) -> Features:
    """For one word's candidates. Without an encoder, states are empty and only the counts tell."""
    own = synsets[:, None] == uses.labels
    counts, likeness = own.sum(axis=1), cosines(uses.states, state)
    expected = ((synsets[:, None, None] == uses.synsets) * uses.scores).sum(axis=(1, 2))
    nearest = np.where(own, likeness, 0).max(axis=1)
    return {
        "score": np.log(scores + LEAST_SCORE),
        # Labels that the method would have given anyway say little.
        "surprise": np.log((counts + 0.5) / (expected + 0.5)),
        "count": np.log1p(counts),
        "close": np.maximum(nearest - 0.6, 0),
        "density": np.log1p(own @ np.exp(10 * (likeness - 0.6))),
    }


def own_features(likeness: float, rival: float | None, defined: float, fit: float) -> Features:
    """The likeness to the label's uses; the best to another sense's examples, and to its definition; the best fit."""
    features = {
        "bias": 1.0,
        "likeness": 10 * likeness,
        "rival": 10 * (rival or 0),
        "defined": 10 * defined,
        "fit": fit / 10,
    }
    return {
        f"{'alone' if rival is None else 'rivalled'}.{name}": np.array([x]) for name, x in features.items()
    }


class Taught:
    def __init__(
        self,
        lexicon: Lexicon,
        voice: Voice,
        weights: Mapping[str, Mapping[str, float]],
        key: str,
        context: Context | None = None,
        examples: Examples | None = None,
    ) -> None:
        """`key` names the method's weights and settings."""
        self._key = key
        self._lexicon, self.untaught, self._weights = lexicon, voice, weights
        self._context, self._examples = context, examples
        self._uses = cache(self._load)
        added = range(lexicon.modern.stop, len(lexicon))
        bare = [
            synset for synset in added if not lexicon.definitions[synset] and not lexicon.examples[synset]
        ]
        self._undescribed = np.setdiff1d(bare, lexicon.edges(Edge.ADDED)) if bare else np.zeros(0)

    def __call__(self, batch: Batch) -> np.ndarray:
        return self.rescored(batch, self.untaught(batch), self.labels(batch))

    def keep_or_drop(self, batch: Batch, labels: Labels | None = None) -> Batch:
        """The stage that drops the words that are like the user's names, and keeps those that are like their senses."""
        kept, reasons = batch.kept.copy(), dict[int, str]()
        for word, uses, odds in self._own_odds(batch, self.labels(batch) if labels is None else labels):
            label = max(odds, key=odds.__getitem__, default=0)
            if odds.get(label, 0) > 0:
                kept[word] = label >= 0
                reasons |= {word: REASONS[label]} if label < 0 else {}
            elif (cosines(uses.states, batch.states[word])[uses.labels >= 0] > SAME_USE).any():
                kept[word] = True
        return batch.with_kept_words(kept, reasons)

    def rescored(self, batch: Batch, scores: np.ndarray, labels: Labels) -> np.ndarray:
        scores = self._capped(batch, scores) if len(self._undescribed) else scores.copy()
        for word, uses, odds in self._own_odds(batch, labels):
            own, state = batch.candidates(word), batch.states[word]
            synsets = batch.synset[own]
            logits = weigh_known(sense_features(synsets, scores[own], state, uses), self._weights["senses"])
            if not np.isin(uses.labels, synsets[~np.isin(synsets, list(odds))]).any():
                logits = np.log(scores[own] + 1e-12)
            logits += SURE * np.isin(synsets, uses.labels[cosines(uses.states, state) > SAME_USE])
            if (listed := ~np.isin(synsets, list(odds))).any():
                logits -= np.logaddexp.reduce(logits[listed])
            logits[~listed] = [odds[synset] for synset in synsets[~listed].tolist()]
            scores[own] = np.exp(logits - np.logaddexp.reduce(logits))
        return scores

    def misfit(self, lang: str, state: np.ndarray, entries: np.ndarray, fits: np.ndarray) -> float:
        """The log-odds that none of a use's candidates is its sense, were that as common as not."""
        assert self._examples
        likeness, sizes = self._examples.likeness(
            lang, state[None], np.zeros(len(entries), np.int64), entries
        )
        defined = self._examples.definition_likeness(state, entries).max(initial=0)
        features = own_features(0, likeness.max() if sizes.any() else None, defined, fits.max())
        return float(weigh_known(features, self._weights["misfit"])[0])

    def _own_odds(self, batch: Batch, labels: Labels) -> Iterator[tuple[int, Labelled, dict[int, float]]]:
        """For each labelled word, the log-odds of each of its labels that is none of the default lexicon's senses."""
        first_own = self._lexicon.modern.stop
        for word, uses in labels.items():
            odds, own, state = {}, batch.candidates(word), batch.states[word]
            distinct = np.unique(uses.labels)
            if self._examples and not ((distinct >= 0) & (distinct < first_own)).all():
                sums = (distinct[:, None] == uses.labels) @ uses.states.astype(np.float32)
                likeness, nearest = cosines(as_states(sums), state), cosines(uses.states, state)
                entries = batch.entry[own]
                written, sizes = self._examples.likeness(
                    batch.lang, state[None], np.zeros_like(entries), entries
                )
                rivals = [*written[sizes > 0], *likeness[(distinct >= 0) & (distinct < first_own)]]
                listed = batch.synset[own] < first_own
                defined = self._examples.definition_likeness(state, entries[listed]).max(initial=0)
                fit = batch.fit[own][listed].max(initial=0)
                for label, alike in zip(distinct.tolist(), likeness.tolist(), strict=True):
                    if label < 0 or label >= first_own:
                        features = own_features(alike, max(rivals, default=None), defined, fit)
                        same = (nearest[uses.labels == label] > SAME_USE).any()
                        odds[label] = float(weigh_known(features, self._weights["own"])[0]) + 2 * SURE * same
            yield word, uses, odds

    def _capped(self, batch: Batch, scores: np.ndarray) -> np.ndarray:
        uncounted = self._lexicon.entry_count[batch.entry] == 0
        bare = np.isin(batch.synset, self._undescribed) & uncounted
        others = batch.top(scores * ~bare)[batch.word]
        return batch.shares(
            np.where(bare & (others > 0), np.minimum(scores, UNDESCRIBED_SHARE * others), scores)
        )

    def labels(self, batch: Batch, held_out: bool = False) -> Labels:
        """With `held_out`, a document's own labels are left out."""
        if not self._lexicon.uses.rows:
            return {}
        uses, places, labelled = self._uses(batch.lang)
        found = {}
        for word, own in matches(self._lexicon, batch, places):
            text = batch.analyses[batch.document[word]].passage.text
            if own := [at for at in own if uses[at].text != text] if held_out else own:
                assert labelled
                found[word] = labelled.take(own)
        return found

    def _load(self, lang: str) -> tuple[list[Use], dict[int, list[int]], Labelled | None]:
        lexicon = self._lexicon
        own = [use for use in lexicon.uses.rows if use.lang == lang]
        uses = [own[at] for places in by_word(lexicon, own).values() for at in places]
        if not uses:
            return [], {}, None
        stored = bundle.derived(
            lexicon.uses.cache, f"uses-{lang}-{VERSION}-{self._key}", partial(self._read, uses)
        )
        return uses, by_word(lexicon, uses), Labelled(**stored.arrays)

    def _read(self, uses: Sequence[Use]) -> Bundle:
        analyser, parts = Analyser(self._lexicon, uses[0].lang), []
        for start in range(0, len(uses), BLOCK_USES):
            block = uses[start : start + BLOCK_USES]
            texts = (Passage(use.text, targets=(Target(use.start, use.end, use.lemma),)) for use in block)
            batch = Batch(list(map(analyser.analyse, texts)))
            batch = self._context.encode(batch) if self._context else batch
            labels = np.array([label_of(self._lexicon, use) for use in block])
            parts.append(Labelled.of(batch, self.untaught(batch), np.flatnonzero(batch.is_target), labels))
        return Bundle(
            dict(zip(Labelled._fields, map(np.concatenate, zip(*parts, strict=True)), strict=True)), {}
        )
