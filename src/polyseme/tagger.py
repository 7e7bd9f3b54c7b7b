"""The public face: one class that tags text."""

import os
import pickle
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from polyseme import options
from polyseme.document import Document, Passage
from polyseme.engine.evidence import Explanation
from polyseme.engine.explanation import explain
from polyseme.engine.pipeline import Pipeline
from polyseme.engine.results import Results
from polyseme.errors import InputError, OptionError
from polyseme.lexicon import lookup, relations
from polyseme.lexicon.default import open_lexicon
from polyseme.lexicon.ids import find_synset, require_synset, spell
from polyseme.lexicon.languages import reported_code
from polyseme.model.folder import SHIPPED, Model
from polyseme.options import Settings, names, one_of, within
from polyseme.storage import kernels
from polyseme.storage.home import data_home
from polyseme.text import sudachi
from polyseme.text.inventory import Inventory, read_id_map
from polyseme.translation.frequencies import Frequencies
from polyseme.translation.requests import Request, Translators
from polyseme.version import __version__
from polyseme.voices import own
from polyseme.word import Sense, Word

if TYPE_CHECKING:
    from polyseme.voices.context import Context

PathLike = str | os.PathLike[str]


class Tagger:
    """Gives each word of a text its sense. It is thread-safe, and pickles as its arguments.

    Args:
        lang: A language tag such as `de` or `pt-BR`. Without one, each text's language is identified.
        method: One of `polyseme.options.METHODS`.
        voice: Your own scorer in place of a method, or its name as `module:object`.
        join: The languages whose evidence is joined: `none`, `all`, or codes.
        fusion: How that evidence is joined, where the method offers a choice.
        backoff: What the papers' methods do with a word that has no evidence.
        lexicons: The added lexicons to use.
        wordnet_only: Leave out our own modern senses.
        inventory: A benchmark's list of candidates, to use in place of the lexicon's.
        id_map: A file that maps other ids, such as BabelNet's, to WordNet's.
        seed: For `random`, `ants` and the breaking of ties.
        runs: How many colonies vote.
        threads: The most cores to use. By default, all that the process may.
        context: `document`, or `sentence` to keep every method from looking further.
        pool: Whether back-off pools its choices over each `document` or the whole `input`.
        min_score: A word whose best sense scores less gets none.
        device: `cpu` or `cuda`, for the encoder.
        model: A model, or a folder that training wrote, in place of the method's own.
        encoder: A folder that holds the encoder, in place of a download.
        params: Overrides of the method's tuned parameters.
        top: The most candidates to keep for a word. By default, all.
        home: The data folder, in place of `POLYSEME_HOME`.

    Attributes:
        lang: The lexicon's code for the language given, or None.
        method: The method's name.
        model: The `Model` whose weights and parameters it uses.
        signature: The method, settings, lexicons and version, as each result states them.
    """

    def __init__(
        self,
        lang: str | None = None,
        method: str | None = None,
        *,
        voice: own.Scorer | str | None = None,
        join: str | Iterable[str] | None = None,
        fusion: str | None = None,
        backoff: str | None = None,
        lexicons: str | Iterable[str] | None = (),
        wordnet_only: bool = False,
        inventory: PathLike | None = None,
        id_map: PathLike | None = None,
        seed: int = 0,
        runs: int | None = None,
        threads: int | None = None,
        context: str = "document",
        pool: str = "document",
        min_score: float = 0.0,
        device: str = "cpu",
        model: Model | PathLike | None = None,
        encoder: PathLike | None = None,
        params: Mapping[str, Any] | None = None,
        top: int | None = None,
        home: PathLike | None = None,
    ) -> None:
        join, lexicons = None if join is None else names(join), names(lexicons)
        model = model.folder if isinstance(model, Model) else model
        inventory, id_map, model, encoder, home = (
            path and str(Path(path).expanduser().absolute())
            for path in (inventory, id_map, model, encoder, home)
        )
        self._arguments = {name: value for name, value in locals().items() if name != "self"}

        if voice and method:
            raise OptionError("A voice takes the place of the method. Give one of the two.")
        self.method = method = (
            options.OWN_VOICE
            if voice
            else one_of("method", method or options.DEFAULT_METHOD, options.METHODS)
        )
        accepts = options.ACCEPTS[method]
        checked = partial(
            Settings,
            method,
            fusion=_choice(f"fusion of {method}", fusion, accepts.fusions),
            backoff=_choice(f"back-off of {method}", backoff, accepts.backoffs),
            seed=within("The seed", seed, 0, 2**63 - 1, whole=True),
            runs=within("The number of runs", 12 if runs is None else runs, 1, 10_000, whole=True),
            threads=within("Threads", options.usable_cores() if threads is None else threads, 1, 4096, True),
            context=one_of("context", context, ("document", "sentence")),
            pool=one_of("pool", pool, ("document", "input")),
            min_score=within("The minimum score", min_score, 0, 1),
            device=one_of("device", device, ("cpu", "cuda")),
            encoder=str(encoder) if encoder else None,
            params=dict(params or {}),
            home=str(data_home(home)),
            wordnet_only=bool(wordnet_only),
            voice=own.resolved(voice) if voice else None,
        )
        if top is not None:
            within("Top", top, 0, 2**31, whole=True)

        kernels.keep_in(data_home(home))
        self.model = Model.load(str(model) if model else SHIPPED / accepts.model)
        self.lexicon = open_lexicon(home, lexicons=lexicons)
        self.lang = reported_code(lang, self.lexicon.language(lang)) if lang else None
        self.settings = checked(join=self._joined((accepts.join,) if join is None else join))
        self._id_map = read_id_map(Path(id_map), self.lexicon) if id_map else {}
        self._inventory = Inventory(Path(inventory), self.lexicon, self._id_map) if inventory else None
        self._foreign_ids = {synset: foreign for foreign, synset in reversed(self._id_map.items())}
        self._foreign_ids |= self._inventory.spellings if self._inventory else {}
        self.pipeline = Pipeline(
            self.lexicon, self.model, self.lang, self.settings, self._inventory, self._id_map
        )
        self._translators = Translators(self.pipeline)
        self.signature = self._signature(lexicons)
        self._results = Results(self.lexicon, method, top, min_score)

    def tag(self, text: str | Passage) -> Document:
        """Find the words of one text, and give each its sense. Raises `InputError` for a text that can't be used."""
        return next(self.tag_many([text]))

    def tag_many(self, texts: Iterable[str | Passage]) -> Iterator[Document]:
        """`tag` for many texts: lazy, batched and in order. A document's result doesn't depend on the others."""
        if isinstance(texts, str):
            raise InputError("tag_many takes several texts. For one, call tag.")
        return self._documents(texts)

    def translate(
        self,
        text: str | Passage,
        to: str,
        *,
        frequencies: Frequencies | PathLike | None = None,
        ranking: str | None = None,
        limit: int = options.DEFAULT_TRANSLATIONS,
    ) -> Document:
        """Tag, and give each word its best `translations` in this context.

        Args:
            to: The language to translate into.
            frequencies: How often words are aligned with their translations: a TSV file, or one already read.
            ranking: One of `polyseme.options.RANKINGS`. `degree` and `plength` default to their paper's.
            limit: The most translations of a word.
        """
        return next(self.translate_many([text], to, frequencies=frequencies, ranking=ranking, limit=limit))

    def translate_many(
        self,
        texts: Iterable[str | Passage],
        to: str,
        *,
        frequencies: Frequencies | PathLike | None = None,
        ranking: str | None = None,
        limit: int = options.DEFAULT_TRANSLATIONS,
    ) -> Iterator[Document]:
        """`translate`, but lazy and batched like `tag_many`."""
        if isinstance(texts, str):
            raise InputError("translate_many takes several texts. For one, call translate.")
        return self._documents(texts, self._translators.request(to, frequencies, ranking, limit))

    def explain(self, text: str | Passage, span: tuple[int, int] | None = None) -> list[Explanation]:
        """The evidence for each word that has candidates, or only for those that overlap `span`."""
        return explain(self.pipeline, self._results, text, span)

    def with_top(self, top: int | None) -> "Tagger":
        """A tagger that keeps another number of candidates, and shares all that this one has loaded."""
        other = object.__new__(type(self))
        vars(other).update(vars(self), _arguments=self._arguments | {"top": top})
        other._results = self._results.with_top(top)
        return other

    def synonyms(self, sense: Sense | str, lang: str | None = None) -> list[str]:
        """A sense's words in `lang`, the usual one first. By default that is the tagger's language, or English."""
        return lookup.synonyms(
            self.lexicon, self._synset(sense), self.lexicon.language(lang or self.lang or "en")
        )

    def examples(self, sense: Sense | str, lang: str | None = None) -> list[str]:
        """Sentences with a sense in `lang`: our dictionary's, which are model-written, and in English WordNet's too."""
        return lookup.examples(
            self.lexicon, self._synset(sense), self.lexicon.language(lang or self.lang or "en")
        )

    def related(self, sense: Sense | str, relation: str = "hypernym") -> list[Sense]:
        """The senses that WordNet relates to this one: `hypernym`, `hyponym`, `antonym`, `part_meronym` and so on."""
        name = one_of("relation", relation, relations.NAMES)
        return list(
            map(self.lexicon.sense, relations.relations_of(self.lexicon, self._synset(sense)).get(name, ()))
        )

    def vectors(self, document: Document) -> np.ndarray:
        """A row for each word of a tagged document. Its product with a sense's vector is how well they fit."""
        return self._context().read_words(document, document.words).embeddings[:, :-1].astype(np.float32)

    def sense_vectors(self, senses: Iterable[Sense | str]) -> np.ndarray:
        """A row of length 1 for each sense, in the space of `vectors`."""
        return self._context().sense_vectors(np.array(list(map(self._synset, senses)), np.int64))

    def spell(self, sense: Sense, ids: str = "synset") -> str:
        """A sense's id as another tool writes it: one of `polyseme.options.ID_STYLES`."""
        style = one_of("style of id", ids, options.ID_STYLES)
        if style == "synset" or (style == "sensekey" and sense.sensekey):
            return sense.id if style == "synset" else str(sense.sensekey)
        synset = require_synset(self.lexicon, sense.id)
        if style != "inventory":
            return spell(self.lexicon, synset, style)
        if not self._foreign_ids:
            raise OptionError("--ids inventory needs the ids to spell with. Give --inventory or --id-map.")
        return self._foreign_ids.get(synset, sense.id)

    def synset_id(self, spelling: str) -> str | None:
        """Our id for a synset in any spelling, the id map's included."""
        synset = self._id_map[spelling] if spelling in self._id_map else find_synset(self.lexicon, spelling)
        return self.lexicon.synset_ids[synset] if synset >= 0 else None

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (pickle.dumps(self._arguments), self.signature)

    def __repr__(self) -> str:
        return f"<Tagger lang={self.lang} {self.signature}>"

    def _synset(self, sense: Sense | str) -> int:
        return require_synset(self.lexicon, sense if isinstance(sense, str) else sense.id)

    def _context(self) -> "Context":
        if not self.pipeline.recipe.context:
            raise OptionError(f"The method {self.method} has no vectors. Use joint or joint-large.")
        return self.pipeline.recipe.context

    def _documents(
        self, texts: Iterable[str | Passage], request: Request | None = None
    ) -> Iterator[Document]:
        signature = f"{self.signature}|{request.signature}" if request else self.signature
        for group in self.pipeline.groups(texts):
            analyses = [analysis for prepared in group for analysis in prepared.analyses]
            words: dict[int, list[Word]] = {}
            for places, batch in self.pipeline.batches(analyses):
                decision = self.pipeline.decide(batch)
                found = self._results.words(batch, decision, request(batch, decision) if request else None)
                words.update(zip(places, found, strict=True))
            numbers = count()
            for prepared in group:
                yield prepared.document(signature, [words.pop(next(numbers)) for _ in prepared.parts])

    def _joined(self, join: tuple[str, ...]) -> tuple[str, ...] | None:
        # `all` is also Allar's code, which no lexicon is likely to have.
        if "all" in (lowered := [tag.lower() for tag in join]):
            return None
        return tuple(sorted({self.lexicon.language(tag) for tag in lowered if tag != "none"}))

    def _signature(self, lexicons: tuple[str, ...]) -> str:
        settings, plain = self.settings, Settings(self.method, None, None, None)
        fields = {
            "method": settings.method,
            "voice": settings.voice and own.name_of(settings.voice),
            "join": "all" if settings.join is None else ",".join(settings.join) or "none",
            "fusion": settings.fusion,
            "backoff": settings.backoff,
            **{
                name.replace("_", "-"): getattr(settings, name)
                for name in ("seed", "runs", "context", "pool", "min_score", "device", "wordnet_only")
                if getattr(settings, name) != getattr(plain, name)
            },
            **{str(name).lower(): value for name, value in sorted(settings.params.items())},
            "inventory": self._inventory and self._inventory.fingerprint,
            "lexicons": f"{','.join(('default', *lexicons))}@{self.lexicon.fingerprint[:8]}",
            "ja": "sudachi" if sudachi.is_installed() else None,
            "model": self._arguments["model"] and self.model.fingerprint()[:8],
            "weights": self.pipeline.recipe.weights,
            "version": __version__,
        }
        return "|".join(f"{name}:{value}" for name, value in fields.items() if value is not None)


def _unpickled(arguments: bytes, signature: str) -> Tagger:
    """A pool pickles `tagger.tag` anew for every task, so a process keeps the taggers that it was last sent."""
    return _loaded(arguments, signature, os.getpid())


@lru_cache(4)
def _loaded(arguments: bytes, _signature: str, _process: int) -> Tagger:
    return Tagger(**pickle.loads(arguments))


def _choice(what: str, value: str | None, allowed: tuple[str, ...]) -> str | None:
    return one_of(what, value, allowed) if value else next(iter(allowed), None)
