"""Words as the rows of a table, and text that is safe to print."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import NamedTuple

from polyseme.word import Sense, Word

GUESSED = "(guessed) "
_HEADER = ("word", "lemma", "pos", "sense", "score", "definition")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_DIRECTIONAL = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


class Style(NamedTuple):
    spell: Callable[[Sense], str] | None = None
    """How to write a sense's id. None writes the synset's own."""
    top: int = 0
    """How many candidates to show for each word."""
    sentences: bool = False
    """Whether a word's row has its sentence."""


def printable(text: str) -> str:
    """On one line, and with escapes for the characters that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in ("Cc", "Cs") or char in _DIRECTIONAL else char
        for char in " ".join(text.split())
    )


def without_controls(text: str) -> str:
    """With escapes for control characters, but for tabs and the ends of lines."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


def rows(whole: str, words: Iterable[Word], style: Style) -> list[tuple[str, ...]]:
    """The header, then a row for each word and for each of its other candidates."""
    spell, top, _ = style
    rows: list[tuple[str, ...]] = [_HEADER]
    for word in words:
        text = " … ".join(whole[start:end] for start, end in word.spans) or word.text
        language = f"({word.lang}) " if word.lang else ""
        if sense := word.sense:
            translations = f"[{', '.join(word.translations)}] " if word.translations else ""
            note = f"{language}{GUESSED * word.guessed}{translations}{sense.definition}"
            shown = "" if word.score is None else f"{word.score:.2f}"
            rows.append((text, word.lemma, word.pos or "", spell(sense) if spell else sense.id, shown, note))
        else:
            rows.append((text, word.lemma, word.pos or "", "-", "", f"{language}({word.source})"))
        if top:
            rows.extend(
                (
                    "",
                    lemma,
                    pos,
                    spell(other) if spell else other.id,
                    f"{score:.2f}",
                    GUESSED * guessed + other.definition,
                )
                for other, score, lemma, pos, guessed, _ in word.candidates[:top]
                if other != sense
            )
    return rows
