"""Words as the rows of a table, and text that is safe to print."""

import unicodedata
from collections.abc import Callable, Iterable
from typing import NamedTuple

from polyseme.word import Sense, Word

_HEADER = ("word", "lemma", "pos", "sense", "score", "definition")
_DIRECTIONAL = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


class Style(NamedTuple):
    spell: Callable[[Sense], str] | None = None
    """How to write a sense's id. None writes the synset's own."""
    top: int = 0
    """How many candidates to show for each word."""


def printable(text: str) -> str:
    """On one line, and with escapes for the characters that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in ("Cc", "Cs") or char in _DIRECTIONAL else char
        for char in " ".join(text.split())
    )


def rows(whole: str, words: Iterable[Word], style: Style) -> list[tuple[str, ...]]:
    """The header, then a row for each word and for each of its other candidates."""
    spell, top = style
    rows: list[tuple[str, ...]] = [_HEADER]
    for text, _, _, lemma, pos, sense, score, source, candidates, spans, _, translations in words:
        if spans:
            text = " … ".join(whole[start:end] for start, end in spans)
        if sense:
            note = f"[{', '.join(translations)}] {sense.definition}" if translations else sense.definition
            shown = "" if score is None else f"{score:.2f}"
            rows.append((text, lemma, pos or "", spell(sense) if spell else sense.id, shown, note))
        else:
            rows.append((text, lemma, pos or "", "-", "", f"({source})"))
        if top:
            rows.extend(
                ("", lemma, pos, spell(other) if spell else other.id, f"{score:.2f}", other.definition)
                for other, score, lemma, pos, _ in candidates[:top]
                if other != sense
            )
    return rows
