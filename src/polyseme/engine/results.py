"""Turns a batch's decisions back into documents."""

from collections.abc import Iterator
from copy import copy
from itertools import count

from polyseme.document import Document
from polyseme.fusion.backoff import BY_FREQUENCY, BY_TYPE, EVIDENCE, NO_EVIDENCE, Decision
from polyseme.lexicon.store import UPOS, Lexicon
from polyseme.options import within
from polyseme.text.analysis import Analysis, Slot
from polyseme.text.batch import Batch
from polyseme.text.mention import FUNCTION_WORD, NAME, NUMBER, UNKNOWN_WORD
from polyseme.word import Candidate, Word

BELOW_MIN_SCORE = "below min-score"
PINNED = "pinned"
_BASES = {BY_TYPE: "type back-off", BY_FREQUENCY: "frequency back-off", NO_EVIDENCE: "no evidence"}
_POS_OF_REASON = {NAME: "PROPN", NUMBER: "NUM"}


class Results:
    def __init__(
        self, lexicon: Lexicon, method: str, signature: str, top: int | None, min_score: float
    ) -> None:
        self._sense = lexicon.sense
        self._pos = lexicon.synset_pos.data
        self._sources = _BASES | {EVIDENCE: method}
        self._signature = signature
        self._top = top
        self._min_score = min_score

    def with_top(self, top: int | None) -> "Results":
        other = copy(self)
        other._top = top if top is None else within("Top", top, 0, 2**31, whole=True)
        return other

    def signed(self, more: str) -> "Results":
        other = copy(self)
        other._signature = f"{self._signature}|{more}"
        return other

    def documents(
        self, batch: Batch, decision: Decision | None, translations: list[tuple[str, ...]] | None = None
    ) -> Iterator[Document]:
        """`decision` is None for a batch in which no word has candidates. `translations` go by the batch's words."""
        chosen = self._chosen(batch, decision, self._top) if decision else iter(())
        numbers = count()
        kept = batch.has_sense.tolist()
        for analysis in batch.analyses:
            passage = analysis.passage
            words: list[tuple[int, Word]] = []
            for sentence in analysis.sentences:
                whole = False
                for slot in sentence:
                    has_sense = bool(slot.candidates) and kept[number := next(numbers)]
                    if passage.targets is not None and slot.target < 0:
                        continue
                    ranking = next(chosen) if slot.candidates else None
                    if not slot.inside:
                        whole = has_sense
                    if whole if slot.inside else slot.split and not whole:
                        continue
                    others = None if translations is None else translations[number] if has_sense else ()
                    word = self._word(analysis, slot, ranking if has_sense else None, self._top != 0, others)
                    words.append((max(slot.target, 0) if passage.targets else word.start, word))
            words.sort(key=lambda placed: placed[0])
            listed = tuple([word for _, word in words])
            yield Document(passage.id, analysis.lang, passage.text, self._signature, listed, passage.extra)

    def ranked_words(self, batch: Batch, decision: Decision) -> Iterator[tuple[int, Word]]:
        """The targets that have a sense to choose, with all their candidates and their place in the batch."""
        numbers = batch.is_target.nonzero()[0].tolist()
        for number, ranking in zip(numbers, self._chosen(batch, decision, None), strict=True):
            if batch.has_sense[number]:
                yield (
                    number,
                    self._word(batch.analyses[batch.document[number]], batch.slots[number], ranking, True),
                )

    def _chosen(
        self, batch: Batch, decision: Decision, top: int | None
    ) -> Iterator[tuple[int, list[Candidate]]]:
        """For each target, what decided it and its best candidates."""
        starts, bases = batch.word_starts.tolist(), decision.basis.tolist()
        kept = len(decision.order) if top is None else max(top, 1)
        order, scores = decision.order.data, decision.scores.data
        sense, pos = self._sense, self._pos
        synsets, entries, guesses = batch.synset.data, batch.entry.data, batch.guess.data
        for word in batch.is_target.nonzero()[0].tolist():
            lemmas, first = batch.lemmas(word), starts[word]
            candidates = [
                Candidate(
                    sense(synsets[at], entries[at]),
                    scores[at],
                    lemmas[at - first],
                    UPOS[pos[synsets[at]]],
                    guesses[at] > 0,
                )
                for at in order[first : min(starts[word + 1], first + kept)]
            ]
            yield bases[word], candidates

    def _word(
        self,
        analysis: Analysis,
        slot: Slot,
        ranking: tuple[int, list[Candidate]] | None,
        ranked: bool,
        translations: tuple[str, ...] | None = None,
    ) -> Word:
        mention, passage = slot.mention, analysis.passage
        start, end = mention.start, mention.end
        text, lemma, pos, target_id = passage.text[start:end], None, mention.pos, None
        pinned = False
        if passage.targets:
            target = passage.targets[slot.target]
            lemma, target_id, pinned = target.lemma, target.id, bool(target.synset)
        if ranking is None:
            why = mention.reason or (_overruled(text) if slot.candidates else UNKNOWN_WORD)
            pos = pos or _POS_OF_REASON.get(why, "X")
            lemma = lemma or mention.lemma
            return Word(text, start, end, lemma, pos, None, None, why, (), (), target_id, translations)
        basis, candidates = ranking
        best = candidates[0]
        source = PINNED if pinned else self._sources[basis]
        if basis != NO_EVIDENCE and best.score < self._min_score and not pinned:
            source, basis = BELOW_MIN_SCORE, NO_EVIDENCE
        sense, score = (None, None) if basis == NO_EVIDENCE else (best.sense, best.score)
        listed = tuple(candidates) if ranked else ()
        return Word(
            text, start, end, lemma or best.lemma, pos or best.pos, sense, score, source, listed, mention.spans,
            target_id, translations,
        )  # fmt: skip


def _overruled(text: str) -> str:
    """Why a word that the lexicon knows has no sense in this context."""
    return NAME if text[0].isupper() else FUNCTION_WORD
