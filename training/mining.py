"""Sense-tags WordNet's definitions and examples and unlabelled text with `joint`, and keeps the edges."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np

from polyseme import Passage, Tagger
from polyseme.lexicon import links
from polyseme.lexicon.store import Lexicon
from polyseme.model.edges import Mined, MinedEdges, pack
from polyseme.model.folder import Model, wordnet_digest
from polyseme.storage.bundle import Bundle
from polyseme.storage.columns import gather, rows_of, starts_of
from polyseme.storage.progress import progress
from training.cache import Cache, code_digest
from training.semcor import SemCor
from training.texts import europarl

SHARD_CHARS = 400_000
LOWEST_SCORE = 0.35
MOST_LINKED = 1500
"""A sense that more definitions use than this (`be`, `have`, `person`) says nothing about any of them."""


def _tagged(tagger: Tagger, passages: list[Passage]) -> Bundle:
    """Each passage's id, and its words' starts, synsets and scores."""
    documents = [[word for word in document.words if word.sense] for document in tagger.tag_many(passages)]
    words = [word for document in documents for word in document]
    find = tagger.lexicon.synset_ids.find
    arrays = {
        "owner": np.array([passage.id for passage in passages])[
            rows_of(starts_of(list(map(len, documents))))
        ],
        "start": np.array([word.start for word in words]),
        "synset": np.array([find(word.sense.id) for word in words if word.sense]),
        "score": np.array([word.score for word in words], np.float32),
    }
    return Bundle(arrays, {})


def tag(tagger: Tagger, name: str, passages: Iterable[Passage], cache: Cache) -> dict[str, np.ndarray]:
    shards: list[list[Passage]] = [[]]
    size = 0
    for passage in passages:
        if size > SHARD_CHARS:
            shards, size = [*shards, []], 0
        shards[-1].append(passage)
        size += len(passage.text)
    done, code = [], code_digest()
    with progress(f"Tagging {name}", len(shards)) as advance:
        for shard in shards:
            done.append(
                cache.bundle(
                    "tagged", (tagger.signature, code, shard), partial(_tagged, tagger, shard)
                ).arrays
            )
            advance(1)
    return {column: np.concatenate([arrays[column] for arrays in done]) for column in done[0]}


def mine(model: Model, semcor: SemCor, cache: Cache) -> Bundle:
    tagger = Tagger("en", "joint", model=model, top=0)
    lexicon = tagger.lexicon
    heads = [f"{lexicon.lemma(entry)}: " for entry in lexicon.arrays["synset_head"].tolist()]
    counts: Counter[tuple[int, int, int]] = Counter()

    def link(kind: Mined, words: dict[str, np.ndarray], kept: np.ndarray) -> None:
        kept = kept & (words["score"] >= LOWEST_SCORE) & (words["owner"] != words["synset"])
        kept &= np.bincount(words["synset"])[words["synset"]] <= MOST_LINKED
        counts.update(
            (kind, *pair)
            for pair in zip(words["owner"][kept].tolist(), words["synset"][kept].tolist(), strict=True)
        )

    texts = (Passage(heads[synset] + text, synset) for synset, text in enumerate(lexicon.definitions))
    words = tag(tagger, "definitions", texts, cache)
    link(Mined.TAGGED_DEFINITION, words, words["start"] >= np.array(list(map(len, heads)))[words["owner"]])

    texts = (
        Passage(text, synset) for synset, lines in enumerate(lexicon.examples) for text in lines.splitlines()
    )
    words = tag(tagger, "examples", texts, cache)
    size = np.int64(len(lexicon))
    rivals = _rival_pairs(lexicon)  # The example's own word has its label already.
    link(Mined.TAGGED_EXAMPLE, words, ~np.isin(words["owner"] * size + words["synset"], rivals))

    brown = (text.passage.text for text in semcor.training() if text.verbs_only)
    running = [*brown, *(passage.text for passage in europarl("en"))]
    words = tag(tagger, "running-text", (Passage(text, number) for number, text in enumerate(running)), cache)
    for pair in links.neighbours(_phrases(words, running.__getitem__)):
        if pair[0] != pair[1]:
            counts[Mined.COLLOCATION, min(pair), max(pair)] += 1

    kinds, sources, targets = np.array(list(counts)).T
    edges = pack(MinedEdges(sources, targets, kinds, np.array(list(counts.values()))), len(lexicon))
    print("mined edges:", dict(zip((kind.name for kind in Mined), np.bincount(kinds).tolist(), strict=True)))
    return Bundle(edges, {"wordnet": wordnet_digest(lexicon)})


def _rival_pairs(lexicon: Lexicon) -> np.ndarray:
    """Pairs of synsets that share an English word, each as one number."""
    entries = np.flatnonzero(lexicon.word_lang[lexicon.entry_word] == lexicon.languages.index("en"))
    starts, others = gather(lexicon.word_starts, lexicon.entry_word[entries])
    return (
        lexicon.entry_synset[entries[rows_of(starts)]] * np.int64(len(lexicon)) + lexicon.entry_synset[others]
    )


def _phrases(words: dict[str, np.ndarray], text_of: Callable[[int], str]) -> Iterator[list[int]]:
    """Runs of confident senses with no sentence's end or semicolon between them."""
    phrase: list[int] = []
    last = (-1, 0)
    for owner, start, synset, score in zip(
        *(words[c].tolist() for c in ("owner", "start", "synset", "score")), strict=True
    ):
        if owner != last[0] or any(mark in text_of(owner)[last[1] : start] for mark in ".;:?!"):
            yield phrase
            phrase = []
        last = owner, start
        if score >= LOWEST_SCORE:
            phrase.append(synset)
    yield phrase
