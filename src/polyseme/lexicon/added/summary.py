"""What an import found."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

KINDS = ("concepts", "lemmas", "definitions", "edges")


@dataclass(frozen=True)
class Tally:
    """How an import's rows of one kind were counted.

    Attributes:
        new: The default lexicon lacks them.
        known: The default lexicon has them already. Of concepts: those joined to a WordNet synset.
        duplicate: They repeat an earlier row.
        dangling: They name an id that is neither WordNet's nor defined in this lexicon. Of concepts: such ids.
    """

    new: int = 0
    known: int = 0
    duplicate: int = 0
    dangling: int = 0


@dataclass(frozen=True)
class AddedLexicon:
    """A lexicon that the user has added.

    Attributes:
        name: What `lexicons=` calls it.
        title: As its files state it.
        url: As its files state it.
        licence: As its files state it.
        citation: As its files state it.
        languages: The codes of those that it has text in.
        concepts: How many were `new`, `known`, `duplicate` and `dangling`.
        lemmas: The same four counts.
        definitions: The same four counts.
        edges: The same four counts.
        dangling_ids: The first few ids that it uses and nothing defines.
        ignored: What else was passed over, and how often.
        problem: Why its file can't be opened. Only the name is known then.
        uses: How many labelled uses `learn` has put in it.
    """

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
    ignored: Mapping[str, int] = field(default_factory=dict)
    problem: str | None = None
    uses: int = 0


def summary_of(name: str, meta: Mapping[str, Any]) -> AddedLexicon:
    return AddedLexicon(
        name,
        **meta["about"],
        **{kind: Tally(**meta["tallies"][kind]) for kind in KINDS},  # type: ignore[arg-type]
        languages=tuple(meta["languages"]),
        dangling_ids=tuple(meta["dangling_ids"]),
        ignored=meta["ignored"],
        uses=meta.get("uses", 0),
    )
