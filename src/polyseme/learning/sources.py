"""Labelled passages from the files that `learn` reads. A label is a target's `synset`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from polyseme.data.dictionary import unbracketed
from polyseme.document import Passage, Target
from polyseme.errors import OptionError
from polyseme.evaluation.scoring import key_beside, read_key
from polyseme.formats import registry
from polyseme.formats.entry import Entry
from polyseme.lexicon.added.draft import Draft
from polyseme.lexicon.spelling import fold
from polyseme.text.finder import Finder

TABLES = ("csv", "tsv")
_SYNSET = re.compile(r"[\t|]Synset=([^|\s]+)")


def format_of(path: Path) -> str:
    format = registry.format_of(str(path), registry.READERS)
    if format not in ("jsonl", "json", "conllu", "xml", *TABLES):
        raise OptionError(
            f"{path} can hold no labels. Give JSON Lines whose targets have a synset, CoNLL-U with Synset=, "
            "Raganato XML with its key, or a lexicon table with an example column."
        )
    return str(format)


def labelled(path: Path, encoding: str | None, gold: Path | None) -> Iterator[Passage]:
    format = format_of(path)
    entries = registry.read(path, format, encoding)
    if format == "conllu":
        yield from map(_from_misc, entries)
    elif format == "xml":
        key = read_key(gold or key_beside(path), encoding)
        for passage in (entry.passage for entry in entries):
            targets = (
                t._replace(synset=min(key.get(str(t.id), ()), default=None)) for t in passage.targets or ()
            )
            yield replace(passage, targets=tuple(targets))
    else:
        yield from (entry.passage for entry in entries)


def _from_misc(entry: Entry) -> Passage:
    lines, tokens, rows = entry.original
    found = ((token, _SYNSET.search(lines[row])) for token, row in zip(tokens, rows, strict=True))
    return replace(
        entry.passage,
        targets=tuple(
            Target(token.start, token.end, token.lemma, token.pos, match[1])
            for token, match in found
            if match
        ),
    )


def table_examples(draft: Draft) -> Iterator[tuple[str, str, str, list[str]]]:
    """Each example of a table with its language, its concept's id, and that concept's lemmas there."""
    ids, languages, lemmas = list(draft.ids), list(draft.languages), dict[tuple[int, int], list[str]]()
    for concept, lang, lemma in zip(
        draft.lemmas.concepts, draft.lemmas.langs, draft.lemmas.texts, strict=True
    ):
        lemmas.setdefault((concept, lang), []).append(lemma)
    for concept, lang, text in zip(
        draft.examples.concepts, draft.examples.langs, draft.examples.texts, strict=True
    ):
        yield text, languages[lang], ids[concept], lemmas.get((concept, lang), [])


def located(finder: Finder, example: str, id: str, lemmas: list[str]) -> Passage:
    """An example with its word as the target: the one in [brackets], or else the first form of a lemma."""
    text, spans = unbracketed(example)
    for lemma in sorted(lemmas, key=len, reverse=True):
        key = fold(lemma, finder.lang)
        words = (part for sentence in finder.find(text) for word in sentence for part in (word, *word.parts))
        found = [word[:2] for word in words if key in finder.keys(text[word.start : word.end], word)]
        # The lexicon doesn't have the user's own words yet.
        found += [
            match.span() for match in re.finditer(rf"\b{re.escape(lemma)}\w{{0,3}}\b", text, re.IGNORECASE)
        ]
        if fitting := [span for span in found if not spans or span[0] == spans[0][0]]:
            return Passage(text, lang=finder.lang, targets=(Target(*fitting[0], lemma, synset=id),))
    return Passage(text, lang=finder.lang, targets=tuple(Target(*span, synset=id) for span in spans[:1]))
