"""Annotated text as HTML with no script and no outside asset: a report, or a cell of a notebook."""

import re
from collections.abc import Iterator
from functools import cache
from html import escape
from importlib.resources import files

from polyseme.document import Document, Word
from polyseme.formats import table
from polyseme.formats.entry import Results, Style, encode

CONFIDENCE = {"sure": 0.8, "likely": 0.5, "unsure": 0.0}
"""The least score of each kind of underline."""

# A report may be printed to a terminal, which would obey these.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_DIRECTIONAL = re.compile("[\u202a-\u202e\u2066-\u2069]")

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Word senses</title>
<style>
:root { color-scheme: light dark; font-family: system-ui, sans-serif; }
body { max-width: 50rem; margin: 2rem auto 8rem; padding: 0 1rem; }
</style>
"""


def write(results: Results, style: Style) -> Iterator[bytes]:
    yield encode(f"{_HEAD}{_styles()}<h1>Word senses</h1>\n{_legend()}")
    signature = ""
    for number, (_, document) in enumerate(results, 1):
        signature = document.signature
        yield encode(_section(document, style, f"{number if document.id is None else document.id}"))
    yield encode(f'<p class="polyseme-note">{_shown(signature)}</p>\n</html>\n')


def fragment(document: Document) -> str:
    name = "" if document.id is None else str(document.id)
    return encode(_styles() + _section(document, Style(), name) + _legend()).decode()


@cache
def _styles() -> str:
    sheets = (files("polyseme.formats") / name for name in ("annotated.css", "report.css"))
    return f"<style>\n{''.join(sheet.read_text('utf-8') for sheet in sheets)}</style>\n"


def _shown(text: str) -> str:
    text = _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], escape(text).replace("\r\n", "\n"))
    return _DIRECTIONAL.sub(lambda mark: f"&#{ord(mark[0])};", text)


def _legend() -> str:
    keys = ", ".join(
        f'<span class="polyseme-{kind}">{f"from {least}" if least else "lower"}</span>'
        for kind, least in CONFIDENCE.items()
    )
    return f'<p class="polyseme-note">Scores: {keys}. Select a word to see its sense.</p>\n'


def _section(document: Document, style: Style, name: str) -> str:
    header, *rows = table.rows(document, style)
    cells = [f"<tr>{''.join(f'<th>{cell}</th>' for cell in header)}</tr>"]
    cells += [f"<tr>{''.join(f'<td><bdi>{_shown(cell)}</bdi></td>' for cell in row)}</tr>" for row in rows]
    tagged = sum(1 for word in document.words if word.sense)
    facts = filter(None, (name, document.lang, f"{tagged} of {len(document.words)} words have a sense"))
    # The two classes keep a notebook from reading text between dollar signs as mathematics.
    return (
        '<section class="polyseme tex2jax_ignore mathjax_ignore">\n'
        f'<p class="polyseme-text" dir="auto" lang="{_shown(document.lang or "")}">'
        f"{''.join(_underlined(document, style))}</p>\n"
        f"<details><summary>{' · '.join(f'<bdi>{_shown(fact)}</bdi>' for fact in facts)}</summary>\n"
        f"<table>{''.join(cells)}</table></details>\n</section>\n"
    )


def _underlined(document: Document, style: Style) -> Iterator[str]:
    tagged = (word for word in document.words if word.sense)
    parts = [(*span, word) for word in tagged for span in word.spans or [(word.start, word.end)]]
    position = 0
    for start, end, word in sorted(parts, key=lambda part: (part[0], -part[1])):
        # Targets may overlap. The first is underlined, and the table has them all.
        if start >= position:
            kind = next((kind for kind, least in CONFIDENCE.items() if (word.score or 0) >= least), "unsure")
            yield _shown(document.text[position:start])
            yield f'<span class="polyseme-{kind}" tabindex="0" title="{_shown(_summary(word, style))}">'
            yield f"{_shown(document.text[start:end])}</span>"
            position = end
    yield _shown(document.text[position:])


def _summary(word: Word, style: Style) -> str:
    assert word.sense
    sense_id = style.spell(word.sense) if style.spell else word.sense.id
    lines = [f"{word.lemma} · {word.pos} · {sense_id} · {word.score or 0:.2f}", word.sense.definition]
    return "\n".join(filter(None, [*lines, ", ".join(word.translations or ())]))
