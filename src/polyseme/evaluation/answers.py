"""A system's answers, read from its output and brought to the gold key's terms."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from polyseme.document import Document
from polyseme.errors import InputError
from polyseme.evaluation.scoring import Key, read_key
from polyseme.formats import jsonl, registry
from polyseme.formats.key import instance_id

_POS_MARK = re.compile(r"%([1-5]):|[0-9]-?([nvars])$")
_UPOS = {"1": "NOUN", "2": "VERB", "3": "ADJ", "4": "ADV", "5": "ADJ"}
_UPOS |= dict(zip("nvars", ("NOUN", "VERB", "ADJ", "ADV", "ADJ"), strict=True))


class Answers(NamedTuple):
    key: Key
    signatures: tuple[str, ...] = ()
    """Of the tagger's settings. A key file has none."""
    lemmas: Mapping[str, tuple[str, str]] = {}
    """Each instance's lemma and language. A key file has none."""


def read_answers(path: Path, encoding: str | None = None) -> Answers:
    """From JSON Lines if the extension says so, and otherwise from a key."""
    if registry.format_of(str(path), registry.READERS) != "jsonl":
        return Answers(read_key(path, encoding))
    key: dict[str, set[str]] = {}
    signatures: dict[str, None] = {}
    lemmas = {}
    for count, (line, record) in enumerate(jsonl.records(path, encoding), 1):
        try:
            name = count if record.get("id") is None else record["id"]
            for word in record["words"]:
                if synset := word["synset"]:
                    instance = instance_id(word.get("id"), name, word.get("start"), word.get("end"))
                    key.setdefault(instance, set()).add(synset.strip())
                    if isinstance(word.get("lemma"), str):
                        lemmas[instance] = word["lemma"], str(word.get("lang") or record.get("lang") or "en")
            if record.get("signature"):
                signatures[str(record["signature"])] = None
        except (AttributeError, KeyError, TypeError) as error:
            raise InputError(
                f'{path}, line {line}: expected a result of `polyseme tag`, with "words" and their "synset".'
            ) from error
    return Answers(key, tuple(signatures), lemmas)


def answers_of(documents: Iterable[Document]) -> Answers:
    key: dict[str, set[str]] = {}
    signatures: dict[str, None] = {}
    lemmas = {}
    for count, document in enumerate(documents, 1):
        signatures[document.signature] = None
        name = count if document.id is None else document.id
        for word in document.words:
            if word.sense:
                instance = instance_id(word.id, name, word.start, word.end)
                key.setdefault(instance, set()).add(word.sense.id)
                lemmas[instance] = word.lemma, word.lang or document.lang or "en"
    return Answers(key, tuple(signatures), lemmas)


class Respelled(NamedTuple):
    key: Key
    known: int
    """How many distinct senses name a synset."""
    unknown: tuple[str, ...]
    """The others, which are kept as they are, and so match only themselves."""


def respell(key: Key, synset_id: Callable[[str], str | None]) -> Respelled:
    """With each sense as its synset's id, so that keys in different spellings can be compared."""
    ids = {
        sense: synset_id(sense) for sense in sorted({sense for senses in key.values() for sense in senses})
    }
    unknown = tuple(sense for sense, found in ids.items() if found is None)
    respelled = {instance: {ids[sense] or sense for sense in senses} for instance, senses in key.items()}
    return Respelled(respelled, len(ids) - len(unknown), unknown)


def by_pos(gold: Key) -> dict[str, Key]:
    """The gold key by the part of speech that its ids show. `X` holds those that show none."""
    parts: dict[str, dict[str, set[str]]] = {pos: {} for pos in (*_UPOS.values(), "X")}
    for instance, senses in gold.items():
        marks = (mark for sense in sorted(senses) if (mark := _POS_MARK.search(sense)))
        pos = next((_UPOS[mark[1] or mark[2]] for mark in marks), "X")
        parts[pos][instance] = set(senses)
    return {pos: part for pos, part in parts.items() if part}
