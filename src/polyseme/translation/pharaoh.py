"""Reads tokenised parallel text with word alignments in Pharaoh format, as fast_align and eflomal write them."""

import os
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from polyseme.errors import InputError
from polyseme.storage.decoding import read_lines

_LINK = re.compile(r"([0-9]{1,9})([-p?])([0-9]{1,9})")
"""Gold alignments mark a link that is only possible with `p` or `?`."""
_TOKEN = re.compile(r"\S+", re.ASCII)
"""Aligners don't split at a no-break space, and the links count their tokens."""
_BETWEEN = "|||"


class AlignedSentence(NamedTuple):
    source: list[str]
    target: list[str]
    links: list[tuple[int, int]]


def read_aligned(
    source: str | os.PathLike[str],
    target: str | os.PathLike[str] | None,
    alignments: str | os.PathLike[str],
    encoding: str | None = None,
) -> Iterator[AlignedSentence]:
    names = [os.fspath(path) for path in (source, target, alignments) if path is not None]
    for number, lines in enumerate(zip_longest(*(read_lines(name, encoding) for name in names)), 1):
        if not any(line and line.strip() for line in lines):
            continue
        if None in lines:
            raise InputError(
                f"{names[lines.index(None)]} ends after line {number - 1}, but the other files go on. "
                "Each must have one line for each pair of sentences."
            )
        *sides, links = map(_TOKEN.findall, lines)
        ours, theirs = sides if target is not None else _halves(sides[0], f"{names[0]}, line {number}")
        yield AlignedSentence(
            ours, theirs, _links(links, len(ours), len(theirs), f"{names[-1]}, line {number}")
        )


def _halves(tokens: list[str], where: str) -> list[list[str]]:
    if tokens.count(_BETWEEN) != 1:
        raise InputError(
            f"{where}: expected two sentences with ` {_BETWEEN} ` between them. "
            "If the translations are in a file of their own, name it with --target."
        )
    middle = tokens.index(_BETWEEN)
    return [tokens[:middle], tokens[middle + 1 :]]


def _links(fields: list[str], sources: int, targets: int, where: str) -> list[tuple[int, int]]:
    links = []
    for field in fields:
        if not (link := _LINK.fullmatch(field)):
            raise InputError(
                f"{where}: {field[:30]!r} is no link. Pharaoh format is `0-0 1-2`, counted from 0."
            )
        ours, theirs = int(link[1]), int(link[3])
        if ours >= sources or theirs >= targets:
            raise InputError(
                f"{where}: the link {field} points past sentences of {sources} and {targets} tokens. Links count "
                "from 0, source first, over the tokens that the aligner saw: give that very text."
            )
        if link[2] == "-":
            links.append((ours, theirs))
    return links
