"""From a draft to the arrays that are kept, with each row counted as new, known, duplicate or dangling.

Nothing kept depends on how the default lexicon is laid out: concepts are string ids, and lemmas are as written.
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import cache

import numpy as np
import xxhash

from polyseme.data import omw
from polyseme.errors import InputError
from polyseme.lexicon import uses
from polyseme.lexicon.added.draft import DEFAULT_POS, ILI, Draft, Texts
from polyseme.lexicon.added.edges import among_pointers, pair_codes
from polyseme.lexicon.added.summary import Tally
from polyseme.lexicon.ids import find_synset
from polyseme.lexicon.store import Lexicon
from polyseme.storage.bundle import Bundle
from polyseme.storage.columns import Arrays, Strings

_SHOWN_IDS = 5

Known = Callable[[int, str, str], bool]
"""Whether the default lexicon gives a synset this text in this language."""


def pack(draft: Draft, base: Lexicon, name: str, labelled: Sequence[uses.Use] = ()) -> Bundle:
    concepts = _Concepts(draft, base, name)
    languages = list(draft.languages)

    def has_lemma(synset: int, lang: str, lemma: str) -> bool:
        return any(base.entry_synset[entry] == synset for entry in base.lookup(lemma, lang))

    native = cache(lambda lang: set(base.native_definitions(lang)) if lang in base.languages else set())

    def has_definition(synset: int, lang: str, text: str) -> bool:
        return lang == "en" or (synset, text) in native(lang)

    lemmas, lemma_tally = _texts("lemma", draft.lemmas, concepts, languages, has_lemma)
    definitions, definition_tally = _texts(
        "definition", draft.definitions, concepts, languages, has_definition
    )
    examples, _ = _texts("example", draft.examples, concepts, languages, lambda *_: False)
    edges, edge_tally = _edges(draft, concepts, base)
    tallies = {
        "concepts": concepts.tally, "lemmas": lemma_tally, "definitions": definition_tally, "edges": edge_tally,
    }  # fmt: skip
    dangling = [concepts.ids[at] for at in np.flatnonzero(concepts.dangling)[:_SHOWN_IDS]]
    if not labelled and not any(
        tally.new + tally.known for tally in (lemma_tally, definition_tally, edge_tally)
    ):
        raise InputError(
            f"Nothing can be added, as ids such as {dangling[0]!r} are neither WordNet 3.0's nor defined here. "
            "Give a new concept a pos or a definition, or add the file that defines it in the same command."
            if dangling
            else "Nothing can be added: there is no lemma, definition or edge. Check the files."
        )
    meta = {
        "about": {key: "; ".join(texts) for key, texts in draft.about.items()},
        "languages": languages,
        "tallies": {kind: asdict(tally) for kind, tally in tallies.items()},
        "dangling_ids": dangling,
        "ignored": draft.ignored,
    }
    arrays = concepts.arrays() | lemmas | definitions | examples | edges
    return (
        Bundle(arrays | uses.pack(labelled), meta | {"uses": len(labelled)})
        if labelled
        else Bundle(arrays, meta)
    )


def unpack(added: Bundle, draft: Draft) -> None:
    """Adds a stored lexicon's rows to a draft, whose own word on a concept stands."""
    arrays, languages = added.arrays, added.meta["languages"]
    concepts = [draft.number(id) for id in Strings(arrays, "id")]
    for name, said in (("link", draft.links), ("pos", draft.pos), ("supersense", draft.supersenses)):
        for concept, value in zip(concepts, Strings(arrays, name), strict=True):
            if value and said.get(concept, DEFAULT_POS) == DEFAULT_POS:
                said[concept] = value
    for name, rows in (
        ("lemma", draft.lemmas),
        ("definition", draft.definitions),
        ("example", draft.examples),
    ):
        columns = (arrays[f"{name}_{column}"].tolist() for column in ("id", "lang", "count"))
        for at, lang, count, text in zip(*columns, Strings(arrays, name), strict=True):
            draft.add_text(rows, concepts[at], languages[lang], text, count)
    draft.edges.extend(concepts[at] for at in arrays["edges"].ravel().tolist())
    draft.describe(**added.meta["about"])


class _Concepts:
    """What each id stands for. `node` is a synset of the default lexicon, or a number beyond them all."""

    def __init__(self, draft: Draft, base: Lexicon, name: str) -> None:
        self._draft = draft
        self.ids = list(draft.ids)
        self.links = [""] * len(self.ids)
        self.pos = [""] * len(self.ids)
        self.size = len(base)
        self.node = np.arange(len(self.ids), dtype=np.int32) + self.size
        self.dangling = np.zeros(len(self.ids), bool)
        later_ilis: dict[str, int] = {}
        for at, id in enumerate(self.ids):
            link, synset = draft.links.get(at, ""), find_synset(base, id)
            if at in draft.private and synset >= 0 and not id.startswith("omw-en-"):
                self.ids[at], synset = f"{name}:{id}", -1
            if link and synset < 0:
                synset = find_synset(base, link)
            if synset >= 0:
                self.node[at], self.links[at] = synset, base.synset_ids[synset]
                continue
            # A bare offset that WordNet 3.0 lacks comes from another version, and is no new concept.
            if at in draft.pos and (at in draft.private or not omw.SYNSET_ID.fullmatch(id)):
                self.pos[at] = draft.pos[at]
                if ILI.fullmatch(link):
                    self.node[at], self.links[at] = later_ilis.setdefault(link, self.node[at]), link
            else:
                self.dangling[at] = True
            if link and not self.links[at]:
                draft.ignored["joins to a synset that WordNet 3.0 lacks"] += 1
        nodes = np.unique(self.node[~self.dangling])
        known = int((nodes < self.size).sum())
        self.tally = Tally(len(nodes) - known, known, draft.repeated_concepts, int(self.dangling.sum()))

    def arrays(self) -> Arrays:
        supersenses = [self._draft.supersenses.get(at, "") if pos else "" for at, pos in enumerate(self.pos)]
        columns = {"id": self.ids, "link": self.links, "pos": self.pos, "supersense": supersenses}
        return {
            key: array for name, texts in columns.items() for key, array in Strings.pack(name, texts).items()
        }


def _texts(
    name: str, rows: Texts, concepts: _Concepts, languages: list[str], known: Known
) -> tuple[Arrays, Tally]:
    """Of equal rows the first is kept, with the largest count."""
    concept, langs = np.asarray(rows.concepts), np.asarray(rows.langs)
    nodes = concepts.node[concept].tolist()
    keys = zip(nodes, rows.langs, rows.texts, strict=True)
    hashes = (xxhash.xxh3_64_intdigest(f"{node} {lang} {text}".encode()) for node, lang, text in keys)
    _, first, same = np.unique(np.fromiter(hashes, np.uint64), return_index=True, return_inverse=True)
    counts = np.zeros(len(nodes), np.int32)
    np.maximum.at(counts, first[same], rows.counts)
    kept = np.sort(first)
    order = kept.tolist()
    old = sum(
        nodes[at] < concepts.size and known(nodes[at], languages[rows.langs[at]], rows.texts[at])
        for at in order
    )
    dangling = int(concepts.dangling[concept[kept]].sum())
    arrays = {f"{name}_id": concept[kept], f"{name}_lang": langs[kept], f"{name}_count": counts[kept]}
    tally = Tally(len(kept) - old - dangling, old, len(nodes) - len(kept), dangling)
    return arrays | Strings.pack(name, [rows.texts[at] for at in order]), tally


def _edges(draft: Draft, concepts: _Concepts, base: Lexicon) -> tuple[Arrays, Tally]:
    """An edge has no direction. Wordnets list most both ways, so only the same way twice is a duplicate."""
    ends = np.asarray(draft.edges).reshape(-1, 2)
    proper = concepts.node[ends[:, 0]] != concepts.node[ends[:, 1]]
    if loops := int((~proper).sum()):
        draft.ignored["edges from a concept to itself"] += loops
    ends = ends[proper]
    nodes = concepts.node[ends]
    codes = pair_codes(nodes)
    directed = np.sort(codes * 2 + (nodes[:, 0] < nodes[:, 1]))
    duplicate = int((directed[1:] == directed[:-1]).sum())
    codes, first = np.unique(codes, return_index=True)
    ends = ends[first]
    old, dangling = int(among_pointers(base, codes).sum()), int(concepts.dangling[ends].any(axis=1).sum())
    return {"edges": ends}, Tally(len(ends) - old - dangling, old, duplicate, dangling)
