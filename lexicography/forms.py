"""Whether what a sentence has in brackets is a form of its lemma."""

from difflib import SequenceMatcher
from functools import cache, partial
from unicodedata import normalize

from polyseme.lexicon.morphy import base_forms
from polyseme.lexicon.spelling import fold
from polyseme.lexicon.store import POS, Lexicon
from polyseme.text.finder import Finder
from polyseme.word import Span

LEAST_SHARED = 0.5
"""Of the lemma's letters, in order. Outside English, a form that has so many passes without being analysed."""


class FormCheck:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._finder = cache(partial(Finder, lexicon))

    def __call__(self, lang: str, lemma: str, text: str, spans: list[Span]) -> bool:
        if not spans:
            return False
        key, parts = fold(lemma, lang), [fold(text[start:end], lang) for start, end in spans]
        if lang == "en":
            words, forms = (" ".join(side).replace("-", " ").split() for side in ([key], parts))
            if len(words) != len(forms):
                return self._inflects("".join(words), "".join(forms))
            return all(map(self._inflects, words, forms))
        return any(_resembles(key, "".join(order)) for order in (parts, parts[::-1])) or any(
            self.is_found(lang, word, text, span) for word in {lemma, *lemma.split()} for span in spans
        )

    def is_found(self, lang: str, lemma: str, text: str, span: Span) -> bool:
        """Whether the product gets from the span alone to the lemma."""
        mention = self._finder(lang).mention(text, *span, None, None)
        found = [
            fold(mention.lemma, lang),
            *(self._lexicon.word_key(reading.word) for reading in mention.readings),
        ]
        return fold(lemma, lang) in found

    def _inflects(self, word: str, form: str) -> bool:
        form, exceptions = form.removesuffix("'s").removesuffix("'"), self._lexicon.meta["exceptions"]
        if form == word or any(word in base_forms(form, pos, exceptions) for pos in POS):
            return True
        # WordNet lists neither modern words' inflections nor every regular one.
        stems = (word, word + word[-1], word[:-1] + "i", word.removesuffix("e"), word + "'")
        return any(
            form == stem + ending for stem in stems for ending in ("s", "es", "d", "ed", "ing", "er", "est")
        )


def _resembles(lemma: str, form: str) -> bool:
    lemma, form = (normalize("NFD", text) for text in (lemma, form))
    shared = sum(
        block.size for block in SequenceMatcher(None, lemma, form, autojunk=False).get_matching_blocks()
    )
    return shared >= LEAST_SHARED * len(lemma)
