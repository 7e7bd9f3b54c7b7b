"""Passages to analyses to batches to decisions to documents."""

import threading
import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

from polyseme.document import Document, Passage
from polyseme.engine.methods import RECIPES, priors
from polyseme.errors import CoverageWarning, InputError, OptionError
from polyseme.fusion.backoff import Chooser, Decision
from polyseme.lexicon.languages import MAIN_LANGUAGES, language_name, reported_code
from polyseme.lexicon.store import Lexicon
from polyseme.limits import MAX_DOCUMENT_CHARS, document_too_long
from polyseme.model.folder import Model
from polyseme.options import ACCEPTS, Settings
from polyseme.storage import interruption
from polyseme.text.analysis import Analyser, Analysis, Slot
from polyseme.text.batch import Batch
from polyseme.text.identify import Identifier
from polyseme.text.inventory import Inventory
from polyseme.text.mention import NUMBER, UNKNOWN_LANGUAGE, URL
from polyseme.text.mixed import Part, by_language
from polyseme.voices.chance import chance
from polyseme.word import Word

BATCH_CHARS = 50_000
BATCH_DOCUMENTS = 1_000


class Prepared(NamedTuple):
    """A passage, with a part and an analysis for each of its languages."""

    passage: Passage
    parts: list[Part]
    analyses: list[Analysis]

    def document(self, signature: str, words: list[list[Word]]) -> Document:
        """`words` are each part's."""
        passage, merged = self.passage, words[0]
        if len(words) > 1:
            placed = [
                (
                    part.targets[at] if passage.targets else word.start,
                    word._replace(lang=part.lang) if number else word,
                )
                for number, (part, own) in enumerate(zip(self.parts, words, strict=True))
                for at, word in enumerate(own)
            ]
            merged = [word for _, word in sorted(placed, key=lambda pair: pair[0])]
        return Document(passage.id, self.parts[0].lang, passage.text, signature, tuple(merged), passage.extra)


def _untold(slot: Slot) -> Slot:
    if slot.pinned or slot.mention.reason in (NUMBER, URL) or not any(map(str.isalpha, slot.mention.lemma)):
        return slot
    return slot._replace(mention=slot.mention._replace(reason=UNKNOWN_LANGUAGE), candidates=None)


class Pipeline:
    def __init__(
        self,
        lexicon: Lexicon,
        model: Model,
        lang: str | None,
        settings: Settings,
        inventory: Inventory | None = None,
        id_map: dict[str, int] | None = None,
    ) -> None:
        self.lexicon = lexicon
        self.model = model
        self.settings = settings
        self.recipe = RECIPES[settings.method](lexicon, model, settings)
        self._lang = lang
        self._inventory = inventory
        self._id_map = id_map
        self._choose = Chooser(
            partial(chance, seed=settings.seed) if ACCEPTS[settings.method].blind else None,
            settings.backoff,
            self.recipe.threshold,
            priors(lexicon, model, settings.join).frequent,
            settings.pool == "input",
        )
        self._locks: dict[str, threading.Lock] = {}
        self._analysers: dict[str, Analyser] = {}
        self.identifier = Identifier(lexicon)

    def analyse(self, passage: str | Passage) -> Analysis:
        """Of a passage in one language."""
        (analysis,) = self.prepare(passage).analyses
        return analysis

    def prepare(self, passage: str | Passage) -> Prepared:
        if isinstance(passage, str):
            passage = Passage(passage)
        if not isinstance(passage, Passage) or not isinstance(passage.text, str):
            found = type(passage.text if isinstance(passage, Passage) else passage).__name__
            raise InputError(f"A text to tag must be a str or a polyseme.Passage, not {found}.")
        if len(passage.text) > MAX_DOCUMENT_CHARS:
            raise document_too_long("The text" if passage.id is None else f"Document {passage.id!r}")
        if given := passage.lang or self._lang:
            parts = [Part(given, passage, list(range(len(passage.targets or ()))))]
        else:
            parts = by_language(self.identifier, passage)
        analyses = [self._analyse(part) for part in parts]
        named = [
            part._replace(lang=part.lang and reported_code(part.lang, str(analysis.lang)))
            for part, analysis in zip(parts, analyses, strict=True)
        ]
        return Prepared(passage, named, analyses)

    def groups(self, passages: Iterable[str | Passage]) -> Iterator[list[Prepared]]:
        """Runs of passages that are worth batching. Those before a bad one come out before its error does."""
        group: list[Prepared] = []
        size = 0
        try:
            for passage in passages:
                group.append(self.prepare(passage))
                size += len(group[-1].passage.text)
                if (size >= BATCH_CHARS or len(group) >= BATCH_DOCUMENTS) and self.settings.pool != "input":
                    yield group
                    group, size = [], 0
        except Exception:
            yield group
            raise
        yield group

    def batches(self, analyses: list[Analysis]) -> Iterator[tuple[list[int], Batch]]:
        """One batch for each language, with the places of its analyses among these."""

        def language(place: int) -> str:
            return analyses[place].lang or "en"

        for _, run in groupby(sorted(range(len(analyses)), key=language), language):
            places = list(run)
            yield places, self.batch([analyses[place] for place in places])

    def batch(self, analyses: list[Analysis]) -> Batch:
        """The analyses as a batch that has passed through the method's stages, and is ready to be scored."""
        batch, check = Batch(analyses), interruption.checker()
        for stage in self.recipe.stages if batch.is_target.any() else ():
            check()
            batch = stage(batch)
        check()
        return batch

    def decide(self, batch: Batch) -> Decision | None:
        return self._choose(batch, self.recipe.score(batch)) if batch.is_target.any() else None

    def _analyse(self, part: Part) -> Analysis:
        if part.lang is None:
            # Its words are listed, but none can be looked up.
            analysis = self._analyser("en").analyse(part.passage)
            return analysis._replace(
                lang=None, sentences=[list(map(_untold, slots)) for slots in analysis.sentences]
            )
        try:
            lang = self.lexicon.language(part.lang)
        except OptionError as error:
            raise InputError(str(error)) from None
        return self._analyser(lang).analyse(part.passage)

    def _analyser(self, lang: str) -> Analyser:
        # One language's first use must not hold up the others.
        with self._locks.setdefault(lang, threading.Lock()):
            if lang not in self._analysers:
                self._analysers[lang] = Analyser(
                    self.lexicon,
                    lang,
                    self._inventory,
                    self._id_map,
                    bool(self.recipe.context),
                    self.recipe.guess,
                    self.settings.wordnet_only,
                )
                if lang not in MAIN_LANGUAGES and lang not in self.lexicon.meta.get("added_languages", ()):
                    warnings.warn(
                        f"Coverage of {language_name(lang)} ({lang}) is thin: many words will be unknown, function "
                        "words may get a sense, and nothing is guessed.",
                        CoverageWarning,
                        stacklevel=1,
                    )
            return self._analysers[lang]
