"""Checks what a caller asks of `translate`, and keeps the translators that recent calls needed."""

import os
import threading
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from polyseme.engine.methods import priors
from polyseme.engine.pipeline import Pipeline
from polyseme.engine.results import Translated
from polyseme.errors import InputError, OptionError
from polyseme.fusion.backoff import Decision
from polyseme.options import RANKINGS, one_of, within
from polyseme.text.batch import Batch
from polyseme.translation.frequencies import Frequencies
from polyseme.translation.translator import Translator

MOST_TRANSLATIONS = 1000


class Request(NamedTuple):
    translator: Translator
    ranking: str
    limit: int
    signature: str

    def __call__(self, batch: Batch, decision: Decision | None) -> list[Translated]:
        if decision is None:
            return [((), ())] * len(batch)
        return self.translator(batch, decision, self.ranking, self.limit)


class Translators:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._lock = threading.Lock()
        self._translator = lru_cache(32)(self._make)
        self._read = lru_cache(8)(lambda path, _version: Frequencies.read(path))

    def request(
        self,
        to: str,
        frequencies: Frequencies | str | os.PathLike[str] | None,
        ranking: str | None,
        limit: int,
    ) -> Request:
        if not isinstance(to, str):
            raise OptionError(f"The language to translate into is {to!r}. Give a code such as 'de'.")
        to = self._pipeline.lexicon.language(to)
        ranking = self._ranking(ranking, frequencies is not None)
        within("The number of translations", limit, 1, MOST_TRANSLATIONS, whole=True)
        with self._lock:
            table = self._table(frequencies)
            translator = self._translator(to, table)
        signature = f"to:{to}|ranking:{ranking}" + (f"|frequencies:{table.fingerprint}" if table else "")
        return Request(translator, ranking, limit, signature)

    def _ranking(self, ranking: str | None, has_table: bool) -> str:
        if ranking is None:
            papers = "alignments" if has_table else "synsets"
            return papers if self._pipeline.recipe.paths else "weighed"
        ranking = one_of("ranking", ranking, RANKINGS)
        if ranking == "alignments" and not has_table:
            raise OptionError("The ranking by alignments needs their counts. Give --frequencies.")
        if ranking == "synsets" and has_table:
            raise OptionError("The ranking by synsets makes no use of --frequencies. Leave one of them out.")
        return ranking

    def _table(self, frequencies: Frequencies | str | os.PathLike[str] | None) -> Frequencies | None:
        if frequencies is None or isinstance(frequencies, Frequencies):
            return frequencies
        if not isinstance(frequencies, str | os.PathLike):
            found = type(frequencies).__name__
            raise OptionError(
                f"The frequencies must be a file's path or a polyseme.Frequencies, not {found}."
            )
        path = Path(frequencies).expanduser()
        try:
            status = path.stat()
        except OSError as error:
            raise InputError(f"Can't read {path}: {error.strerror}.") from error
        return self._read(path, (status.st_ino, status.st_mtime_ns, status.st_size))

    def _make(self, to: str, table: Frequencies | None) -> Translator:
        pipeline = self._pipeline
        # How common a translation's senses are doesn't depend on which languages the method joins.
        prior = priors(pipeline.lexicon, pipeline.model)
        return Translator(prior, pipeline.recipe.context, to, table, pipeline.model.parameters("translation"))
