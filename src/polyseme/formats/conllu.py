"""Reading CoNLL-U. Every line is kept as it came, so that the writer changes nothing but the senses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from polyseme.document import Passage, Token
from polyseme.errors import InputError
from polyseme.formats.entry import Entry
from polyseme.limits import MAX_DOCUMENT_CHARS, MAX_SENTENCE_PARTS, document_too_long, over_limit
from polyseme.storage.decoding import BOM, Source, name_of, salvage_lines, strictly

UNMARKED_SENTENCES = 50
"""How many sentences make a document where no `# newdoc` or `# newpar` says."""
MARKED_SENTENCES = 2_000
"""A marked document is cut here, so that one mark at the top of a corpus doesn't bring it all into memory."""

_COMMENT = re.compile(r"#\s*(newdoc|newpar|sent_id)\b(?:\s+id)?\s*(?:=(.*))?")
_RANGE = re.compile(r"\d{1,9}-(\d{1,9})")
_EMPTY_NODE = re.compile(r"\d+\.\d+")
_CONTENT = ("NOUN", "VERB", "ADJ", "ADV", "PROPN")
_REMEDY = "End each sentence with one blank line."


class Original(NamedTuple):
    lines: list[str]
    tokens: list[Token]
    rows: list[int]
    """For each token, its place in `lines`."""


class _Word(NamedTuple):
    row: int
    form: str
    lemma: str | None
    pos: str | None


class _Surface(NamedTuple):
    """A token as the text has it: one word, or the range of several."""

    form: str
    gap: str
    words: list[_Word]


@dataclass
class _Sentence:
    line: int
    lines: list[str] = field(default_factory=list)
    size: int = 0
    marks: dict[str, str] = field(default_factory=dict)
    surfaces: list[_Surface] = field(default_factory=list)


def entries(source: Source, encoding: str | None = None, name: str | None = None) -> Iterator[Entry]:
    return strictly(salvage(source, encoding, name))


def salvage(
    source: Source, encoding: str | None = None, name: str | None = None
) -> Iterator[Entry | InputError]:
    """A sentence with a bad line is left out of its document."""
    group: list[_Sentence] = []
    marked, size = False, 0
    for sentence in _sentences(source, encoding, name or name_of(source)):
        if isinstance(sentence, InputError):
            yield sentence
            continue
        opens = "newdoc" in sentence.marks or "newpar" in sentence.marks
        full = len(group) >= (MARKED_SENTENCES if marked else UNMARKED_SENTENCES)
        if group and sentence.surfaces and (opens or full or size + sentence.size > MAX_DOCUMENT_CHARS):
            yield _entry(group)
            group, size = [], 0
        marked = marked or opens
        group.append(sentence)
        size += sentence.size
    if group:
        yield _entry(group)


def _sentences(source: Source, encoding: str | None, name: str) -> Iterator[_Sentence | InputError]:
    """Each has the comments before it and the blank lines after it."""
    sentence = _Sentence(1)
    ended, spoiled, last, range_end = False, False, 0, 0
    for number, line in enumerate(
        salvage_lines(source, encoding, name, limit=MAX_DOCUMENT_CHARS, keep_bom=True), 1
    ):
        if isinstance(line, str) and not line.lstrip(BOM).strip():
            ended = spoiled or bool(sentence.surfaces)
        elif ended:
            if not spoiled:
                yield sentence
            # The document that a spoiled sentence opens begins with the next one.
            opened = {mark: value for mark, value in sentence.marks.items() if spoiled and mark != "sent_id"}
            sentence = _Sentence(number, marks=opened)
            ended, spoiled, last, range_end = False, False, 0, 0
        if isinstance(line, InputError):
            spoiled = True
            yield line
        elif not spoiled:
            content = line.lstrip(BOM)
            if content.startswith("#"):
                if mark := _COMMENT.fullmatch(content.strip()):
                    sentence.marks[mark[1]] = (mark[2] or "").strip()
            elif content.strip():
                try:
                    last, range_end = _add_line(sentence, content, last, range_end)
                except InputError as error:
                    spoiled = True
                    yield InputError(f"{name}, line {number}: {error}")
            sentence.lines.append(line)
            sentence.size += len(line)
            if sentence.size > MAX_DOCUMENT_CHARS and not spoiled:
                spoiled = True
                yield document_too_long(f"{name}, line {sentence.line}", _REMEDY)
            elif len(sentence.lines) > MAX_SENTENCE_PARTS and not spoiled:
                spoiled = True
                yield over_limit(
                    f"{name}, line {sentence.line}", "sentence", MAX_SENTENCE_PARTS, "lines", _REMEDY
                )
    if not spoiled and "".join(sentence.lines).lstrip(BOM).strip():
        yield sentence


def _add_line(sentence: _Sentence, line: str, last: int, range_end: int) -> tuple[int, int]:
    """Returns the ID of the last word, and that at which the last range ends."""
    fields = line.split("\t")
    if len(fields) != 10:
        raise InputError(f"CoNLL-U has 10 fields with tabs between, and this line has {len(fields)}.")
    word_id, form, lemma, pos = fields[0].strip(), fields[1].strip(), fields[2].strip(), fields[3].strip()
    if not form:
        raise InputError("the FORM is empty.")
    gap = "" if "SpaceAfter=No" in fields[9].strip().split("|") else " "
    if word_id == str(last + 1):
        row = len(sentence.lines)
        word = _Word(
            row, form, None if lemma in ("_", "") else lemma, None if pos in ("_", "") else pos.upper()
        )
        if last < range_end:
            sentence.surfaces[-1].words.append(word)
        else:
            sentence.surfaces.append(_Surface(form, gap, [word]))
        return last + 1, range_end
    if span := _RANGE.fullmatch(word_id):
        sentence.surfaces.append(_Surface(form, gap, []))
        return last, int(span[1])
    if _EMPTY_NODE.fullmatch(word_id):
        return last, range_end
    raise InputError(
        f"expected the ID {last + 1}, found {word_id[:20]!r}. "
        "Words count from 1, and a blank line ends each sentence."
    )


def _entry(group: list[_Sentence]) -> Entry:
    original = Original([], [], [])
    pieces: list[str] = []
    sentences = []
    position, gap = 0, ""
    for sentence in group:
        first = len(original.tokens)
        for surface in sentence.surfaces:
            pieces.append(gap + surface.form)
            position += len(gap)
            for word, start, end in _placed(surface, position):
                original.tokens.append(Token(start, end, word.lemma, word.pos))
                original.rows.append(len(original.lines) + word.row)
            position += len(surface.form)
            gap = surface.gap
        original.lines.extend(sentence.lines)
        if tokens := original.tokens[first:]:
            sentences.append(tuple(tokens))
    marks = group[0].marks
    name = marks.get("newdoc") or marks.get("newpar") or marks.get("sent_id") or None
    return Entry(Passage("".join(pieces), name, sentences=tuple(sentences)), group[0].line, original)


def _placed(surface: _Surface, start: int) -> Iterator[tuple[_Word, int, int]]:
    if len(surface.words) == 1 or "".join(word.form for word in surface.words) == surface.form:
        for word in surface.words:
            end = start + len(word.form if len(surface.words) > 1 else surface.form)
            yield word, start, end
            start = end
    elif surface.words:
        # The parts of `dámelo` or `du` have no offsets of their own, so the main one stands for the whole.
        main = max(surface.words, key=lambda word: (word.pos in _CONTENT, len(word.form)))
        yield main, start, start + len(surface.form)
