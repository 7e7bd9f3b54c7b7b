"""Reads the Open Multilingual Wordnet's tab files, and mends what their makers left in the lemmas."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

SYNSET_ID = re.compile(r"[0-9]{8}-[a-z]")
_ODD = re.compile(r"[+|!(_]")
_NOTE = re.compile(r"\|[^|]*\||\s\([^)]*\)")
_GAPS = ("GAP!", "PSEUDOGAP!")


class Header(NamedTuple):
    title: str
    lang: str
    url: str
    licence: str


class Row(NamedTuple):
    synset_id: str
    lang: str
    """As the file spells it; empty where only the header names it."""
    kind: str
    """`lemma`, `def`, `exe`, or a project's own such as `lemma:root`."""
    text: str


def read_header(line: str) -> Header:
    fields = [field.strip() for field in line.removeprefix("#").split("\t")]
    return Header(*[*fields, "", "", ""][:4])


def read_rows(lines: Iterable[str]) -> Iterator[Row]:
    for line in lines:
        fields = line.rstrip().split("\t")
        if len(fields) < 3 or line.startswith("#"):
            continue
        lang, _, kind = fields[1].partition(":")
        if not kind or lang == "lemma":
            lang, kind = "", fields[1]
        yield Row(fields[0].replace("-s", "-a"), lang, kind, fields[-1].strip())


def clean_lemmas(lemma: str, lang: str) -> list[str]:
    """The words that a source's lemma stands for: none for a lexical gap, two for `stem+ending`."""
    if not _ODD.search(lemma):
        return [lemma]
    if lemma in _GAPS:
        return []
    lemma = _NOTE.sub("", lemma).lstrip("!").replace("_", " ").strip()
    if lang in ("zh", "ja") and "+" in lemma.strip("+"):
        return [lemma.replace("+", ""), max(lemma.split("+"), key=len)]
    return [lemma]
