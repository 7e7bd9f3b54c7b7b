"""Turns a passage into sentences of words with their candidates, honouring what the caller gave."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from polyseme.document import Passage, Target
from polyseme.errors import InputError
from polyseme.lexicon.ids import require_synset
from polyseme.lexicon.store import POS, UPOS, Lexicon
from polyseme.text.candidates import NO_CANDIDATES, Candidates, CandidateSet
from polyseme.text.finder import Finder
from polyseme.text.inventory import Inventory
from polyseme.text.mention import UNKNOWN_WORD, Mention

LETTERS = dict(zip(UPOS, POS, strict=True)) | {"PROPN": "n", "AUX": "v"}
OTHER_TAGS = ("ADP", "CCONJ", "DET", "INTJ", "NUM", "PART", "PRON", "PUNCT", "SCONJ", "SYM", "X")
_SPELLED = {letter.upper(): tag for letter, tag in zip(POS, UPOS, strict=True)} | {
    "S": "ADJ", "CONJ": "CCONJ", "PRT": "PART", ".": "PUNCT", "": "X",
}  # fmt: skip
MAX_SENTENCE_SLOTS = 400


class Slot(NamedTuple):
    mention: Mention
    candidates: CandidateSet | None
    target: int = -1
    """Its place in the passage's targets, if it is one."""
    inside: bool = False
    """It is a part of the multiword before it."""
    split: bool = False
    """It is a multiword, and its parts follow it."""


class Analysis(NamedTuple):
    passage: Passage
    lang: str | None
    sentences: list[list[Slot]]
    sentence_offsets: Sequence[int] = ()
    """Where each of the text's sentences begins."""
    guessing: bool = False


class Analyser:
    def __init__(
        self,
        lexicon: Lexicon,
        lang: str,
        inventory: Inventory | None = None,
        id_map: dict[str, int] | None = None,
        alternatives: bool = False,
        guess: bool = False,
    ) -> None:
        """With `alternatives`, presumed names and function words keep their candidates, and each multiword is
        followed by its parts, for a voice that can tell from the context. With `guess`, a language other than
        English gets candidates that its lexicon lacks."""
        self._lexicon = lexicon
        self._lang = lang
        self._inventory = inventory
        self._id_map = id_map or {}
        self._alternatives = alternatives
        self._finder = Finder(lexicon, lang)
        self._guess = guess and lang != "en" and not inventory
        self._candidates = Candidates(lexicon, lang, inventory, self._guess)

    def analyse(self, passage: Passage) -> Analysis:
        text, targets = passage.text, passage.targets
        if passage.sentences is None:
            found = self._finder.find(text)
        else:
            found = self._finder.find_in_tokens(text, passage.sentences, targets is None)
        sentence_offsets = [sentence[0].start for sentence in found]
        if targets is None:
            sentences = [self._slots(sentence) for sentence in found]
        else:
            sentences = self._around_targets(text, targets, found, sentence_offsets)
        return Analysis(passage, self._lang, sentences, sentence_offsets, self._guess)

    def _slots(self, mentions: Sequence[Mention]) -> list[Slot]:
        slots = []
        for mention in mentions:
            choices = self._choices(mention)
            split = bool(mention.parts) and (self._alternatives or not choices)
            slots.append(Slot(mention, choices, -1, False, split))
            if split:
                slots += [Slot(part, self._choices(part), -1, True) for part in mention.parts]
        return slots

    def _choices(self, mention: Mention) -> CandidateSet | None:
        if mention.reason not in ("", UNKNOWN_WORD) and not (self._alternatives and mention.readings):
            return None
        if self._inventory:
            return self._inventoried(mention.lemma, mention)
        return self._candidates.listed(mention.readings) or self._guessed(mention, asked=False)

    def _guessed(self, mention: Mention, asked: bool) -> CandidateSet | None:
        """For a word that the lexicon lacks. Nonsense gets no guesses, unless the caller asks for that word."""
        if not self._guess:
            return None
        borrowed = self._candidates.borrowed(mention.lemma, LETTERS.get(mention.pos or "", POS))
        open_to_encoder = self._alternatives and (asked or self._finder.is_real_word(mention.lemma))
        return borrowed or (NO_CANDIDATES if open_to_encoder else None)

    def _inventoried(self, lemma: str, mention: Mention) -> CandidateSet | None:
        return self._candidates.from_inventory(lemma, LETTERS.get(mention.pos or "", POS), mention.readings)

    def _around_targets(
        self, text: str, targets: Sequence[Target], found: list[list[Mention]], sentence_offsets: list[int]
    ) -> list[list[Slot]]:
        """The targets, each in its sentence, among the words that don't overlap one."""
        asked = sorted(
            (self._target(text, target, number) for number, target in enumerate(targets)),
            key=lambda slot: slot.mention[:2],
        )
        starts = [slot.mention.start for slot in asked]
        reach = list(accumulate((slot.mention.end for slot in asked), max, initial=0))

        def free(mentions: Sequence[Mention]) -> Iterator[Mention]:
            for mention in mentions:
                if reach[bisect_left(starts, mention.end)] <= mention.start:
                    yield mention
                else:
                    yield from free(mention.parts)

        sentences = [
            [
                Slot(m, self._candidates.listed(m.readings))
                for m in free(sentence)
                if m.readings and not m.reason
            ]
            for sentence in found
        ] or [[]]
        for slot in asked:
            sentences[max(bisect_right(sentence_offsets, slot.mention.start) - 1, 0)].append(slot)
        for sentence in sentences:
            sentence.sort(key=lambda slot: slot.mention.start)
        # Targets may overlap without limit, but the voices' work grows with a sentence's length.
        step = MAX_SENTENCE_SLOTS
        return [sentence[at : at + step] for sentence in sentences for at in range(0, len(sentence), step)]

    def _target(self, text: str, target: Target, number: int) -> Slot:
        start, end = target.start, target.end
        if not 0 <= start < end <= len(text):
            raise InputError(
                f"Target {number + 1} runs from {start} to {end}, but the text has {len(text)} code points. "
                "Count from 0, with the end exclusive and after the start."
            )
        pos = upos(target.pos)
        mention = self._finder.mention(text, start, end, target.lemma, pos)
        mention = mention._replace(reason="") if mention.reason else mention
        lemma = target.lemma or mention.lemma
        if target.synset:
            pinned = self._id_map.get(target.synset)
            synset = require_synset(self._lexicon, target.synset) if pinned is None else pinned
            listed = self._candidates.listed(mention.readings)
            if listed and not target.lemma:
                senses = zip(listed.rows, listed.lemmas, strict=True)
                lemma = next((written for row, written in senses if row.synset == synset), lemma)
            return Slot(mention, self._candidates.given(lemma, [synset]), number)
        if self._inventory:
            return Slot(mention, self._inventoried(lemma, mention), number)
        return Slot(
            mention, self._candidates.listed(mention.readings) or self._guessed(mention, True), number
        )


def upos(tag: str | None) -> str | None:
    """The Universal Dependencies tag, also from WordNet's letters. None for `X`, which says nothing."""
    spelled = (tag or "").strip().upper()
    spelled = _SPELLED.get(spelled, spelled)
    if spelled not in LETTERS and spelled not in OTHER_TAGS:
        raise InputError(f"{tag!r} is not a part of speech. Give a UPOS tag such as {', '.join(UPOS)}.")
    return None if spelled == "X" else spelled
