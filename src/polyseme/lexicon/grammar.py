"""What differs from one language to the next. The decisions themselves are in `grammars.toml`."""

import tomllib
from collections.abc import Callable, Sequence
from functools import cache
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
    sure_particles: frozenset[str]
    objects: frozenset[str]
    coordinators: frozenset[str]
    subjects: frozenset[str]
    bare_participles: frozenset[str]
    bound: frozenset[str]
    uninformative: frozenset[str]
    reflexive_pronouns: frozenset[str]
    hyphen_clitics: frozenset[str]
    after_clitics: frozenset[str]
    accidental: frozenset[str]
    reflexives: tuple[str, ...]
    finite_endings: tuple[str, ...]
    participle_endings: tuple[str, ...]
    links: tuple[str, ...]
    endings: tuple[Rule, ...]
    suffixes: tuple[Rule, ...]
    prefixes: tuple[Rule, ...]
    enclitics: tuple[Rule, ...]
    irregular: tuple[Rule, ...]
    hosts: tuple[Rule, ...]
    noun_stems: tuple[Rule, ...]
    verb_stems: tuple[Rule, ...]
    noun_chain: str = ""
    verb_chain: str = ""
    gender_marks: str = ""
    dummy_auxiliary: str = ""
    obligation: Sequence[str] = ("", "")
    inflection: str = "dictionary"
    apostrophe: str = ""
    segmenter: str = ""
    capital_nouns: bool = False
    verb_last: bool = False
    optional_accents: bool = False
    unvocalised: bool = False
    simplified: bool = False
    proclitic: bool = False
    jamo: bool = False
    tonal: bool = False
    root_lemmas: bool = False
    shortest_stem: int = 3

    @property
    def stopwords(self) -> frozenset[str]:
        """The words that say nothing in a gloss."""
        return self.function | self.doubtful | self.uninformative


@cache
def _table() -> dict[str, dict[str, Any]]:
    return tomllib.loads(files(__package__).joinpath("grammars.toml").read_text("utf-8"))


@cache
def grammar_of(lang: str) -> Grammar:
    table = _table()
    row = dict(table.get(lang, {}))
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

    # Each list's type in `Grammar` says how to read it.
    readers: dict[object, Callable[[str], object]] = {
        frozenset[str]: words,
        tuple[str, ...]: lambda field: tuple(sorted(words(field))),
        tuple[Rule, ...]: rules,
    }
    links = tuple(link.strip("-") for link in row.pop("links", "").split())
    lists: dict[str, Any] = {
        field: readers[kind](field) for field, kind in Grammar.__annotations__.items() if kind in readers
    }
    lists["function"] = (lists["function"] | lists["determiners"]) - lists["doubtful"]
    lists["titles"] |= {f"{title}." for title in lists["titles"]}
    fields: dict[str, Any] = {"lang": lang, "dictionary": lang, **lists, **row, "links": links}
    return Grammar(**fields)
