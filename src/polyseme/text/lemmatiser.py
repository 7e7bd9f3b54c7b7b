"""simplemma's lemmatiser, over a memory-mapped copy of its dictionary, which takes seconds to load as it comes."""

from bisect import bisect_left
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from xxhash import xxh3_64_intdigest

from polyseme.lexicon.store import Lexicon
from polyseme.storage.bundle import Bundle
from polyseme.storage.columns import Strings
from polyseme.storage.progress import progress


class Lemmatiser:
    def __init__(self, lexicon: Lexicon, dictionary: str) -> None:
        """`dictionary` is simplemma's code for the language."""
        self._lexicon, self._code = lexicon, dictionary

    def __call__(self, written: str) -> str | None:
        """By the dictionary or by simplemma's rules. None if neither knows the word."""
        return self._strategy.get_lemma(written, self._code) if len(self._table[0]) else None

    def get(self, form: str, default: None = None) -> str | None:
        """The dictionary's lemma of a form in exactly this spelling."""
        hashes, rows, lemmas = self._table
        code = _hash(form)
        slot = bisect_left(hashes, code)
        return lemmas[rows[slot]] if slot < len(hashes) and hashes[slot] == code else default

    def __contains__(self, form: str) -> bool:
        return self.get(form) is not None

    def get_dictionary(self, _lang: str) -> Any:
        """Makes this simplemma's `DictionaryFactory`. Its strategies only look forms up."""
        return self

    @cached_property
    def _strategy(self) -> Any:
        from simplemma.strategies import DefaultStrategy

        return DefaultStrategy(dictionary_factory=self)

    @cached_property
    def _table(self) -> tuple[memoryview, memoryview, Strings]:
        arrays = self._lexicon.default.derived(f"lemmas-{self._code}-2", self._compile).arrays
        return arrays["hashes"].data, arrays["rows"].data, Strings(arrays, "lemmas")

    def _compile(self) -> Bundle:
        with progress(f"Compiling the lemmas of {self._code!r}"):
            dictionary, lemmas = dictionary_of(self._code), dict[str, int]()
            pairs = (
                (_hash(form), lemmas.setdefault(lemma, len(lemmas))) for form, lemma in dictionary.items()
            )
            hashes, rows = np.fromiter(pairs, np.dtype((np.uint64, 2)), len(dictionary)).T
        order = np.argsort(hashes)
        arrays = {"hashes": hashes[order], "rows": rows[order].astype(np.int32)}
        return Bundle(arrays | Strings.pack("lemmas", list(lemmas)), {})


def dictionary_of(code: str) -> Mapping[str, str]:
    """simplemma's forms with their lemmas. Empty for a language that it lacks."""
    from simplemma.strategies.dictionaries import dictionary_factory

    if code not in dictionary_factory.SUPPORTED_LANGUAGES:
        return {}
    forms = dictionary_factory.DefaultDictionaryFactory(0).get_dictionary(code)
    # Some Dutch lemmas come from a treebank, which marks a compound's parts: `op_nemen`.
    return {form: lemma.replace("_", "") for form, lemma in forms.items()} if code == "nl" else forms


def _hash(form: str) -> int:
    return xxh3_64_intdigest(form.encode("utf-8", "surrogatepass"))
