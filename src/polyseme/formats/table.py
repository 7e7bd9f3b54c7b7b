"""A table for people to read: a heading for each document, then a row for each word."""

from collections.abc import Iterator

from rich.cells import cell_len

from polyseme.display.rows import Style, printable, rows
from polyseme.formats.entry import Results, encode

_WIDEST = 40
"""A longer cell pushes its own row out of line, rather than widening every row."""


def write(results: Results, style: Style) -> Iterator[bytes]:
    for number, (_, document) in enumerate(results, 1):
        name = number if document.id is None else document.id
        heading = printable(f"# {name} ({document.lang})" if document.lang else f"# {name}")
        gap = "\n" if number > 1 else ""
        yield encode(
            f"{gap}{heading}\n{_laid_out(rows(document.text, document.words, style)) if document.words else ''}"
        )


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
