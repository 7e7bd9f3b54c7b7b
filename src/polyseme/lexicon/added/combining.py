"""Lays added lexicons on top of the default one, as one store."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain

import numpy as np

from polyseme.errors import OptionError
from polyseme.lexicon import uses
from polyseme.lexicon.added.draft import DEFAULT_POS
from polyseme.lexicon.added.edges import definition_links, fresh_edges
from polyseme.lexicon.builder import Builder, with_edges
from polyseme.lexicon.languages import language_code
from polyseme.lexicon.store import Edge, Lexicon, Source
from polyseme.storage.bundle import Bundle
from polyseme.storage.columns import Strings
from polyseme.storage.progress import progress


class _Part:
    """One added lexicon, with the synset that each of its ids has in the combined store, or -1."""

    def __init__(self, name: str, added: Bundle) -> None:
        self.name, self.arrays, self.meta = name, added.arrays, added.meta
        # Serbian and Bosnian once had codes of their own in the lexicon.
        self.languages = [language_code(lang) or lang for lang in added.meta["languages"]]
        self.uses = uses.unpack(added.arrays)
        self.ids = Strings(added.arrays, "id")
        self.synsets = np.full(len(self.ids), -1, np.int32)

    def rows(self, kind: str) -> Iterator[tuple[int, str, str, int]]:
        """Synset, language, text and count of each row that doesn't dangle."""
        arrays, languages = self.arrays, self.languages
        columns = (
            self.synsets[arrays[f"{kind}_id"]].data,
            arrays[f"{kind}_lang"].data,
            arrays[f"{kind}_count"].data,
        )
        for synset, lang, count, text in zip(*columns, Strings(arrays, kind), strict=True):
            if synset >= 0:
                yield synset, languages[lang], text, count

    @cached_property
    def claims(self) -> dict[str, tuple[str, str]]:
        """The POS and the first English definition of each id that it defines."""
        rows = zip(self.arrays["definition_id"].data, self.arrays["definition_lang"].data, strict=True)
        english: dict[int, str] = {}
        for (at, lang), text in zip(rows, Strings(self.arrays, "definition"), strict=True):
            if self.meta["languages"][lang] == "en":
                english.setdefault(at, text)
        defined = enumerate(Strings(self.arrays, "pos"))
        return {self.ids[at]: (pos, english.get(at, "")) for at, pos in defined if pos}


def unlisted(base: Lexicon, labelled: Iterable[uses.Use]) -> list[uses.Use]:
    """The uses whose word, or whose sense of it, the default lexicon lacks."""

    def is_listed(use: uses.Use) -> bool:
        senses = (base.synset_ids[base.entry_synset[entry]] for entry in base.lookup(use.lemma, use.lang))
        return use.label in (uses.AS_NAME, uses.AS_NONE) or use.label in senses

    return [use for use in labelled if not is_listed(use)]


def combine(base: Lexicon, added: Mapping[str, Bundle]) -> Bundle:
    parts = [_Part(name, bundle) for name, bundle in added.items()]
    with progress(f"Joining {', '.join(added)} to the lexicon"):
        store, languages = _build(base, parts)
        lexicon = Lexicon(store)
        defined = (
            (at, lang, lexicon.definitions[at]) for at, lang in enumerate(languages, len(base)) if lang
        )
        store = with_edges(store, Edge.DEFINITION, definition_links(lexicon, defined))
        ends = np.concatenate([part.synsets[part.arrays["edges"]] for part in parts])
        store = with_edges(store, Edge.ADDED, fresh_edges(base, ends[(ends >= 0).all(axis=1)]))
    about = {
        "added": [(name, bundle.checksum) for name, bundle in added.items()],
        "added_languages": sorted(
            {lang for part in parts for lang in part.languages}
            | {use.lang for part in parts for use in unlisted(base, part.uses)}
        ),
    }
    return Bundle(store.arrays, {**store.meta, **about})


def _build(base: Lexicon, parts: list[_Part]) -> tuple[Bundle, list[str]]:
    """The store without the new edges, and the language of each new concept's definition."""
    builder = Builder(base)
    concepts = _number(base, parts)
    definitions, languages, examples = [""] * len(concepts), [""] * len(concepts), [""] * len(concepts)
    native = {
        (synset, lang, text)
        for lang in {lang for part in parts for lang in part.languages} & set(base.languages)
        for synset, text in base.native_definitions(lang)
    }
    for synset, lang, text, _ in chain.from_iterable(part.rows("definition") for part in parts):
        if lang != "en" and (synset, lang, text) not in native:
            builder.add_definition(lang, synset, text)
        at = synset - len(base)
        if at >= 0 and (not languages[at] or lang == "en" != languages[at]):
            definitions[at], languages[at] = text, lang
    for synset, lang, text, _ in chain.from_iterable(part.rows("example") for part in parts):
        if (at := synset - len(base)) >= 0 and lang == "en":
            examples[at] += f"\n{text}" if examples[at] else text
    for concept, definition, example in zip(concepts, definitions, examples, strict=True):
        builder.add_synset(*concept, definition, example)
    for part in parts:
        about = part.meta["about"]
        source = builder.add_source(Source(f"+{part.name}", **about | {"title": about["title"] or part.name}))
        for synset, lang, lemma, count in part.rows("lemma"):
            builder.add_entry(lang, lemma, synset, source, count)
        for use in unlisted(base, part.uses):
            if (synset := builder.find_synset(use.label)) >= 0:
                builder.add_entry(use.lang, use.lemma, synset, source)
    return builder.finish(), languages


def _number(base: Lexicon, parts: list[_Part]) -> list[tuple[str, str, str]]:
    """Fill each part's `synsets`, and return the id, POS and supersense of each new concept.

    Parts share a concept if they give it the same id or the same ILI, and one may use an id that another defines.
    """
    concepts: list[tuple[str, str, str]] = []
    by_id: dict[str, int] = {}
    by_ili: dict[str, int] = {}
    for part in parts:
        columns = (Strings(part.arrays, name) for name in ("id", "link", "pos", "supersense"))
        for at, (id, link, pos, supersense) in enumerate(zip(*columns, strict=True)):
            if pos:
                synset = by_ili.get(link, by_id.get(id, -1))
                if synset < 0:
                    synset = len(base) + len(concepts)
                    concepts.append((id, pos.replace(DEFAULT_POS, "n"), supersense))
                elif link not in by_ili:
                    _require_agreement(parts[: parts.index(part) + 1], id)
                if link:
                    by_ili[link] = synset
            elif not link or (synset := base.synset_ids.find(link)) < 0:
                continue
            part.synsets[at] = synset
            by_id.setdefault(id, synset)
    for part in parts:
        for at in np.flatnonzero(part.synsets < 0).tolist():
            part.synsets[at] = by_id.get(part.ids[at], -1)
    return concepts


def _require_agreement(parts: list[_Part], id: str) -> None:
    """Two lexicons that both number their concepts from 1 must not be merged."""
    claims = {part.name: part.claims[id] for part in parts if id in part.claims}
    if any(len(set(said) - {"", DEFAULT_POS}) > 1 for said in zip(*claims.values(), strict=True)):
        raise OptionError(
            f"The lexicons {' and '.join(claims)} use the id {id!r} for different concepts. "
            "Give each one's ids a prefix of its own, or name only one of them."
        )
