"""What the lexicon says of itself, of a word or of an id, as plain data."""

from typing import Any

import numpy as np

from polyseme.data.dictionary import unbracketed
from polyseme.errors import InputError
from polyseme.lexicon import ids
from polyseme.lexicon.relations import relations_of
from polyseme.lexicon.store import UPOS, Lexicon

Record = dict[str, Any]


def look_up(store: Lexicon, word: str, lang: str | None) -> Record:
    """A word's `senses`, or the synset that an id names. Without `lang`, English is tried, then all."""
    if ids.find_synset(store, word) < 0 and (entries := _entries(store, word, lang)):
        return {"senses": [_sense(store, entry) for entry in entries]}
    if ids.find_synset(store, word) >= 0 or ids.looks_like_id(word):
        return _synset(store, ids.require_synset(store, word), lang)
    where = f"in {lang}" if lang else "in any language"
    raise InputError(
        f"The lexicon has no word {word!r} {where}. It lists dictionary forms; "
        "`polyseme tag` finds those of inflected words."
    )


def _entries(store: Lexicon, word: str, lang: str | None) -> list[int]:
    entries = store.lookup(word, lang or "en")
    if not entries and lang is None:
        entries = [entry for other in store.languages for entry in store.lookup(word, other)]
    return sorted(entries, key=lambda e: (store.entry_lang(e), store.synset_pos[store.entry_synset[e]]))


def synonyms(store: Lexicon, synset: int, lang: str) -> list[str]:
    """By their counts, their shares in our dictionary, and the number of sources that list them."""
    entries = store.entries_of(synset, lang)
    ranked = sorted(
        entries,
        key=lambda e: (
            -store.entry_count[e],
            -store.entry_share[e],
            -int(store.source_masks(np.array([e]))[0]).bit_count(),
        ),
    )
    return [store.lemma(entry) for entry in ranked]


def examples(store: Lexicon, synset: int, lang: str) -> list[str]:
    written = (
        sentence for entry in store.entries_of(synset, lang) for sentence in store.written_examples(entry)
    )
    return [
        *(unbracketed(sentence)[0] for sentence in written),
        *store.examples[synset].splitlines() * (lang == "en"),
    ]


def overview(store: Lexicon, lang: str | None) -> Record:
    coverage = sorted(store.coverage().items(), key=lambda item: (-item[1][0], item[0]))
    return {
        "synsets": len(store),
        "languages": [
            {"lang": code, "synsets": synsets, "words": words}
            for code, (synsets, words) in coverage
            if lang in (None, code)
        ],
        "sources": [source._asdict() for source in store.sources],
    }


def _concept(store: Lexicon, synset: int, entries: list[int], entry: int = -1) -> Record:
    """`entries` are those whose model-written examples to show."""
    sense = store.sense(synset)
    styles = ids.STYLES if synset < store.wordnet_size else ("synset",)
    return {style: ids.spell(store, synset, style, entry) for style in styles} | {
        "pos": UPOS[store.synset_pos[synset]],
        "supersense": sense.supersense,
        "definition": sense.definition,
        "examples": store.examples[synset].splitlines(),
        "written_examples": [
            unbracketed(sentence)[0] for each in entries for sentence in store.written_examples(each)
        ],
        "relations": {
            name: [store.synset_ids[other] for other in others]
            for name, others in relations_of(store, synset).items()
        },
        **({"hypernym": sense.hypernym} if sense.hypernym else {}),
    }


def _sense(store: Lexicon, entry: int) -> Record:
    synset, lang = int(store.entry_synset[entry]), store.entry_lang(entry)
    return {
        "lemma": store.lemma(entry),
        "lang": lang,
        **_concept(store, synset, [entry], entry),
        "meaning": store.synset_ids[store.meaning(synset, entry)],
        "count": int(store.entry_count[entry]),
        "share": round(float(store.entry_share[entry]), 1),
        "synonyms": [store.lemma(other) for other in store.entries_of(synset, lang) if other != entry],
        "sources": [source.name for source in store.sources_of(entry)],
    }


def _synset(store: Lexicon, synset: int, lang: str | None) -> Record:
    english_first = sorted(
        {store.entry_lang(entry) for entry in store.entries_of(synset, lang)},
        key=lambda code: (code != "en", code),
    )
    return _concept(store, synset, store.entries_of(synset, lang or "en")) | {
        "lemmas": {code: synonyms(store, synset, code) for code in english_first}
    }
