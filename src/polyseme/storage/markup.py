"""XML as a stream of events, with no entities and in bounded memory. Every error has a line."""

import re
from collections.abc import Iterator
from itertools import chain
from xml.parsers import expat

from polyseme.errors import InputError
from polyseme.limits import MAX_XML_DEPTH, MAX_XML_MARKUP_CHARS
from polyseme.storage.decoding import Source, decode, read_bytes

# A declaration that can be read as ASCII is wrong if it says UTF-16.
_DECLARED = re.compile(rb"<\?xml[^>]*\sencoding\s*=\s*[\"'](?!utf-?16)([\w.-]+)", re.IGNORECASE)


def declared_texts(
    source: Source, encoding: str | None, name: str, declaration: re.Pattern[bytes] = _DECLARED
) -> Iterator[str]:
    """Pieces of a document's text. `encoding` overrules the one that it declares."""
    chunks = read_bytes(source, name)
    head = next(chunks, b"")
    if encoding is None and (declared := declaration.match(head)):
        encoding = declared[1].decode()
    return decode(chain([head], chunks), encoding, name)


class XmlReader:
    """A subclass handles `start`, `end` and `characters`. Tags come without their namespaces."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._parser = parser = expat.ParserCreate("utf-8", " ")
        parser.buffer_text = True
        parser.StartElementHandler = self._enter
        parser.EndElementHandler = self._leave
        parser.CharacterDataHandler = self.characters
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._entity
        self._unparsed = self.depth = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        raise NotImplementedError

    def end(self, tag: str) -> None:
        raise NotImplementedError

    def characters(self, text: str) -> None:
        raise NotImplementedError

    def parse(self, text: str, final: bool = False) -> None:
        before = self._parser.CurrentByteIndex
        try:
            self._parser.Parse(text, final)
        except expat.ExpatError as error:
            raise InputError(
                f"{self._name}, line {error.lineno}: malformed XML at column {error.offset + 1} "
                f"({expat.ErrorString(error.code)})."
            ) from error
        self._unparsed = self._unparsed + len(text) if self._parser.CurrentByteIndex == before else 0
        if self._unparsed > MAX_XML_MARKUP_CHARS:
            raise self._error(f"a tag or comment is over the limit of {MAX_XML_MARKUP_CHARS:,} characters.")

    def _where(self) -> str:
        return f"{self._name}, line {self._parser.CurrentLineNumber}"

    def _error(self, message: str) -> InputError:
        return InputError(f"{self._where()}: {message}")

    def _entity(self, name: str, *_: object) -> None:
        raise self._error(f"XML entities such as {name!r} are not accepted. Write the characters themselves.")

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > MAX_XML_DEPTH:
            raise self._error(f"elements are nested over the limit of {MAX_XML_DEPTH} deep.")
        self.start(tag.rpartition(" ")[2], attributes)

    def _leave(self, tag: str) -> None:
        self.depth -= 1
        self.end(tag.rpartition(" ")[2])
