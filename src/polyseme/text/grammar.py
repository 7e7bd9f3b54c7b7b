"""What differs from one language to the next. The decisions themselves are in `grammars.toml`."""

import tomllib
from collections.abc import Iterable
from importlib.resources import files
from typing import Any, NamedTuple

from polyseme.lexicon.spelling import fold


class Rule(NamedTuple):
    """An affix as written, what the lemma has in its place, and the parts of speech that take it."""

    affix: str
    replacement: str
    pos: str


class Grammar(NamedTuple):
    """The head of `grammars.toml` explains each field."""

    lang: str
    dictionary: str
    function: frozenset[str]
    determiners: frozenset[str]
    doubtful: frozenset[str]
    auxiliaries: frozenset[str]
    titles: frozenset[str]
    particles: frozenset[str]
    reflexives: tuple[str, ...]
    bound: frozenset[str]
    accidental: frozenset[str]
    endings: tuple[Rule, ...]
    suffixes: tuple[Rule, ...]
    prefixes: tuple[Rule, ...]
    enclitics: tuple[Rule, ...]
    links: tuple[str, ...]
    apostrophe: str = ""
    segmenter: str = ""
    capital_nouns: bool = False
    verb_last: bool = False
    optional_accents: bool = False
    shortest_stem: int = 3


def grammar_of(lang: str, stopwords: Iterable[str] = ()) -> Grammar:
    """`stopwords` stand in for the function words of a language that the table lacks."""
    table = tomllib.loads(files(__package__).joinpath("grammars.toml").read_text("utf-8"))
    row: dict[str, Any] = table.get(lang, {"function": " ".join(stopwords)})
    row = table.get(row.pop("like", None), {}) | row

    def words(field: str) -> frozenset[str]:
        return frozenset(fold(word, lang) for word in row.pop(field, "").split())

    def rules(field: str) -> tuple[Rule, ...]:
        parsed = []
        for rule in row.pop(field, "").split():
            change, _, pos = rule.partition(":")
            affix, _, replacement = change.partition(">")
            parsed.append(Rule(fold(affix, lang), fold(replacement, lang), pos or "nvar"))
        return tuple(sorted(parsed, key=lambda rule: len(rule.affix)))

    determiners, doubtful = words("determiners"), words("doubtful")
    return Grammar(
        lang,
        row.pop("dictionary", lang),
        (words("function") | determiners) - doubtful,
        determiners,
        doubtful,
        words("auxiliaries"),
        frozenset(title + stop for title in words("titles") for stop in ("", ".")),
        words("particles"),
        tuple(sorted(words("reflexives"))),
        words("bound"),
        words("accidental"),
        rules("endings"),
        rules("suffixes"),
        rules("prefixes"),
        rules("enclitics"),
        tuple(link.strip("-") for link in row.pop("links", "").split()),
        **row,
    )
