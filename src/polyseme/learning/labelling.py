"""From labelled passages to uses: a sentence, a span, a lemma of the lexicon and a label."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial

from polyseme.document import Passage, Target
from polyseme.errors import InputError
from polyseme.lexicon.added.draft import DEFAULT_POS, MAX_LEMMA_CHARS, Draft
from polyseme.lexicon.ids import find_synset, looks_like_id
from polyseme.lexicon.store import Lexicon
from polyseme.lexicon.uses import AS_NAME, AS_NONE, Use
from polyseme.storage.cells import BadValue
from polyseme.text.analysis import LETTERS, upos
from polyseme.text.finder import Finder
from polyseme.text.mention import Mention
from polyseme.text.spans import SpanIndex
from polyseme.text.splitting import sentence_ends

REACH = 400
"""Characters kept on each side of a word, in a text whose sentences don't end."""


class Labeller:
    """A label that is no id of the lexicon's, and doesn't look like one, becomes a new concept of `draft`."""

    def __init__(self, base: Lexicon, draft: Draft) -> None:
        self._base, self._draft = base, draft
        self.finder = cache(partial(Finder, base))
        self.unused: Counter[str] = Counter()
        self.new_senses: list[str] = []

    def uses(self, passage: Passage, lang: str) -> Iterator[Use]:
        text = passage.text
        ends = [0, *sentence_ends(text, lang)] if passage.targets else []
        for target in passage.targets or ():
            if not target.synset:
                self.unused["targets without a label"] += 1
            elif not 0 <= target.start < target.end <= min(len(text), target.start + MAX_LEMMA_CHARS):
                self.unused["targets that are no word of their text"] += 1
            elif label := self._label(target):
                first = max(ends[bisect_right(ends, target.start) - 1], target.start - REACH)
                last = min(ends[bisect_left(ends, target.end)], target.end + REACH)
                first = target.start - len(text[first : target.start].lstrip())
                sentence = text[first:last].rstrip().encode("utf-8", "replace").decode()
                placed = target._replace(
                    start=target.start - first, end=min(target.end - first, len(sentence))
                )
                start, end, lemma = self._word(sentence, placed, lang, label)
                yield Use(lang, sentence, start, end, lemma, label)

    def _label(self, target: Target) -> str | None:
        draft, label = self._draft, str(target.synset)
        linked = draft.links.get(draft.ids.get(label, -1), label)
        if (synset := find_synset(self._base, linked)) >= 0:
            return self._base.synset_ids[synset]
        if draft.ids.get(label) in draft.pos:
            return label
        if label.lower() in (AS_NAME, AS_NONE):
            return label.lower()
        if looks_like_id(label):
            self.unused["labels that are no id of WordNet 3.0's"] += 1
            return None
        try:
            draft.define(draft.number(label), LETTERS.get(upos(target.pos) or "", DEFAULT_POS))
        except (BadValue, InputError):
            self.unused["labels that can't be an id, or whose part of speech is unknown"] += 1
            return None
        self.new_senses.append(label)
        return label

    def _word(self, sentence: str, target: Target, lang: str, label: str) -> tuple[int, int, str]:
        """The word that tagging finds there: the one that has the sense, or else the one of just that span."""
        finder, base = self.finder(lang), self._base
        words = [part for found in finder.find(sentence) for word in found for part in (word, *word.parts)]
        holding = [words[at] for at in SpanIndex(words).holding(target.start, target.end)]
        given = finder.mention(sentence, *target[:3], None)
        for word in (*holding, given):
            for reading in word.readings:
                for entry in base.word_entries(reading.word):
                    if base.synset_ids[base.entry_synset[entry]] == label:
                        return word.start, word.end, base.lemma(entry)
        exact: Mention | None = next((word for word in holding if word[:2] == target[:2]), None)
        return target.start, target.end, target.lemma or (exact or given).lemma
