"""A result as AMuSE-WSD's `POST /api/model` gives it: every token, with `O` for what it lacks."""

from bisect import bisect_left
from functools import lru_cache
from typing import Any

from polyseme.document import Document
from polyseme.formats.conllu_layout import lay_out
from polyseme.lexicon.ids import require_synset, spell
from polyseme.tagger import Tagger
from polyseme.word import Sense, Word

_IDS = ("bnSynsetId", "wnSynsetOffset", "nltkSynset")
_NO_SENSE = dict.fromkeys(_IDS, "O")


class Amuse:
    def __init__(self, tagger: Tagger, mapped: bool) -> None:
        """`mapped` says that the tagger has another inventory's ids, which may be BabelNet's."""
        self._tagger = tagger
        self._mapped = mapped
        self._ids = lru_cache(1 << 16)(self._spelled)

    def record(self, document: Document) -> dict[str, Any]:
        tokens = lay_out(document, None, 1).tokens
        starts = [token.start for token in tokens]
        # Each token of a multiword has the whole one's sense.
        words: dict[int, Word] = {
            place: word
            for word in document.words
            for start, end in word.spans or [(word.start, word.end)]
            for place in range(bisect_left(starts, start), bisect_left(starts, end))
        }
        listed = []
        for index, token in enumerate(tokens):
            text, word = document.text[token.start : token.end], words.get(index)
            pos = word.pos if word else None if any(map(str.isalnum, text)) else "PUNCT"
            fields = {"index": index, "text": text, "pos": pos or "X", "lemma": word.lemma if word else text}
            listed.append(fields | (self._ids(word.sense) if word and word.sense else _NO_SENSE))
        return {"tokens": listed}

    def _spelled(self, sense: Sense) -> dict[str, str]:
        lexicon = self._tagger.lexicon
        synset = require_synset(lexicon, sense.id)
        foreign = self._tagger.spell(sense, "inventory") if self._mapped else ""
        ours = [
            spell(lexicon, synset, style) if synset < lexicon.modern.stop else "O"
            for style in ("amuse", "nltk")
        ]
        return dict(zip(_IDS, [foreign if foreign.startswith("bn:") else "O", *ours], strict=True))
