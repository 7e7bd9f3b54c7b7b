"""Reads WordNet 3.0's database files, whose layout is in wndb(5WN) and senseidx(5WN)."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

FILES = {"a": "adj", "r": "adv", "v": "verb", "n": "noun"}
"""In the order of the ILIs."""
KEY_POS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}


class Synset(NamedTuple):
    id: str
    satellite: bool
    supersense: str
    lemmas: list[str]
    pointers: list[tuple[str, str]]
    """Symbol and synset id."""
    definition: str
    examples: list[str]


class KeyedSense(NamedTuple):
    lemma: str
    number: int
    key: str
    synset_id: str
    times: int


def read_synsets(files: Mapping[str, bytes]) -> Iterator[Synset]:
    supersenses = [line.split()[1] for line in files["lexnames"].decode().splitlines()]
    for pos, name in FILES.items():
        for line in files[f"data.{name}"].decode().splitlines():
            if line.startswith(" "):  # the licence
                continue
            head, _, gloss = line.partition("|")
            offset, lexfile, kind, size, *fields = head.split()
            end = 2 * int(size, 16)
            lemmas = [re.sub(r"\((a|p|ip)\)$", "", word).replace("_", " ") for word in fields[:end:2]]
            pointers = [
                (fields[at], f"{fields[at + 1]}-{fields[at + 2]}")
                for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4)
            ]
            supersense = supersenses[int(lexfile)]
            yield Synset(f"{offset}-{pos}", kind == "s", supersense, lemmas, pointers, *split_gloss(gloss))


def split_gloss(gloss: str) -> tuple[str, list[str]]:
    """The definition and the quoted examples after it. A quotation inside the definition stays there."""
    definition, *rest = re.split(r'[;:]\s*(?=")', gloss.strip(), maxsplit=1)
    return definition.rstrip("; "), re.findall(r'"([^"]+)"', "".join(rest))


def read_senses(files: Mapping[str, bytes]) -> list[KeyedSense]:
    """Each lemma's senses in WordNet's order."""
    senses = []
    for line in files["index.sense"].decode().splitlines():
        key, offset, number, count = line.split()
        lemma, _, rest = key.partition("%")
        senses.append(KeyedSense(lemma, int(number), key, f"{offset}-{KEY_POS[rest[0]]}", int(count)))
    return sorted(senses, key=lambda sense: (sense.lemma, "nvar".index(sense.synset_id[-1]), sense.number))


def read_exceptions(files: Mapping[str, bytes]) -> dict[str, dict[str, list[str]]]:
    exceptions: dict[str, dict[str, list[str]]] = {pos: {} for pos in FILES}
    for pos, name in FILES.items():
        for line in files[f"{name}.exc"].decode().splitlines():
            form, *bases = (word.replace("_", " ") for word in line.split())
            exceptions[pos].setdefault(form, []).extend(bases)
    return exceptions
