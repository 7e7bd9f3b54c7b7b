"""A tagger's settings, and the values that each method accepts. Light enough for `--help` to import."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from polyseme.errors import OptionError


class Accepts(NamedTuple):
    """The first of each tuple is the method's default."""

    fusions: tuple[str, ...] = ()
    backoffs: tuple[str, ...] = ()
    join: str = "all"
    blind: bool = False
    """It scores a sense without its count or rank, so ties must not follow the senses' order either."""
    encoder: bool = False
    """It runs a neural encoder."""
    model: str = "joint"
    """The shipped model that it uses, unless the caller names another."""


BACKOFFS = ("type", "none", "threshold", "frequent")
MIXTURES = ("weighted", "mixture")
ACCEPTS = {
    "random": Accepts(blind=True),
    "frequent": Accepts(),
    "degree": Accepts(MIXTURES, BACKOFFS, blind=True),
    "plength": Accepts(MIXTURES, BACKOFFS, blind=True),
    "lesk": Accepts((*MIXTURES, "early", "capped", "majority"), BACKOFFS, "none", blind=True),
    "ants": Accepts(
        ("majority", "weighted", "pos", "early", "capped", "mixed"), BACKOFFS, "none", blind=True
    ),
    "graph": Accepts(),
    "joint": Accepts(encoder=True),
    "joint-large": Accepts(encoder=True, model="joint-large"),
}
METHODS = tuple(ACCEPTS)
LEARNED_METHODS = ("graph", "joint", "joint-large")
OWN_VOICE = "voice"
"""The method of a tagger that is given a voice."""
ACCEPTS[OWN_VOICE] = Accepts(MIXTURES, BACKOFFS, "none", blind=True)
LEXICON_FORMATS = ("tsv", "lmf", "omw")
FUSIONS = tuple(dict.fromkeys(fusion for accepts in ACCEPTS.values() for fusion in accepts.fusions))
DEFAULT_METHOD = "joint"
RANKINGS = ("weighed", "synsets", "alignments")
DEFAULT_TRANSLATIONS = 5
ID_STYLES = ("synset", "sensekey", "ili", "nltk", "inventory")


@dataclass(frozen=True)
class Settings:
    """Checked, with defaults filled in. `Tagger` documents each field."""

    method: str
    join: tuple[str, ...] | None
    """None joins every language."""
    fusion: str | None
    backoff: str | None
    seed: int = 0
    runs: int = 12
    threads: int = 1
    context: str = "document"
    pool: str = "document"
    min_score: float = 0.0
    device: str = "cpu"
    encoder: str | None = None
    params: Mapping[str, Any] = field(default_factory=dict)
    home: str | None = None
    wordnet_only: bool = False
    voice: Callable[..., Any] | None = None

    def parameters(self, defaults: Mapping[str, Any]) -> dict[str, Any]:
        """`defaults`, overridden by `params`. A value takes its default's type."""
        chosen = dict(defaults)
        for name, value in self.params.items():
            one_of(f"parameter of {self.method}", name, defaults)
            kind = type(defaults[name])
            try:
                chosen[name] = kind(str(value))
            except ValueError:
                wanted = "a whole number" if kind is int else "a number"
                raise OptionError(f"The parameter {name} is {value!r}. Give {wanted}.") from None
        return chosen


def one_of(what: str, value: Any, allowed: Iterable[str]) -> str:
    """`value` in lower case, if it is allowed."""
    allowed = tuple(allowed)
    if (lowered := str(value).strip().lower()) not in allowed:
        remedy = f"Choose from: {', '.join(allowed)}." if allowed else "There are none; leave the option out."
        raise OptionError(f"{value!r} is not a {what}. {remedy}")
    return lowered


def within(what: str, value: Any, low: float, high: float, whole: bool = False) -> Any:
    if (
        isinstance(value, bool)
        or not isinstance(value, int if whole else int | float)
        or not low <= value <= high
    ):
        kind = "a whole number" if whole else "a number"
        raise OptionError(f"{what} is {value!r}. Give {kind} from {low:,} to {high:,}.")
    return value


def names(listed: str | Iterable[str] | None) -> tuple[str, ...]:
    """From `"a,b"` or `["a", "b"]`."""
    parts = listed.replace(",", " ").split() if isinstance(listed, str) else listed or ()
    return tuple(dict.fromkeys(parts))


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
