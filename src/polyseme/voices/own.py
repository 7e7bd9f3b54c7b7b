"""A researcher's own voice: any function from a text and its words to their candidates' scores."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from pkgutil import resolve_name

import numpy as np

from polyseme.errors import OptionError
from polyseme.lexicon.store import UPOS, Lexicon
from polyseme.text.batch import Batch
from polyseme.word import Candidate, Word

Scorer = Callable[[str, Sequence[Word]], Iterable[Sequence[float]]]


def resolved(voice: Scorer | str) -> Scorer:
    """A name such as `module:object` is imported, from the working folder too, as by `python -m`."""
    if isinstance(voice, str):
        sys.path.append(folder := os.getcwd())  # noqa: PTH109
        try:
            voice = resolve_name(voice)
        except (ImportError, AttributeError, ValueError) as error:
            raise OptionError(
                f"Can't load the voice {voice!r} ({error}). Name it as module:object."
            ) from error
        finally:
            sys.path.remove(folder)
    if not callable(voice):
        raise OptionError(f"A voice is a function of a text and its words, not {type(voice).__name__}.")
    return voice


def name_of(voice: Scorer) -> str:
    named = voice if hasattr(voice, "__qualname__") else type(voice)
    return f"{named.__module__}.{named.__qualname__}"


class OwnVoice:
    def __init__(self, lexicon: Lexicon, scorer: Scorer) -> None:
        self._lexicon, self._scorer = lexicon, scorer

    def __call__(self, batch: Batch) -> np.ndarray:
        scores = np.zeros(len(batch.synset))
        for analysis, (first, end) in zip(
            batch.analyses, pairwise(batch.document_words.tolist()), strict=True
        ):
            text, numbers = (
                analysis.passage.text,
                [word for word in range(first, end) if batch.has_sense[word]],
            )
            words = [self._word(batch, text, number) for number in numbers]
            rows = list(self._scorer(text, words)) if words else []
            if [len(row) for row in rows] != [len(word.candidates) for word in words]:
                raise OptionError(
                    f"{name_of(self._scorer)} must give each word one score for each of its candidates."
                )
            for number, row in zip(numbers, rows, strict=True):
                scores[batch.candidates(number)] = row
        if not (np.isfinite(scores) & (scores >= 0)).all():
            raise OptionError(
                f"{name_of(self._scorer)} gave a score that is negative or not finite. Give 0 or more."
            )
        return scores

    def _word(self, batch: Batch, text: str, number: int) -> Word:
        lexicon, own, mention = self._lexicon, batch.candidates(number), batch.slots[number].mention
        rows = zip(batch.synset[own].tolist(), batch.entry[own].tolist(), batch.lemmas(number), strict=True)
        candidates = tuple(
            Candidate(
                lexicon.sense(synset, entry),
                1 / int(own.stop - own.start),
                lemma,
                UPOS[lexicon.synset_pos[synset]],
            )
            for synset, entry, lemma in rows
        )
        start, end = mention[:2]
        return Word(
            text[start:end],
            start,
            end,
            mention.lemma,
            mention.pos,
            None,
            None,
            "",
            candidates,
            mention.spans,
            lang=batch.lang,
        )
