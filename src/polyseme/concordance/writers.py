"""A concordance as keyword-in-context lines, JSON Lines, CSV, or HTML with a chart."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from rich.cells import cell_len

from polyseme.concordance.groups import Group
from polyseme.display.html import escaped
from polyseme.display.rows import printable
from polyseme.formats.entry import encode
from polyseme.formats.html import head
from polyseme.formats.jsonl import dumps
from polyseme.formats.word_rows import cell
from polyseme.word import Sense

WIDTH = 45
"""Of each side, in a terminal's cells."""
FIELDS = (
    "meaning", "synset", "score", "meaning_score", "definition", "cluster", "left", "text", "right", "lemma", "pos",
    "source", "guessed", "file", "line", "corpus",
)  # fmt: skip
_STYLE = """<style>
body { max-width: 64rem; }
table { width: 100%; border-collapse: collapse; table-layout: fixed; }
td { padding: 0.15em 0.4em; overflow-wrap: anywhere; }
.uses td { overflow: hidden; white-space: nowrap; }
.uses td:first-child { direction: rtl; }
.uses td:nth-child(2) { width: 9em; font-weight: bold; text-align: center; }
.uses td:last-child { width: 11em; opacity: 0.7; font-size: 0.8em; text-overflow: ellipsis; }
.bar { min-width: 1px; margin-block: 2px; background: #2857c4; color: transparent; height: 0.7em; }
.bar + .bar { background: #d9822b; }
h2 { margin-top: 2em; font-size: 1em; }
</style>
"""


class Concordance(NamedTuple):
    lemma: str
    groups: Sequence[Group]
    corpora: Sequence[str]
    """The names of one, or of two that are compared."""
    p_value: float | None
    spell: Callable[[Sense], str] | None = None

    def totals(self) -> list[int]:
        return [sum(group.counts()[corpus] for group in self.groups) for corpus in range(len(self.corpora))]

    def summary(self) -> str:
        counts = " and ".join(
            f"{total:,} in {name}" for total, name in zip(self.totals(), self.corpora, strict=True)
        )
        tested = (
            ""
            if self.p_value is None
            else f" The chance of such a difference in its meanings: p = {self.p_value:.4f}."
        )
        return f"Uses of {self.lemma}: {counts}.{tested}"

    def shares(self, group: Group) -> list[float]:
        return [
            100 * count / max(total, 1) for count, total in zip(group.counts(), self.totals(), strict=False)
        ]

    def counted(self, group: Group) -> str:
        return " against ".join(
            f"{n:,} ({share:.0f}%)" for n, share in zip(group.counts(), self.shares(group), strict=False)
        )

    def name(self, group: Group) -> str:
        sense = group.uses[0].word.sense
        if group.synset and sense:
            return f"{self.spell(sense) if self.spell else sense.id}  {group.title}"
        return f"{group.title}, cluster {group.cluster}" if group.cluster else group.title

    def records(self) -> Iterator[dict[str, Any]]:
        """A use that fits no listed sense has the nearest one's fields all the same, and a `cluster`."""
        for group in self.groups:
            for (corpus, file, line), left, word, right, *_ in group.uses:
                sense = word.sense
                id = sense and (self.spell(sense) if self.spell else sense.id)
                values = (
                    word.meaning, id, word.score, word.meaning_score, sense and sense.definition, group.cluster, left,
                    word.text, right, word.lemma, word.pos, word.source, word.guessed, file, line, self.corpora[corpus],
                )  # fmt: skip
                yield dict(zip(FIELDS, values, strict=True))


def as_table(found: Concordance) -> Iterator[bytes]:
    yield encode(f"{printable(found.summary())}\n")
    meaning = None
    for group in found.groups:
        if group.meaning and group.meaning != meaning:
            size = sum(len(each.uses) for each in found.groups if each.meaning == group.meaning)
            yield encode(f"\n# meaning {printable(group.meaning)}: {size:,}\n")
        gap, meaning = "" if group.meaning else "\n", group.meaning
        yield encode(f"{gap}## {found.counted(group)}  {printable(found.name(group))}\n")
        for place, left, word, right, *_ in group.uses:
            before, after = _fitted(left, from_end=True), _fitted(right, from_end=False)
            score = "    " if word.score is None else f"{word.score:.2f}"
            yield encode(
                f"{score}  {before}[{printable(word.text)}]{after}  {printable(place.file)}:{place.line}\n"
            )


def _fitted(text: str, from_end: bool) -> str:
    shown = printable(f"|{text}|")[1:-1]
    shown = shown[-WIDTH:] if from_end else shown[:WIDTH]
    while cell_len(shown) > WIDTH:
        shown = shown[1:] if from_end else shown[:-1]
    padding = " " * (WIDTH - cell_len(shown))
    return padding + shown if from_end else shown + padding


def as_jsonl(found: Concordance) -> Iterator[bytes]:
    return (dumps(record) + b"\n" for record in found.records())


def as_csv(found: Concordance) -> Iterator[bytes]:
    text = io.StringIO()
    rows = ([cell(value) for value in record.values()] for record in found.records())
    csv.writer(text, lineterminator="\n").writerows([FIELDS, *rows])
    yield encode(text.getvalue())


def as_html(found: Concordance) -> Iterator[bytes]:
    yield encode(
        f"{head('Concordance')}{_STYLE}<h1><bdi>{escaped(found.lemma)}</bdi></h1>\n<p>{escaped(found.summary())}</p>\n"
    )
    yield b'<table class="chart" aria-label="Each sense\'s share of the uses">\n'
    for number, group in enumerate(found.groups):
        bars = "".join(
            f'<div class="bar" style="width: {share:.1f}%"></div>' for share in found.shares(group)
        )
        link = f'<a href="#g{number}"><bdi>{escaped(found.name(group))}</bdi></a>'
        yield encode(f"<tr><td>{link}</td><td>{bars}{found.counted(group)}</td></tr>\n")
    yield b"</table>\n"
    for number, group in enumerate(found.groups):
        yield encode(
            f'<h2 id="g{number}"><bdi>{escaped(found.name(group))}</bdi></h2>\n<table class="uses">\n'
        )
        for place, left, word, right, *_ in group.uses:
            score = "" if word.score is None else f"{word.score:.2f} "
            cells = (left, word.text, right, f"{score}{place.file}:{place.line}")
            yield encode(f"<tr>{''.join(f'<td><bdi>{escaped(text)}</bdi></td>' for text in cells)}</tr>\n")
        yield b"</table>\n"
    yield b"</html>\n"


WRITERS = {"table": as_table, "jsonl": as_jsonl, "csv": as_csv, "html": as_html}
