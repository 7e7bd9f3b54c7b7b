"""What an import found."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

KINDS = ("concepts", "lemmas", "definitions", "edges")


@dataclass(frozen=True)
class Tally:
    new: int = 0
    known: int = 0
    """The default lexicon has them already. Of concepts: those joined to a WordNet synset."""
    duplicate: int = 0
    dangling: int = 0
    """They name an id that is neither WordNet's nor defined in this lexicon. Of concepts: such ids."""


@dataclass(frozen=True)
class AddedLexicon:
    name: str
    title: str = ""
    url: str = ""
    licence: str = ""
    citation: str = ""
    languages: tuple[str, ...] = ()
    concepts: Tally = Tally()
    lemmas: Tally = Tally()
    definitions: Tally = Tally()
    edges: Tally = Tally()
    dangling_ids: tuple[str, ...] = ()
    """The first few."""
    ignored: Mapping[str, int] = field(default_factory=dict)
    """What else was passed over, and how often."""
    problem: str | None = None
    """Why its file can't be opened. Only the name is known then."""

    @classmethod
    def from_meta(cls, name: str, meta: Mapping[str, Any]) -> "AddedLexicon":
        return cls(
            name,
            **meta["about"],
            **{kind: Tally(**meta["tallies"][kind]) for kind in KINDS},  # type: ignore[arg-type]
            languages=tuple(meta["languages"]),
            dangling_ids=tuple(meta["dangling_ids"]),
            ignored=meta["ignored"],
        )
