"""A table for people to read: a heading for each document, then a row for each word."""

import unicodedata
from collections.abc import Iterator

from rich.cells import cell_len

from polyseme.document import Document
from polyseme.formats.entry import Results, Style, encode

_HEADER = ("word", "lemma", "pos", "sense", "score", "definition")
_WIDEST = 40
"""A longer cell pushes its own row out of line, rather than widening every row."""
_DIRECTIONAL = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def printable(text: str) -> str:
    """On one line, and with escapes for the characters that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in ("Cc", "Cs") or char in _DIRECTIONAL else char
        for char in " ".join(text.split())
    )


def write(results: Results, style: Style) -> Iterator[bytes]:
    for number, (_, document) in enumerate(results, 1):
        name = number if document.id is None else document.id
        heading = printable(f"# {name} ({document.lang})" if document.lang else f"# {name}")
        gap = "\n" if number > 1 else ""
        yield encode(f"{gap}{heading}\n{_laid_out(rows(document, style)) if document.words else ''}")


def rows(document: Document, style: Style) -> list[tuple[str, ...]]:
    """The header, then a row for each word and for each of its other candidates."""
    spell, top = style
    rows: list[tuple[str, ...]] = [_HEADER]
    for text, _, _, lemma, pos, sense, score, source, candidates, spans, _, translations in document.words:
        if spans:
            text = " … ".join(document.text[start:end] for start, end in spans)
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


def _laid_out(rows: list[tuple[str, ...]]) -> str:
    *columns, notes = zip(*rows, strict=True)
    cells = zip(*map(_padded, columns), map(printable, notes), strict=True)
    return "\n".join(map("  ".join, cells)) + "\n"


def _padded(column: tuple[str, ...]) -> list[str]:
    whole = "".join(column)
    if whole.isascii() and whole.isprintable():
        width = min(max(map(len, column)), _WIDEST)
        return [cell.ljust(width) for cell in column]
    shown = {cell: printable(cell) for cell in set(column)}
    widths = {cell: len(text) if text.isascii() else cell_len(text) for cell, text in shown.items()}
    width = min(max(widths.values()), _WIDEST)
    padded = {cell: text + " " * (width - widths[cell]) for cell, text in shown.items()}
    return [padded[cell] for cell in column]
