"""The prose of Markdown, as markdown-it renders it: no addresses, code or front matter."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from polyseme.errors import InputError
from polyseme.formats import web_page
from polyseme.formats.entry import Entry
from polyseme.formats.prose import documents
from polyseme.limits import MAX_MARKED_UP_CHARS
from polyseme.storage.decoding import Source, joined, read_lines

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n[\w\"#-][^\n]*[:=].*?\n\1[ \t]*(?:\n|$)", re.DOTALL)
_REMEDY = "Split it into several, or read it with --input-format text."


def salvage(
    source: Source, encoding: str | None, name: str, split: str = "paragraph"
) -> Iterator[Entry | InputError]:
    lines = (
        line.rstrip("\r\n") + "\n" for line in read_lines(source, encoding, name, limit=MAX_MARKED_UP_CHARS)
    )
    text = joined(lines, MAX_MARKED_UP_CHARS, name, _REMEDY)
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    tokens = parser.parse(text)
    starts = [at for at, token in enumerate(tokens) if token.level == 0 and token.map]
    pieces = (
        ((tokens[start].map or [0])[0] + 1, parser.renderer.render(tokens[start:end], parser.options, {}))
        for start, end in zip(starts, [*starts[1:], len(tokens)], strict=False)
    )
    yield from documents(web_page.blocks(pieces, name), name, split)
