"""Parts a passage of no given language into one passage for each language that its sentences are in."""

from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from polyseme.document import Passage
from polyseme.errors import InputError
from polyseme.text.identify import Identifier
from polyseme.text.splitting import sentence_ends

UNDETERMINED = "und"
"""As `Passage.around`: nothing around it tells, and doubt is to leave it untagged and raise no error."""
_FIRST_SENTENCES = 20
_LEAST_ODDS = 1.0
"""For going back to the text's own language."""


class Part(NamedTuple):
    lang: str | None
    passage: Passage
    """The whole text, with the other languages' sentences blanked, so that offsets hold."""
    targets: list[int]
    """The places of its targets among the whole passage's."""


def by_language(identifier: Identifier, passage: Passage) -> list[Part]:
    """The language that has most of the text comes first."""
    text = passage.text
    main = (
        passage.around if passage.around not in (None, UNDETERMINED) else _own_language(identifier, passage)
    )
    whole = [Part(main, passage, list(range(len(passage.targets or ()))))]
    if not main or len(starts := _sentence_starts(passage, main)) < 2:
        return whole
    spans, languages, current = list(pairwise([*starts, len(text)])), [], main
    for start, end in spans:
        piece = text[start:end]
        if current != main and main not in (
            identifier.sure(piece),
            identifier.amid(piece, current, _LEAST_ODDS),
        ):
            current = identifier.amid(piece, current)
        else:
            current = identifier.amid(piece, main)
        languages.append(current)
    sizes: Counter[str] = Counter()
    for (start, end), lang in zip(spans, languages, strict=True):
        sizes[lang] += end - start
    if len(sizes) == 1:
        return [whole[0]._replace(lang=current)]

    def language_at(offset: int) -> str:
        return languages[max(bisect_right(starts, offset) - 1, 0)]

    def part(lang: str) -> Part:
        pieces = (
            text[a:b] if own == lang else "\n" * (b - a) for (a, b), own in zip(spans, languages, strict=True)
        )
        places = [at for at, target in enumerate(passage.targets or ()) if language_at(target.start) == lang]
        targets = passage.targets and tuple(passage.targets[at] for at in places)
        tokens = passage.sentences and tuple(
            s for s in passage.sentences if s and language_at(s[0].start) == lang
        )
        return Part(lang, replace(passage, text="".join(pieces), targets=targets, sentences=tokens), places)

    return [part(lang) for lang, _ in sizes.most_common()]


def _own_language(identifier: Identifier, passage: Passage) -> str | None:
    """A text in two languages is in doubt as a whole, but its sentences aren't."""
    try:
        return identifier.language(passage.text)
    except InputError:
        text = passage.text
        for start, end in list(pairwise([*_sentence_starts(passage, "en"), len(text)]))[:_FIRST_SENTENCES]:
            if not identifier.is_too_short(text[start:end]) and (lang := identifier.sure(text[start:end])):
                return lang
        if passage.around == UNDETERMINED:
            return None
        raise


def _sentence_starts(passage: Passage, lang: str) -> list[int]:
    if passage.sentences is None:
        return sorted({0, *sentence_ends(passage.text, lang)} - {len(passage.text)})
    return sorted({0, *[sentence[0].start for sentence in passage.sentences if sentence][1:]})
