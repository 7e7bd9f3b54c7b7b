"""The words that one language offers for each synset, and how good each is before any text is seen."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import xxhash

from polyseme.fusion.loglinear import weigh_known
from polyseme.lexicon.store import POS, Edge, Lexicon
from polyseme.storage.bundle import Bundle
from polyseme.storage.columns import gather, group, rows_of, starts_of
from polyseme.text.batch import Features
from polyseme.translation.vocabulary import Vocabulary
from polyseme.voices.priors import LEAST_SHARE, Priors

MARGINAL_SHARE = 2.0
"""Percent of a word's uses. A reader takes it in another sense, so it makes a poor translation."""


class Offers(NamedTuple):
    starts: np.ndarray
    """Offsets of each synset's offers."""
    entry: np.ndarray
    """The entry that names the word. It is a hypernym's where the synset has no word."""
    own: np.ndarray
    """Whether a source lists the word for this very synset."""
    place: np.ndarray
    """The word's place in the language's `Vocabulary`."""
    score: np.ndarray


def offers_of(priors: Priors, vocabulary: Vocabulary, weights: Mapping[str, float]) -> Offers:
    def build() -> Bundle:
        offers, features = unweighed(priors, vocabulary)
        return Bundle(offers._replace(score=weigh_known(features, weights).astype(np.float32))._asdict(), {})

    key = xxhash.xxh3_64_hexdigest(repr(sorted(weights.items())).encode())
    return Offers(**priors.lexicon.derived(f"offers-{vocabulary.lang}-3-{key}", build).arrays)


def meaning_shares(priors: Priors, entries: np.ndarray) -> np.ndarray:
    """How much of its word's use each entry is likely to be. `entries` must hold all of each word's."""
    lexicon = priors.lexicon
    odds = np.exp(2 * priors.commonness()[lexicon.entry_synset[entries]]) * (1 + lexicon.entry_count[entries])
    _, word = np.unique(lexicon.entry_word[entries], return_inverse=True)
    written = lexicon.entry_share[entries]
    odds = np.where(np.bincount(word, written)[word] > 0, written + LEAST_SHARE, odds)
    return odds / np.bincount(word, odds)[word]


def unweighed(priors: Priors, vocabulary: Vocabulary) -> tuple[Offers, Features]:
    """The offers with scores of 0, and the evidence for each."""
    lexicon = priors.lexicon
    entries = vocabulary.entries()
    starts, order = group(lexicon.entry_synset[entries], len(lexicon))
    entries = entries[order]
    place = vocabulary.places(lexicon.entry_word[entries])
    features = _entry_features(priors, vocabulary, entries, place, starts)

    lender = _lenders(lexicon, np.diff(starts) > 0)
    synset = np.flatnonzero(lender >= 0)
    lent_starts, rows = gather(starts, lender[synset])
    link = rows_of(lent_starts)
    own = (synset == lender[synset])[link]
    features = {name: values[rows] for name, values in features.items()} | {"borrowed.broader": ~own}
    offer_starts = starts_of(np.bincount(synset[link], minlength=len(lexicon)))
    kept = entries[rows].astype(np.int32), own, place[rows].astype(np.int32)
    return Offers(offer_starts, *kept, np.zeros(len(rows), np.float32)), features


def _lenders(lexicon: Lexicon, named: np.ndarray) -> np.ndarray:
    """For each synset: itself if it has a word, or else its nearest hypernym that has one, or else -1."""
    narrow, broad = (ends[::-1] for ends in lexicon.edges(Edge.HYPERNYM))
    lender = np.where(named, np.arange(len(named)), -1)
    while (reached := (lender[narrow] < 0) & (lender[broad] >= 0)).any():
        lender[narrow[reached]] = lender[broad[reached]]
    return lender


def _entry_features(
    priors: Priors, vocabulary: Vocabulary, entries: np.ndarray, place: np.ndarray, starts: np.ndarray
) -> Features:
    lexicon = priors.lexicon
    synset, zipf, phrase = lexicon.entry_synset[entries], vocabulary.zipf[place], vocabulary.phrase[place]
    commonest = np.zeros(len(lexicon), np.float32)
    np.maximum.at(commonest, synset, zipf * ~phrase)
    return _source_features(lexicon, entries) | {
        "word.zipf": zipf,
        "word.common": np.maximum(zipf - 5, 0),
        "word.unseen": zipf == 0,
        "word.rarer": (commonest[synset] - zipf) * ~phrase,
        "word.phrase": phrase,
        "word.verb": zipf * (lexicon.synset_pos[synset] == POS.index("v")),
        "meaning.share": np.log(meaning_shares(priors, entries)),
        "meaning.written": np.log1p(lexicon.entry_share[entries]),
        "meaning.marginal": (np.bincount(place, lexicon.entry_share[entries])[place] > 0)
        & (lexicon.entry_share[entries] < MARGINAL_SHARE),
        "meaning.senses": np.log(np.bincount(place)[place]),
        "meaning.count": np.log1p(lexicon.entry_count[entries]),
        "meaning.synonyms": np.log(np.diff(starts)[synset]),
    }


def _source_features(lexicon: Lexicon, entries: np.ndarray) -> Features:
    masks, names = lexicon.source_masks(entries), [source.name for source in lexicon.default.sources]
    listed = {name: masks >> np.uint64(bit) & np.uint64(1) > 0 for bit, name in enumerate(names)}
    wiktionary = listed.pop("wikt", np.zeros(len(entries), bool))
    # A user's own word counts as much as one on which the default sources agree.
    added = masks >> np.uint64(len(names)) > 0
    return {f"wordnet.{name}": has for name, has in listed.items() if has.any()} | {
        "source.wiktionary": wiktionary | added,
        "wordnet.added": added,
        "source.agreed": (np.bitwise_count(masks) > 1) | added,
    }
