"""From a file or a stream of bytes to text, a piece at a time."""

import codecs
import gzip
import io
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO

import webencodings

from polyseme.errors import InputError, OptionError
from polyseme.limits import MAX_LINE_CHARS

Source = str | os.PathLike[str] | IO[bytes]
BOM = "\ufeff"
_CHUNK = 1 << 16


def name_of(source: Source) -> str:
    """What messages call a source."""
    return os.fspath(source) if isinstance(source, str | os.PathLike) else "standard input"


def read_bytes(source: Source, name: str | None = None) -> Iterator[bytes]:
    """A source's bytes, unpacked if its name ends in `.gz`. A stream is left open."""
    try:
        with ExitStack() as stack:
            if isinstance(source, str | os.PathLike):
                opener = gzip.open if Path(source).suffix.lower() == ".gz" else open
                stream = stack.enter_context(opener(source, "rb"))
                read = stream.read1
            else:
                # `read1` returns what a pipe holds now, where `read` would wait for a full chunk.
                read = getattr(source, "read1", source.read)
            while chunk := read(_CHUNK):
                yield chunk
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Can't read {name or name_of(source)}: {reason}.") from error


def decode(chunks: Iterable[bytes], encoding: str | None, name: str, keep_bom: bool = False) -> Iterator[str]:
    """Text in the encoding that a byte order mark names, or else `encoding`, or else UTF-8."""
    assumed = _encoding(encoding or "utf-8")
    decoder = webencodings.IncrementalDecoder(assumed, errors="strict")
    remedy = "Name its encoding with --encoding, such as --encoding windows-1252 or --encoding utf-16le."
    line, started = 1, False
    pieces = iter(chunks)
    while True:
        chunk = next(pieces, None)
        try:
            text = decoder.decode(chunk or b"", final=chunk is None)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object.count(b"\n", 0, error.start)
            raise InputError(f"{name}, line {line}: not valid {decoder.encoding.name}. {remedy}") from error
        if text and not started:
            started = True
            # UTF-16 without a mark is often valid UTF-8, and would be read as single letters.
            if text.count("\0") > max(1, len(text) // 4):
                raise InputError(
                    f"{name} is full of NUL bytes, so it is not {decoder.encoding.name}. {remedy}"
                )
            if keep_bom and decoder.encoding is not assumed:
                text = BOM + text
        if text:
            line += text.count("\n")
            yield text
        if chunk is None:
            return


def read_lines(
    source: Source,
    encoding: str | None = None,
    name: str | None = None,
    *,
    limit: int = MAX_LINE_CHARS,
    keep_bom: bool = False,
) -> Iterator[str]:
    """Each line with its ending, which is LF, CRLF or CR. One of over `limit` characters is an error."""
    name = name or name_of(source)
    unfinished: list[str] = []
    number = size = 0
    for text in _whole_endings(decode(read_bytes(source, name), encoding, name, keep_bom)):
        # `str.splitlines` would also break at form feeds and U+2028, which JSON strings may hold.
        for piece in io.StringIO(text, newline="") if "\n" in text or "\r" in text else (text,):
            size += len(piece)
            if size > limit and size - len(piece) + len(piece.rstrip("\r\n")) > limit:
                raise InputError(
                    f"{name}, line {number + 1}: the line is over the limit of {limit:,} characters. "
                    "Split it into several."
                )
            if piece[-1] not in "\r\n":
                unfinished.append(piece)
                continue
            if unfinished:
                piece = "".join([*unfinished, piece])
                unfinished.clear()
            number, size = number + 1, 0
            yield piece
    if unfinished:
        yield "".join(unfinished)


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
