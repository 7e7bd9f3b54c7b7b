"""Turns a passage into sentences of words with their candidates, honouring what the caller gave."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from polyseme.document import Passage, Target
from polyseme.errors import InputError
from polyseme.lexicon.ids import require_synset
from polyseme.lexicon.languages import MAIN_LANGUAGES
from polyseme.lexicon.store import POS, UPOS, Lexicon
from polyseme.lexicon.uses import AS_NAME, AS_NONE
from polyseme.text.candidates import NO_CANDIDATES, Candidates, CandidateSet
from polyseme.text.finder import Finder
from polyseme.text.inventory import Inventory
from polyseme.text.mention import NAME, PINNED, UNKNOWN_WORD, Mention
from polyseme.text.spans import SpanIndex

LETTERS = dict(zip(UPOS, POS, strict=True)) | {"PROPN": "n", "AUX": "v"}
OTHER_TAGS = ("ADP", "CCONJ", "DET", "INTJ", "NUM", "PART", "PRON", "PUNCT", "SCONJ", "SYM", "X")
_SPELLED = {letter.upper(): tag for letter, tag in zip(POS, UPOS, strict=True)} | {
    "S": "ADJ", "CONJ": "CCONJ", "PRT": "PART", ".": "PUNCT", "": "X",
}  # fmt: skip
_WITHOUT_SENSE = {AS_NAME: NAME, AS_NONE: PINNED}
MAX_SENTENCE_SLOTS = 400


class Slot(NamedTuple):
    mention: Mention
    candidates: CandidateSet | None
    target: int = -1
    """Its place in the passage's targets, if it is one that says more than where it is."""
    inside: bool = False
    """It is a part of the multiword before it."""
    split: bool = False
    """It is a multiword, and its parts follow it."""
    pinned: bool = False
    added: bool = False
    """It is a target that is none of the words that were found."""


class Analysis(NamedTuple):
    passage: Passage
    lang: str | None
    sentences: list[list[Slot]]
    sentence_offsets: Sequence[int] = ()
    """Where each of the text's sentences begins."""
    guessing: bool = False
    whole: bool = True
    """Every word is tagged. Otherwise those that are no targets are only context."""


class Analyser:
    def __init__(
        self,
        lexicon: Lexicon,
        lang: str,
        inventory: Inventory | None = None,
        id_map: dict[str, int] | None = None,
        alternatives: bool = False,
        guess: bool = False,
        wordnet_only: bool = False,
    ) -> None:
        """With `alternatives`, likely names and function words keep their candidates, and each multiword is
        followed by its parts, for a voice that can tell from the context. With `guess`, a main language other than
        English gets candidates that its lexicon lacks."""
        self._lexicon = lexicon
        self._lang = lang
        self._inventory = inventory
        self._id_map = id_map or {}
        self._alternatives = alternatives
        self._finder = Finder(lexicon, lang)
        self._guess = guess and lang != "en" and lang in MAIN_LANGUAGES and not inventory
        self._candidates = Candidates(lexicon, lang, inventory, self._guess, wordnet_only)

    def analyse(self, passage: Passage) -> Analysis:
        text, targets = passage.text, passage.targets
        # A target with no lemma and no part of speech is whatever word the whole text has there.
        bare = [not target.lemma and not upos(target.pos) for target in targets or ()]
        whole = targets is None or passage.all_words or any(bare)
        if passage.sentences is None:
            found = self._finder.find(text)
        else:
            found = self._finder.find_in_tokens(text, passage.sentences, whole)
        offsets = [sentence[0].start for sentence in found]
        for number, (start, end, *_) in enumerate(targets or ()):
            if not 0 <= start < end <= len(text):
                raise InputError(
                    f"Target {number + 1} runs from {start} to {end}, but the text has {len(text)} code points. "
                    "Count from 0, with the end exclusive and after the start."
                )
        if whole:
            sentences = [self._slots(sentence) for sentence in found]
            asked = self._among(text, targets, bare, sentences) if targets else []
        else:
            asked = [self._target(text, target, number) for number, target in enumerate(targets or ())]
            sentences = self._context(found, asked)
        if asked:
            sentences = _with_targets(sentences or [[]], asked, offsets)
        return Analysis(passage, self._lang, sentences, offsets, self._guess, whole)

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

    def _context(self, found: list[list[Mention]], asked: list[Slot]) -> list[list[Slot]]:
        """The words that overlap no target."""
        spans = sorted(slot.mention[:2] for slot in asked)
        starts = [start for start, _ in spans]
        reach = list(accumulate((end for _, end in spans), max, initial=0))

        def free(mentions: Sequence[Mention]) -> Iterator[Mention]:
            for mention in mentions:
                if reach[bisect_left(starts, mention.end)] <= mention.start:
                    yield mention
                else:
                    yield from free(mention.parts)

        return [
            [
                Slot(m, self._candidates.listed(m.readings))
                for m in free(sentence)
                if m.readings and not m.reason
            ]
            for sentence in found
        ]

    def _among(
        self, text: str, targets: Sequence[Target], bare: list[bool], sentences: list[list[Slot]]
    ) -> list[Slot]:
        """Pins senses to the words found, in place. Returns slots for the targets that are none of those words."""
        places = [(sentence, at) for sentence in sentences for at in range(len(sentence))]
        index = SpanIndex([sentence[at].mention for sentence, at in places])
        own = []
        for number, target in enumerate(targets):
            found = [places[at] for at in index.holding(target.start, target.end)] if bare[number] else []
            free = [(sentence, at) for sentence, at in found if not sentence[at].pinned]
            if found and not target.synset:
                continue
            if not free:
                own.append(self._target(text, target, number)._replace(added=True))
                continue
            # The pinned sense says whether it is the multiword's or its part's.
            synset = self._synset(str(target.synset))
            listing = (place for place in free if synset in _synsets(place[0][place[1]]))
            sentence, at = next(
                listing, next((p for p in free if p[0][p[1]].mention[:2] == target[:2]), free[0])
            )
            sentence[at] = self._pinned(sentence[at], None, synset)._replace(target=number)
            if sentence[at].inside:
                whole = next(before for before in range(at, -1, -1) if not sentence[before].inside)
                sentence[whole] = (
                    sentence[whole] if sentence[whole].pinned else sentence[whole]._replace(candidates=None)
                )
        return own

    def _synset(self, spelling: str) -> int | str:
        """Or why the word is to have none."""
        if spelling in self._id_map:
            return self._id_map[spelling]
        if spelling in _WITHOUT_SENSE and self._lexicon.synset_ids.find(spelling) < 0:
            return _WITHOUT_SENSE[spelling]
        return require_synset(self._lexicon, spelling)

    def _pinned(self, slot: Slot, lemma: str | None, synset: int | str) -> Slot:
        mention = slot.mention
        if isinstance(synset, str):
            return slot._replace(
                mention=mention._replace(reason=synset), candidates=None, pinned=True, split=False
            )
        if not lemma and (listed := self._candidates.listed(mention.readings)):
            senses = zip(listed.rows, listed.lemmas, strict=True)
            lemma = next((written for row, written in senses if row.synset == synset), None)
        candidates = self._candidates.given(lemma or mention.lemma, [synset])
        return slot._replace(mention=mention._replace(reason=""), candidates=candidates, pinned=True)

    def _target(self, text: str, target: Target, number: int) -> Slot:
        start, end = target.start, target.end
        pos = upos(target.pos)
        mention = self._finder.mention(text, start, end, target.lemma, pos)
        mention = mention._replace(reason="") if mention.reason else mention
        lemma = target.lemma or mention.lemma
        if target.synset:
            return self._pinned(Slot(mention, None, number), target.lemma, self._synset(target.synset))
        if self._inventory:
            return Slot(mention, self._inventoried(lemma, mention), number)
        return Slot(
            mention, self._candidates.listed(mention.readings) or self._guessed(mention, True), number
        )


def _synsets(slot: Slot) -> list[int]:
    return [row.synset for row in slot.candidates.rows] if slot.candidates else []


def _with_targets(sentences: list[list[Slot]], asked: list[Slot], offsets: list[int]) -> list[list[Slot]]:
    """Each target goes into its sentence in order, but never between a multiword and its parts."""
    groups: list[list[list[Slot]]] = [[] for _ in sentences]
    for words, sentence in zip(groups, sentences, strict=True):
        for slot in sentence:
            if slot.inside:
                words[-1].append(slot)
            else:
                words.append([slot])
    for slot in sorted(asked, key=lambda slot: slot.mention[:2]):
        groups[max(bisect_right(offsets, slot.mention.start) - 1, 0)].append([slot])
    # Targets may overlap without limit, but the voices' work grows with a sentence's length.
    ordered, step = (
        (sorted(words, key=lambda word: word[0].mention.start) for words in groups),
        MAX_SENTENCE_SLOTS,
    )
    return [
        [slot for word in words[at : at + step] for slot in word]
        for words in ordered
        for at in range(0, len(words), step)
    ]


def upos(tag: str | None) -> str | None:
    """The Universal Dependencies tag, also from WordNet's letters. None for `X`, which says nothing."""
    spelled = (tag or "").strip().upper()
    spelled = _SPELLED.get(spelled, spelled)
    if spelled not in LETTERS and spelled not in OTHER_TAGS:
        raise InputError(f"{tag!r} is not a part of speech. Give a UPOS tag such as {', '.join(UPOS)}.")
    return None if spelled == "X" else spelled
