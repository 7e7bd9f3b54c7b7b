"""From a file or a stream of bytes to text, a piece at a time."""

import codecs
import gzip
import io
import lzma
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, TypeVar

import webencodings

from polyseme.errors import InputError, OptionError
from polyseme.limits import MAX_LINE_CHARS, over_limit

Source = str | os.PathLike[str] | IO[bytes]
BOM = "\ufeff"
_CHUNK = 1 << 16
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open}
_REMEDY = "Name its encoding with --encoding, such as --encoding windows-1252 or --encoding utf-16le."
PDF = "a PDF file. Get its text first, for example with `pdftotext`, and give that."
WORD = "a Word or other office file. Save it as plain text or CSV, or convert it with `pandoc -t plain`."
_BINARY = {b"%PDF-": PDF, b"PK\x03\x04": WORD, b"\xd0\xcf\x11\xe0": WORD, b"{\\rtf1": WORD}
_BAD_BYTES = "\udfff"
"""Stands for bytes that don't decode. No valid text has a lone surrogate."""
_Item = TypeVar("_Item")

# `surrogateescape` would do, but for UTF-16, whose bad bytes may be below 128.
codecs.register_error("polyseme.mark", lambda error: (_BAD_BYTES, error.end))  # type: ignore[attr-defined]


def strictly(items: Iterable[_Item | InputError]) -> Iterator[_Item]:
    """Raise the first error of a `salvage` function, which yields one in place of each bad record."""
    for item in items:
        if isinstance(item, InputError):
            raise item
        yield item


def joined(texts: Iterable[str], limit: int, name: str, remedy: str) -> str:
    """For a format that its library can only read whole."""
    pieces, size = [], 0
    for text in texts:
        if (size := size + len(text)) > limit:
            raise over_limit(name, "file", limit, "characters", remedy)
        pieces.append(text)
    return "".join(pieces)


def name_of(source: Source) -> str:
    """What messages call a source."""
    return os.fspath(source) if isinstance(source, str | os.PathLike) else "standard input"


def read_bytes(source: Source, name: str | None = None) -> Iterator[bytes]:
    """A source's bytes, unpacked if its name ends in `.gz` or `.xz`. A stream is left open."""
    try:
        with ExitStack() as stack:
            if isinstance(source, str | os.PathLike):
                opener = _OPENERS.get(Path(source).suffix.lower(), open)
                stream = stack.enter_context(opener(source, "rb"))
                read = stream.read1
            else:
                # `read1` returns what a pipe holds now, where `read` would wait for a full chunk.
                read = getattr(source, "read1", source.read)
            while chunk := read(_CHUNK):
                yield chunk
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Can't read {name or name_of(source)}: {reason}.") from error


def decode(chunks: Iterable[bytes], encoding: str | None, name: str) -> Iterator[str]:
    """Text in the encoding that a byte order mark names, or else `encoding`, or else UTF-8."""
    decoder = webencodings.IncrementalDecoder(_encoding(encoding or "utf-8"), errors="strict")
    return _decoded(chunks, decoder, name)


def _decoded(chunks: Iterable[bytes], decoder: webencodings.IncrementalDecoder, name: str) -> Iterator[str]:
    line, started = 1, False
    pieces = iter(chunks)
    while True:
        chunk = next(pieces, None)
        if chunk and not started:
            _refuse_binary(chunk, name)
        try:
            text = decoder.decode(chunk or b"", final=chunk is None)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object.count(b"\n", 0, error.start)
            raise _not_valid(name, line, decoder) from error
        if text and not started:
            started = True
            # UTF-16 without a mark is often valid UTF-8, and would be read as single letters.
            if text.count("\0") > max(1, len(text) // 4):
                raise InputError(
                    f"{name} is full of NUL bytes, so it is not {decoder.encoding.name}. {_REMEDY}"
                )
        if text:
            line += text.count("\n")
            yield text
        if chunk is None:
            return


def _refuse_binary(head: bytes, name: str) -> None:
    for magic, what in _BINARY.items():
        if head.startswith(magic):
            raise InputError(f"{name} is {what}")


def _not_valid(name: str, line: int, decoder: webencodings.IncrementalDecoder) -> InputError:
    return InputError(f"{name}, line {line}: not valid {decoder.encoding.name}. {_REMEDY}")


def read_lines(
    source: Source, encoding: str | None = None, name: str | None = None, *, limit: int = MAX_LINE_CHARS
) -> Iterator[str]:
    """Each line with its ending, which is LF, CRLF or CR. One of over `limit` characters is an error."""
    return strictly(salvage_lines(source, encoding, name, limit=limit))


def salvage_lines(
    source: Source,
    encoding: str | None = None,
    name: str | None = None,
    *,
    limit: int = MAX_LINE_CHARS,
    keep_bom: bool = False,
) -> Iterator[str | InputError]:
    """Each line, or an error in its place. A bad line's error comes before the rest of it is read."""
    name = name or name_of(source)
    assumed = _encoding(encoding or "utf-8")
    decoder = webencodings.IncrementalDecoder(assumed, errors="polyseme.mark")
    unfinished: list[str] = []
    number, size, bad = 1, 0, False
    try:
        for text in _whole_endings(_decoded(read_bytes(source, name), decoder, name)):
            if keep_bom and decoder.encoding is not assumed:
                text, keep_bom = BOM + text, False
            sound = len(text) <= limit and _BAD_BYTES not in text
            # `str.splitlines` would also break at form feeds and U+2028, which JSON strings may hold.
            for piece in io.StringIO(text, newline="") if "\n" in text or "\r" in text else (text,):
                if sound and not size and piece[-1] in "\r\n":  # Nearly every line, so it is kept quick.
                    number += 1
                    yield piece
                    continue
                size += len(piece)
                too_long = size > limit and size - len(piece) + len(piece.rstrip("\r\n")) > limit
                if not bad and (too_long or _BAD_BYTES in piece):
                    bad = True
                    yield _too_long(name, number, limit) if too_long else _not_valid(name, number, decoder)
                if not bad:
                    unfinished.append(piece)
                if piece[-1] in "\r\n":
                    if not bad:
                        yield "".join(unfinished)
                    unfinished.clear()
                    number, size, bad = number + 1, 0, False
    except InputError as error:
        # Damage stays, so what came before it is all there is. Any other failure to read may pass.
        if number == 1 or not isinstance(error.__cause__, EOFError | zlib.error | gzip.BadGzipFile):
            raise
        yield InputError(
            f"{name}, line {number}: Can't read from here on: {error.__cause__}. Get an undamaged copy."
        )
        return
    if unfinished and not bad:
        yield "".join(unfinished)


def _too_long(name: str, line: int, limit: int) -> InputError:
    return over_limit(f"{name}, line {line}", "line", limit, "characters")


def _whole_endings(texts: Iterable[str]) -> Iterator[str]:
    """The same text, in pieces that never part a CR from its LF."""
    held = ""
    for text in texts:
        text = held + text
        text, held = (text[:-1], "\r") if text[-1] == "\r" else (text, "")
        if text:
            yield text
    if held:
        yield held


def _encoding(label: str) -> webencodings.Encoding:
    """A new object for a web or Python label, so that the decoder's own choice shows that it met a mark."""
    try:
        known = webencodings.lookup(label)
        if known is None:
            "a".encode(label)  # refuses codecs that aren't for text, such as `hex`
        return webencodings.Encoding(label, known.codec_info if known else codecs.lookup(label))
    except (LookupError, ValueError) as error:
        raise OptionError(
            f"There is no encoding {label!r}. --encoding takes a name such as utf-16le or windows-1252."
        ) from error
