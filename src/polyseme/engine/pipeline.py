"""Passages to analyses to batches to decisions to documents."""

import threading
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby

from polyseme.document import Passage
from polyseme.engine.methods import RECIPES, priors
from polyseme.errors import InputError, OptionError
from polyseme.fusion.backoff import Chooser, Decision
from polyseme.lexicon.store import Lexicon
from polyseme.limits import MAX_DOCUMENT_CHARS, document_too_long
from polyseme.model.folder import Model
from polyseme.options import ACCEPTS, Settings
from polyseme.text.analysis import Analyser, Analysis
from polyseme.text.batch import Batch
from polyseme.text.identify import Identifier
from polyseme.text.inventory import Inventory
from polyseme.voices.chance import chance

BATCH_CHARS = 50_000
BATCH_DOCUMENTS = 1_000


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
        self._lock = threading.Lock()
        self._analysers: dict[str, Analyser] = {}
        self._identifier: Identifier | None = None

    def analyse(self, passage: str | Passage) -> Analysis:
        if isinstance(passage, str):
            passage = Passage(passage)
        if not isinstance(passage, Passage) or not isinstance(passage.text, str):
            found = type(
                getattr(passage, "text", passage) if isinstance(passage, Passage) else passage
            ).__name__
            raise InputError(f"A text to tag must be a str or a polyseme.Passage, not {found}.")
        if len(passage.text) > MAX_DOCUMENT_CHARS:
            raise document_too_long("The text" if passage.id is None else f"Document {passage.id!r}")
        lang = self._language(passage)
        if lang is None and not passage.targets:
            return self._analyser("en").analyse(passage)._replace(lang=None)
        return self._analyser(lang or "en").analyse(passage)

    def groups(self, passages: Iterable[str | Passage]) -> Iterator[list[Analysis]]:
        """Runs of passages that are worth batching. Those before a bad one come out before its error does."""
        group: list[Analysis] = []
        size = 0
        try:
            for passage in passages:
                group.append(self.analyse(passage))
                size += len(group[-1].passage.text)
                if (size >= BATCH_CHARS or len(group) >= BATCH_DOCUMENTS) and self.settings.pool != "input":
                    yield group
                    group, size = [], 0
        except Exception:
            yield group
            raise
        yield group

    def batches(self, group: list[Analysis]) -> Iterator[tuple[list[int], Batch]]:
        """One batch for each language, with the places of its documents in the group."""

        def language(place: int) -> str:
            return group[place].lang or "en"

        for _, run in groupby(sorted(range(len(group)), key=language), language):
            places = list(run)
            yield places, self.batch([group[place] for place in places])

    def batch(self, analyses: list[Analysis]) -> Batch:
        """The analyses as a batch that has passed through the method's stages, and is ready to be scored."""
        batch = Batch(analyses)
        for stage in self.recipe.stages if batch.is_target.any() else ():
            batch = stage(batch)
        return batch

    def decide(self, batch: Batch) -> Decision | None:
        return self._choose(batch, self.recipe.score(batch)) if batch.is_target.any() else None

    def _language(self, passage: Passage) -> str | None:
        if passage.lang:
            try:
                return self.lexicon.language(passage.lang)
            except OptionError as error:
                raise InputError(str(error)) from None
        if self._lang:
            return self._lang
        with self._lock:
            self._identifier = self._identifier or Identifier(self.lexicon)
        return self._identifier.language(passage.text)

    def _analyser(self, lang: str) -> Analyser:
        with self._lock:
            if lang not in self._analysers:
                self._analysers[lang] = Analyser(
                    self.lexicon,
                    lang,
                    self._inventory,
                    self._id_map,
                    bool(self.recipe.context),
                    self.recipe.guess,
                )
            return self._analysers[lang]
