"""Writing senses into the MISC column of CoNLL-U."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from polyseme.display.rows import Style, without_controls
from polyseme.document import Document
from polyseme.formats.conllu import Original
from polyseme.formats.conllu_layout import lay_out
from polyseme.formats.entry import Results, encode
from polyseme.word import Word

# MWELemma and MWELen are ours only straight after ours. Elsewhere they are the corpus's own, as in STREUSLE.
_OURS = re.compile(
    r"\|(?:Synset|ILI|SenseScore|Guessed|SenseLang|Translations|TranslationScores)=[^|]*(?:\|MWELemma=[^|]*\|MWELen=[^|]*)?",
)


def write(results: Results, style: Style) -> Iterator[bytes]:
    for number, (entry, document) in enumerate(results, 1):
        original = entry.original
        if not isinstance(original, Original):
            original = lay_out(document, entry.passage.sentences, number)
        yield encode(without_controls("".join(_annotated(original, document))))


def _annotated(original: Original, document: Document) -> list[str]:
    lines = list(original.lines)
    for row, line in enumerate(lines):
        if "Synset=" in line and line.partition("\t")[0].lstrip("\ufeff").isdigit():
            lines[row] = _without_ours(line)
    starts = [token.start for token in original.tokens]
    done = set()
    for word in document.words:
        if not word.sense:
            continue
        parts: list[int] = []
        for start, end in sorted(word.spans) or ((word.start, word.end),):
            parts += range(bisect_left(starts, start), bisect_left(starts, end))
        # A line has room for one sense, and targets may overlap.
        if parts and parts[0] not in done:
            done.add(parts[0])
            row = original.rows[parts[0]]
            attributes = _attributes(word)
            if len(parts) > 1 and "MWELemma=" not in lines[row]:
                attributes += _multiword(word.lemma, parts)
            lines[row] = _with(lines[row], attributes)
    return lines


def _attributes(word: Word) -> str:
    assert word.sense
    attributes = f"Synset={word.sense.id}"
    if word.sense.ili:
        attributes += f"|ILI={word.sense.ili}"
    if word.score is not None:
        attributes += f"|SenseScore={word.score:.4f}"
    if word.guessed:
        attributes += "|Guessed=Yes"
    if word.lang:
        attributes += f"|SenseLang={word.lang}"
    if word.translations:
        attributes += f"|Translations={_value(','.join(word.translations))}"
        attributes += (
            f"|TranslationScores={','.join(f'{score:.4f}' for score in word.translation_scores or ())}"
        )
    return attributes


def _multiword(lemma: str, parts: list[int]) -> str:
    """As STREUSLE has it: `give <1> up` shows the gap, which the length includes."""
    words = lemma.replace("_", " ").split()
    if len(words) == len(parts):
        gaps = [0, *(after - before - 1 for before, after in pairwise(parts))]
        words = [f"<{gap}> {word}" if gap else word for gap, word in zip(gaps, words, strict=True)]
    return f"|MWELemma={_value(' '.join(words))}|MWELen={parts[-1] - parts[0] + 1}"


def _value(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\p")


def _with(line: str, attributes: str) -> str:
    head, _, rest = line.rpartition("\t")
    misc = rest.rstrip()
    kept = "" if misc in ("_", "") else f"{misc}|"
    return f"{head}\t{kept}{attributes}{rest[len(misc) :]}"


def _without_ours(line: str) -> str:
    head, _, rest = line.rpartition("\t")
    misc = rest.rstrip()
    return f"{head}\t{_OURS.sub('', f'|{misc}')[1:] or '_'}{rest[len(misc) :]}"
