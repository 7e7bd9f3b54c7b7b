"""Annotated text as HTML with no script and no outside asset."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from html import escape
from importlib.resources import files

from polyseme.display.rows import GUESSED, Style, rows
from polyseme.word import Word

CONFIDENCE = {"sure": 0.8, "likely": 0.5, "unsure": 0.0}
"""The least score of each kind of underline."""

# A report may be printed to a terminal, which would obey these.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_DIRECTIONAL = re.compile("[\u202a-\u202e\u2066-\u2069]")


def fragment(text: str, words: Sequence[Word], lang: str | None, name: str) -> str:
    """For a notebook's cell."""
    whole = styles() + section(text, words, lang, name, Style()) + legend()
    return whole.encode("utf-8", "backslashreplace").decode()


@cache
def styles() -> str:
    sheets = (files("polyseme.display") / name for name in ("annotated.css", "report.css"))
    return f"<style>\n{''.join(sheet.read_text('utf-8') for sheet in sheets)}</style>\n"


def escaped(text: str) -> str:
    text = _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], escape(text).replace("\r\n", "\n"))
    return _DIRECTIONAL.sub(lambda mark: f"&#{ord(mark[0])};", text)


def legend() -> str:
    keys = ", ".join(
        f'<span class="polyseme-{kind}">{f"from {least}" if least else "lower"}</span>'
        for kind, least in CONFIDENCE.items()
    )
    return f'<p class="polyseme-note">Scores: {keys}. Select a word to see its sense.</p>\n'


def section(text: str, words: Sequence[Word], lang: str | None, name: str, style: Style) -> str:
    header, *body = rows(text, words, style)
    cells = [f"<tr>{''.join(f'<th>{cell}</th>' for cell in header)}</tr>"]
    cells += [f"<tr>{''.join(f'<td><bdi>{escaped(cell)}</bdi></td>' for cell in row)}</tr>" for row in body]
    tagged = sum(1 for word in words if word.sense)
    facts = filter(None, (name, lang, f"{tagged} of {len(words)} words have a sense"))
    # The two classes keep a notebook from reading text between dollar signs as mathematics.
    return (
        '<section class="polyseme tex2jax_ignore mathjax_ignore">\n'
        f'<p class="polyseme-text" dir="auto" lang="{escaped(lang or "")}">'
        f"{''.join(_underlined(text, words, style))}</p>\n"
        f"<details><summary>{' · '.join(f'<bdi>{escaped(fact)}</bdi>' for fact in facts)}</summary>\n"
        f"<table>{''.join(cells)}</table></details>\n</section>\n"
    )


def _underlined(text: str, words: Sequence[Word], style: Style) -> Iterator[str]:
    tagged = (word for word in words if word.sense)
    parts = [(*span, word) for word in tagged for span in word.spans or [(word.start, word.end)]]
    position = 0
    for start, end, word in sorted(parts, key=lambda part: (part[0], -part[1])):
        # Targets may overlap. The first is underlined, and the table has them all.
        if start >= position:
            kind = next((kind for kind, least in CONFIDENCE.items() if (word.score or 0) >= least), "unsure")
            lang = f' lang="{escaped(word.lang)}"' if word.lang else ""
            yield escaped(text[position:start])
            yield f'<span class="polyseme-{kind}" tabindex="0"{lang} title="{escaped(_summary(word, style))}">'
            yield f"{escaped(text[start:end])}</span>"
            # Tapping the pop-up takes the focus from its word, which closes it.
            yield f'<span class="polyseme-sense" tabindex="-1" data-sense="{escaped(_summary(word, style))}"></span>'
            position = end
    yield escaped(text[position:])


def _summary(word: Word, style: Style) -> str:
    assert word.sense
    sense_id = style.spell(word.sense) if style.spell else word.sense.id
    lines = [
        f"{word.lemma} · {word.pos} · {sense_id} · {word.score or 0:.2f}",
        GUESSED * word.guessed + word.sense.definition,
    ]
    return "\n".join(filter(None, [*lines, ", ".join(word.translations or ())]))
