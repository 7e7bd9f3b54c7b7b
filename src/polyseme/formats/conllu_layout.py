"""CoNLL-U lines for a document that came in another format. HEAD and DEPREL stay empty."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby

import regex

from polyseme.document import Document, Token
from polyseme.formats.conllu import Original
from polyseme.text.splitting import sentence_ends
from polyseme.word import Span

_RUN = regex.compile(r"[^\s\x1c-\x1f]+")
_WORD_OR_SIGN = regex.compile(r"\w+|(?![\s\x1c-\x1f])\X")


def lay_out(document: Document, sentences: Sequence[Sequence[Token]] | None, number: int) -> Original:
    """The caller's own `sentences` are kept. Otherwise the words are tokens, and so is what lies between."""
    text = document.text
    name = _flat(str(number if document.id is None else document.id))
    lines, tokens, rows = original = Original([], [], [])
    for count, sentence in enumerate(filter(None, sentences or _sentences(document)), 1):
        if count == 1:
            lines.append(f"# newdoc id = {name}\n")
            if document.lang:
                lines.append(f"# lang = {document.lang}\n")
            lines.append(f"# signature = {document.signature}\n")
        lines.append(f"# sent_id = {name.replace(' ', '_')}-{count}\n")
        lines.append(f"# text = {_flat(text[sentence[0].start : sentence[-1].end])}\n")
        tokens += sentence
        for place, (start, end, lemma, pos) in enumerate(sentence, 1):
            misc = "SpaceAfter=No" if text[end : end + 1].strip() else "_"
            rows.append(len(lines))
            lines.append(
                f"{place}\t{_flat(text[start:end])}\t{_flat(lemma or '') or '_'}\t{pos or '_'}"
                f"\t_\t_\t_\t_\t_\t{misc}\n"
            )
        lines.append("\n")
    return original


def _flat(text: str) -> str:
    return text if text.isalnum() else " ".join(text.split())


def _sentences(document: Document) -> Iterator[list[Token]]:
    ends = list(sentence_ends(document.text, document.lang or "en"))
    for _, sentence in groupby(_tokens(document), lambda token: bisect_right(ends, token.start)):
        yield list(sentence)


def _tokens(document: Document) -> Iterator[Token]:
    text = document.text
    spans: dict[Span, Token | None] = {}
    for word in document.words:
        if word.spans:
            spans.update(dict.fromkeys(word.spans))
        else:
            spans[word.start, word.end] = Token(word.start, word.end, word.lemma, word.pos)
    position = 0
    for start, end in [*sorted(spans), (len(text), len(text))]:
        if start > position and text[position:start] != " ":
            yield from (Token(*found.span()) for found in _WORD_OR_SIGN.finditer(text, position, start))
        whole = spans.get((start, end))
        if whole and start >= position and text[start:end].split() == [text[start:end]]:
            yield whole
        else:
            # A multiword's lemma goes in MISC, and its words get a line each.
            yield from (Token(*found.span()) for found in _RUN.finditer(text, max(start, position), end))
        position = max(position, end)
