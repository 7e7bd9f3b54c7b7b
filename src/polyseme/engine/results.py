"""Turns a batch's decisions back into words."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy

import numpy as np

from polyseme.document import Target
from polyseme.fusion.backoff import BY_FREQUENCY, BY_TYPE, EVIDENCE, NO_EVIDENCE, Decision
from polyseme.lexicon.store import UPOS, Lexicon
from polyseme.options import within
from polyseme.text.analysis import Analysis, Slot
from polyseme.text.batch import Batch
from polyseme.text.mention import FUNCTION_WORD, NAME, NUMBER, PINNED, UNKNOWN_WORD
from polyseme.text.spans import SpanIndex
from polyseme.word import Candidate, Word

BELOW_MIN_SCORE = "below min-score"
_BASES = {BY_TYPE: "type back-off", BY_FREQUENCY: "frequency back-off", NO_EVIDENCE: "no evidence"}
_POS_OF_REASON = {NAME: "PROPN", NUMBER: "NUM"}

Translated = tuple[tuple[str, ...], tuple[float, ...]]
"""A word's translations, and their scores."""
Chosen = tuple[Slot, int, Target | None]
"""A word of the result, its number in the batch or -1 if it has no sense, and the target that asked for it."""
_Ranking = Callable[[int], tuple[int, list[Candidate], float]]


class Results:
    def __init__(self, lexicon: Lexicon, method: str, top: int | None, min_score: float) -> None:
        self._lexicon, self._sense = lexicon, lexicon.sense
        self._pos = lexicon.synset_pos.data
        self._sources = _BASES | {EVIDENCE: method}
        self._top = top
        self._min_score = min_score

    def with_top(self, top: int | None) -> "Results":
        other = copy(self)
        other._top = top if top is None else within("Top", top, 0, 2**31, whole=True)
        return other

    def words(
        self, batch: Batch, decision: Decision | None, translations: Sequence[Translated] | None = None
    ) -> Iterator[list[Word]]:
        """Each document's. `decision` is None where no word has candidates. `translations` go by the batch's words."""
        ranking = self._ranking(batch, decision, self._top) if decision else None
        untranslated = (None, None) if translations is None else ((), ())
        for analysis, chosen in zip(batch.analyses, chosen_words(batch), strict=True):
            yield [
                self._word(
                    analysis,
                    slot,
                    target,
                    ranking(number),
                    self._top != 0,
                    translations[number] if translations else untranslated,
                )
                if ranking and number >= 0
                else _without_sense(analysis, slot, target, untranslated)
                for slot, number, target in chosen
            ]

    def ranked_words(self, batch: Batch, decision: Decision) -> Iterator[tuple[int, Word]]:
        """The words that have a sense to choose, with all their candidates and their number in the batch."""
        ranking = self._ranking(batch, decision, None)
        for analysis, chosen in zip(batch.analyses, chosen_words(batch), strict=True):
            for slot, number, target in chosen:
                if number >= 0:
                    yield number, self._word(analysis, slot, target, ranking(number), True, (None, None))

    def _ranking(self, batch: Batch, decision: Decision, top: int | None) -> _Ranking:
        """From a word's number to what decided it, its best candidates, and the score of the first one's meaning."""
        starts, bases = batch.word_starts.tolist(), decision.basis.tolist()
        kept = len(decision.order) if top is None else max(top, 1)
        order, scores, sense, pos = decision.order.data, decision.scores.data, self._sense, self._pos
        synsets, entries, guesses = batch.synset.data, batch.entry.data, batch.guess.data
        named = np.where(batch.entry >= 0, self._lexicon.entry_meaning[batch.entry], -1)
        meaning = np.where(named >= 0, named, batch.synset)
        chosen = meaning == meaning[decision.order[batch.word_starts[:-1]]][batch.word]
        meanings, totals = meaning.data, np.minimum(batch.total(decision.scores * chosen), 1).data

        def ranking(word: int) -> tuple[int, list[Candidate], float]:
            lemmas, first = batch.lemmas(word), starts[word]
            return (
                bases[word],
                [
                    Candidate(
                        sense(synsets[at], entries[at]),
                        scores[at],
                        lemmas[at - first],
                        UPOS[pos[synsets[at]]],
                        guesses[at] > 0,
                        sense(meanings[at]).id,
                    )
                    for at in order[first : min(starts[word + 1], first + kept)]
                ],
                totals[word],
            )

        return ranking

    def _word(
        self,
        analysis: Analysis,
        slot: Slot,
        target: Target | None,
        ranking: tuple[int, list[Candidate], float],
        ranked: bool,
        translated: Translated | tuple[None, None],
    ) -> Word:
        mention, (basis, candidates, meaning_score) = slot.mention, ranking
        start, end, best = mention.start, mention.end, candidates[0]
        source = PINNED if slot.pinned else self._sources[basis]
        if basis != NO_EVIDENCE and best.score < self._min_score and not slot.pinned:
            source, basis = BELOW_MIN_SCORE, NO_EVIDENCE
        sense, score, guessed = (
            (None, None, False) if basis == NO_EVIDENCE else (best.sense, best.score, best.guessed)
        )
        lemma, id = (target.lemma or best.lemma, target.id) if target else (best.lemma, None)
        return Word(
            analysis.passage.text[start:end], start, end, lemma, mention.pos or best.pos, sense, score, source,
            tuple(candidates) if ranked else (), mention.spans, id, translated[0], translated[1], guessed,
            None, sense and best.meaning, meaning_score if sense else None,
        )  # fmt: skip


def chosen_words(batch: Batch) -> Iterator[list[Chosen]]:
    """For each document, its words in order: a multiword or else its parts; or the word of each target."""
    kept, number = batch.has_sense.tolist(), -1
    for analysis in batch.analyses:
        targets = analysis.passage.targets
        found: list[Chosen] = []
        asked: dict[int, tuple[Slot, int]] = {}
        dropped: list[tuple[Slot, int]] = []
        for sentence in analysis.sentences:
            whole = False
            for slot in sentence:
                number += bool(slot.candidates)
                if slot.candidates and number in batch.reasons:
                    slot = slot._replace(mention=slot.mention._replace(reason=batch.reasons[number]))
                own = number if slot.candidates and kept[number] else -1
                whole = whole if slot.inside else own >= 0 or slot.pinned
                if slot.target >= 0:
                    asked[slot.target] = slot, number if slot.candidates else -1
                if slot.split and not whole:
                    dropped.append((slot, number if slot.candidates else -1))
                elif analysis.whole and not (slot.inside and whole):
                    found.append((slot, own, None))
        if targets is None or analysis.passage.all_words:
            yield sorted(found, key=lambda chosen: chosen[0].mention.start)
            continue
        # A target that spans a multiword asks for it, even where the whole text would have its parts.
        words = [*(word[:2] for word in found if not word[0].added), *dropped]
        index = SpanIndex([slot.mention for slot, _ in words])
        yield [
            (*(asked.get(at) or words[index.holding(*target[:2])[0]]), target)
            for at, target in enumerate(targets)
        ]


def _without_sense(
    analysis: Analysis, slot: Slot, target: Target | None, translated: Translated | tuple[None, None]
) -> Word:
    start, end, lemma, _, reason, _, _, pos = slot.mention
    text = analysis.passage.text[start:end]
    if not reason:  # With candidates, it is the context that took its sense away.
        reason = UNKNOWN_WORD if not slot.candidates else NAME if text[0].isupper() else FUNCTION_WORD
        if reason == NAME and lemma[:1].islower():
            lemma = text if analysis.lang == "en" else lemma.capitalize()
    lemma, id = (target.lemma or lemma, target.id) if target else (lemma, None)
    return Word(
        text,
        start,
        end,
        lemma,
        pos or _POS_OF_REASON.get(reason, "X"),
        None,
        None,
        reason,
        (),
        (),
        id,
        *translated,
    )
