"""WordNet's pointers by name."""

from collections.abc import Callable, Sequence

import numpy as np

from polyseme.data.wordnet import Synset
from polyseme.lexicon.store import Lexicon
from polyseme.storage.columns import Arrays, starts_of

RELATIONS = {
    "@": "hypernym", "@i": "instance_hypernym", "~": "hyponym", "~i": "instance_hyponym",
    "#m": "member_holonym", "#s": "substance_holonym", "#p": "part_holonym",
    "%m": "member_meronym", "%s": "substance_meronym", "%p": "part_meronym",
    "!": "antonym", "&": "similar", "^": "also", "$": "verb_group", "*": "entailment", ">": "cause",
    "=": "attribute", "+": "derivation", "\\": "pertainym", "<": "participle",
    ";c": "topic", "-c": "topic_member", ";r": "region", "-r": "region_member", ";u": "usage", "-u": "usage_member",
}  # fmt: skip
"""By their symbols in wninput(5WN)."""
NAMES = tuple(RELATIONS.values())


def pack(synsets: Sequence[Synset], number: Callable[[str], int]) -> Arrays:
    pointers = [list(dict.fromkeys(synset.pointers)) for synset in synsets]
    kinds = {symbol: place for place, symbol in enumerate(RELATIONS)}
    return {
        "relation_starts": starts_of(list(map(len, pointers))).astype(np.int32),
        "relation_kind": np.array([kinds[symbol] for own in pointers for symbol, _ in own], np.uint8),
        "relation_to": np.array([number(id) for own in pointers for _, id in own], np.int32),
    }


def relations_of(lexicon: Lexicon, synset: int) -> dict[str, list[int]]:
    """A modern sense has only its hypernym, and an added concept has none."""
    if synset >= lexicon.wordnet_size:
        return {"hypernym": [lexicon.in_wordnet(synset)]} if synset in lexicon.modern else {}
    arrays, found = lexicon.arrays, dict[str, list[int]]()
    own = slice(*arrays["relation_starts"][synset : synset + 2])
    for kind, other in sorted(
        zip(arrays["relation_kind"][own].tolist(), arrays["relation_to"][own].tolist(), strict=True)
    ):
        found.setdefault(NAMES[kind], []).append(other)
    return found
