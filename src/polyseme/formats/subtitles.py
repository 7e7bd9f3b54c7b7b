"""The spoken text of SRT and WebVTT, as webvtt-py reads them."""

import io
from collections.abc import Iterable, Iterator
from html import unescape

import webvtt
from webvtt.errors import MalformedCaptionError, MalformedFileError

from polyseme.errors import InputError
from polyseme.formats.entry import Entry
from polyseme.formats.prose import Block, documents
from polyseme.limits import MAX_MARKED_UP_CHARS
from polyseme.storage.decoding import Source, joined, read_lines
from polyseme.text.splitting import MARKUP

MOST_CUES = 8
"""In one document."""


def salvage(
    source: Source, encoding: str | None, name: str, split: str = "paragraph"
) -> Iterator[Entry | InputError]:
    lines = (line.strip() + "\n" for line in read_lines(source, encoding, name, limit=MAX_MARKED_UP_CHARS))
    text = joined(lines, MAX_MARKED_UP_CHARS, name, "Split it into several.")
    if not text.strip():
        return
    kind = "vtt" if text.lstrip().startswith("WEBVTT") else "srt"
    try:
        captions = webvtt.from_buffer(io.StringIO(text.lstrip()), format=kind).captions
    except (MalformedCaptionError, MalformedFileError, ValueError) as error:
        raise InputError(
            f"{name} is neither SRT nor WebVTT ({error}). The first begins with a number and a line of times, and "
            "the second with WEBVTT."
        ) from error
    timings = (number for number, line in enumerate(text.split("\n"), 1) if "-->" in line)
    cues = (
        Block(spoken, next(timings, 1), {"start_time": caption.start, "end_time": caption.end})
        for caption in captions
        for spoken in [
            unescape(MARKUP.sub(lambda found: found[0] * (found[0][0] == "&"), caption.text)).strip()
        ]
    )
    yield from documents(_sentences(cue for cue in cues if cue.text), name, split)


def _sentences(cues: Iterable[Block]) -> Iterator[Block]:
    """A cue that begins in lower case continues the one before it."""
    held, count = None, 0
    for cue in cues:
        if held and count < MOST_CUES and cue.text[0].islower() and held.text[-1] not in ".?!":
            times = {**cue.extra, "start_time": held.extra["start_time"]}
            held, count = Block(f"{held.text}\n{cue.text}", held.line, times), count + 1
            continue
        if held:
            yield held
        held, count = cue, 1
    if held:
        yield held
