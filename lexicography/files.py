"""Writes the dictionary's tables, which `polyseme.data.dictionary` reads."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from polyseme.data.dictionary import Dictionary, Entry, ModernSense, SenseRow

FIRST_TIER = ("de", "fr", "es", "it", "pt", "nl", "ru", "pl", "ja", "zh")
SECOND_TIER = (
    "ko", "tr", "uk", "vi", "hi", "hu", "cs", "da", "nb", "sv", "lt", "ar", "bg",
    "ca", "el", "eu", "fi", "gl", "hr", "id", "ms", "ro", "sk", "sl", "th",
)  # fmt: skip
LANGUAGES = FIRST_TIER + SECOND_TIER


class Editor(Dictionary):
    def save_senses(self, rows: Iterable[SenseRow]) -> None:
        for letter, run in groupby(sorted(rows), lambda row: row.word[0]):
            self.save(f"en/senses/{letter}", run)

    def save_modern(self, senses: Iterable[ModernSense]) -> None:
        self.save("en/modern", ((s.id, ", ".join(s.words), *s[2:]) for s in senses))

    def save_entries(self, lang: str, entries: Iterable[Entry]) -> None:
        self.save(
            f"{lang}/entries", ((*entry[:2], " | ".join(map(str, entry.meanings))) for entry in entries)
        )

    def save(self, name: str, rows: Iterable[Sequence[object]]) -> None:
        """A tuple in a row gives a cell for each of its items."""
        cells = (
            [part for cell in row for part in (cell if isinstance(cell, tuple) else [cell])] for row in rows
        )
        if lines := sorted("\t".join(map(str, row)) + "\n" for row in cells):
            path = self.folder / f"{name}.tsv"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("".join(lines), "utf-8", newline="\n")
