"""Reads SemCor, the sense-tagged part of the Brown corpus."""

from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from defusedxml import ElementTree


class TaggedToken(NamedTuple):
    text: str
    tag: str
    """Penn Treebank's; empty for punctuation."""
    keys: tuple[str, ...]
    """Sense keys. A few are of WordNet 1.6 and name nothing in 3.0."""
    name: bool
    """A proper name that was labelled only as a person, a group or a location."""


class TaggedText(NamedTuple):
    name: str
    verbs_only: bool
    sentences: list[list[TaggedToken]]


def read_texts(files: Mapping[str, bytes]) -> Iterator[TaggedText]:
    for path in sorted(path for path in files if path.endswith(".xml")):
        sentences = [
            [_token(element.text, element.attrib) for element in sentence if element.text]
            for sentence in ElementTree.fromstring(files[path]).iter("s")
        ]
        yield TaggedText(PurePosixPath(path).stem, path.startswith("brownv"), sentences)


def _token(text: str, attributes: Mapping[str, str]) -> TaggedToken:
    name = "pn" in attributes and "rdf" in attributes
    senses = attributes["lexsn"].split(";") if "lexsn" in attributes and not name else ()
    keys = tuple(f"{attributes.get('lemma', '').lower()}%{sense}" for sense in senses)
    return TaggedToken(text.replace("_", " "), attributes.get("pos", ""), keys, name)
