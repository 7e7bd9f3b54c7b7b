"""A report in HTML."""

from collections.abc import Iterator

from polyseme.display.html import escaped, legend, section, styles
from polyseme.display.rows import Style
from polyseme.formats.entry import Results, encode

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>TITLE</title>
<style>
:root { color-scheme: light dark; font-family: system-ui, sans-serif; }
body { max-width: 50rem; margin: 2rem auto 8rem; padding: 0 1rem; }
</style>
"""


def head(title: str) -> str:
    return _HEAD.replace("TITLE", title)


def write(results: Results, style: Style) -> Iterator[bytes]:
    yield encode(f"{head('Word senses')}{styles()}<h1>Word senses</h1>\n{legend()}")
    signature = ""
    for number, (_, document) in enumerate(results, 1):
        signature, name = document.signature, str(number if document.id is None else document.id)
        yield encode(section(document.text, document.words, document.lang, name, style))
    yield encode(f'<p class="polyseme-note">{escaped(signature)}</p>\n</html>\n')
