"""The prose of HTML, as libxml2 parses it: no tags, scripts, styles or code."""

import re
from collections.abc import Iterable, Iterator

from lxml import etree

from polyseme.errors import InputError
from polyseme.formats.entry import Entry
from polyseme.formats.prose import Block, documents
from polyseme.limits import MAX_DOCUMENT_CHARS, MAX_LINE_CHARS, document_too_long
from polyseme.storage.decoding import Source, joined
from polyseme.storage.markup import declared_texts

OMITTED = "[…]"
"""Stands for code or a formula inside a sentence, so that the words on its two sides don't meet."""
_CHARSET = re.compile(
    rb"(?s).{0,4000}?<meta[^>]{0,200}charset\s*=\s*[\"']?(?!utf-?16)([\w.-]+)", re.IGNORECASE
)
_HIDDEN = frozenset(
    ["script", "style", "template", "noscript", "pre", "svg", "textarea", "iframe", "rt", "rp", "xmp"]
)
_CODE = frozenset(["code", "kbd", "samp", "var", "tt", "math"])
_INLINE = _CODE | {
    "a", "abbr", "b", "bdi", "bdo", "big", "br", "cite", "data", "del", "dfn", "em", "font", "i", "img", "ins", "mark",
    "nobr", "q", "rb", "rp", "rt", "ruby", "s", "script", "small", "span", "strike", "strong", "sub", "sup", "svg",
    "time", "u", "wbr",
}  # fmt: skip
_SPACES = re.compile(r"[ \t\r\n\f]+")


def salvage(
    source: Source, encoding: str | None, name: str, split: str = "paragraph"
) -> Iterator[Entry | InputError]:
    text = joined(
        declared_texts(source, encoding, name, _CHARSET), MAX_LINE_CHARS, name, "Split it into several."
    )
    yield from documents(blocks(enumerate(re.split(r"(?<=\n)", text), 1), name), name, split)


def blocks(pieces: Iterable[tuple[int, str]], name: str) -> Iterator[Block]:
    """`pieces` are the HTML in order, each with its line."""
    prose = _Prose(name)
    parser = etree.HTMLParser(target=prose, no_network=True, huge_tree=True)
    parser.feed("<html>")
    for prose.line, piece in pieces:
        parser.feed(piece)
        yield from prose.take()
    parser.close()
    yield from prose.take()


class _Prose:
    """lxml's parser target."""

    def __init__(self, name: str) -> None:
        self.line, self._name = 1, name
        self._blocks: list[Block] = []
        self._pieces: list[str] = []
        self._first_line = self._size = 0
        self._hiding = 0
        """How many elements are open since the first that is hidden."""

    def take(self) -> list[Block]:
        taken, self._blocks = self._blocks, []
        return taken

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if not self._hiding:
            if tag not in _INLINE:
                self.close()
            elif tag == "br":
                self._pieces.append("\n")
            elif tag in _CODE:
                self.data(OMITTED)
        self._hiding += bool(self._hiding or tag in _HIDDEN or tag in _CODE or "hidden" in attributes)

    def end(self, tag: str) -> None:
        if self._hiding:
            self._hiding -= 1
        elif tag not in _INLINE:
            self.close()

    def data(self, text: str) -> None:
        if not self._hiding:
            self._first_line = self._first_line or (0 if text.isspace() else self.line)
            self._pieces.append(_SPACES.sub(" ", text))
            self._size += len(self._pieces[-1])
            if self._size > MAX_DOCUMENT_CHARS:
                raise document_too_long(f"{self._name}, line {self._first_line}")

    def close(self) -> None:
        """Ends the block."""
        text = "\n".join(_SPACES.sub(" ", line).strip() for line in "".join(self._pieces).split("\n")).strip()
        if text.replace(OMITTED, "").strip():
            self._blocks.append(Block(text, self._first_line))
        self._pieces, self._first_line, self._size = [], 0, 0
