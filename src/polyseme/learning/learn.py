"""`polyseme.learn`."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from polyseme.document import Passage
from polyseme.errors import InputError, OptionError
from polyseme.learning import sources
from polyseme.learning.labelling import Labeller
from polyseme.learning.validation import cross_validate
from polyseme.lexicon import uses
from polyseme.lexicon.added.draft import Draft
from polyseme.lexicon.added.packing import pack, unpack
from polyseme.lexicon.added.store import LexiconStore
from polyseme.lexicon.added.table import read_table
from polyseme.lexicon.default import open_lexicon
from polyseme.lexicon.ids import find_synset
from polyseme.lexicon.store import Lexicon
from polyseme.options import DEFAULT_METHOD, LEARNED_METHODS, one_of
from polyseme.storage.home import data_home
from polyseme.tagger import Tagger
from polyseme.text.identify import Identifier
from polyseme.text.mixed import UNDETERMINED
from polyseme.text.surroundings import Surroundings

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Learned:
    """What `learn` did.

    Attributes:
        name: What `lexicons=` calls the lexicon.
        added: How many labelled uses were read.
        uses: How many the lexicon now holds.
        new_senses: The labels that became concepts of your own.
        unused: What couldn't be used, and how often.
        tested: On how many uses the next two were measured.
        before: The percentage of them that the method gets right without any labels.
        after: The same with the labels of all the other sentences.
    """

    name: str
    added: int
    uses: int
    new_senses: tuple[str, ...]
    unused: Mapping[str, int]
    tested: int
    before: float
    after: float


def learn(
    *labelled: PathLike | Passage,
    name: str,
    lang: str | None = None,
    method: str | None = None,
    gold: PathLike | None = None,
    encoding: str | None = None,
    replace: bool = False,
    home: PathLike | None = None,
) -> Learned:
    """Keep labelled uses in an added lexicon, for `Tagger(lexicons=name)`. Bad input changes nothing.

    Args:
        labelled: Files, or passages whose targets have a `synset`: an id, one of your own, `name` or `none`.
        name: The lexicon. One that exists is added to, and a use that is labelled again takes its new label.
        lang: The language of texts that state none. By default it is identified.
        method: The one to cross-validate. The lexicon serves every learned method.
        gold: The key of Raganato XML, if it isn't beside the file.
        encoding: Of files that are not UTF-8 and have no BOM.
        replace: Start the lexicon afresh.
        home: The data folder, in place of `POLYSEME_HOME`.
    """
    method = one_of("method that learns", method or DEFAULT_METHOD, LEARNED_METHODS)
    if not labelled:
        raise OptionError("There is nothing to learn from. Give a file of labelled text.")
    stored, base = LexiconStore(data_home(home)), open_lexicon(home)
    stored.require_free(name, replace=True)
    draft, identifier = Draft(lang and base.language(lang)), Identifier(base)
    given = [each if isinstance(each, Passage) else Path(each).expanduser() for each in labelled]
    tables = [each for each in given if isinstance(each, Path) and sources.format_of(each) in sources.TABLES]
    for table in tables:
        read_table(table, encoding, draft, name, identifier.sure)
    examples = list(sources.table_examples(draft))
    passages = [
        passage
        for each in given
        if each not in tables
        for passage in (
            [each]
            if isinstance(each, Passage)
            else sources.labelled(each, encoding, Path(gold) if gold else None)
        )
    ]
    with stored.editing(name):
        old = stored.load(name) if name in stored.names() and not replace else None
        if old:
            unpack(old, draft)
        labeller = Labeller(base, draft)
        for text, code, id, lemmas in examples:
            if code not in base.languages:
                labeller.unused["examples in a language that the lexicon lacks"] += 1
                continue
            listed = lemmas or _lemmas_of(base, id, code)
            passages.append(sources.located(labeller.finder(code), text, id, listed))
            labeller.unused["examples whose word wasn't found; put it in [brackets]"] += not passages[
                -1
            ].targets
        new = list(_uses(labeller, base, identifier, passages, lang))
        unused = +labeller.unused
        if not new:
            why = "".join(f" There are {count:,} {what}." for what, count in unused.items())
            raise InputError(f"No label was found.{why} A label is a target's synset, or a table's example.")
        kept = list({use[:4]: use for use in (*(uses.unpack(old.arrays) if old else ()), *new)}.values())
        stored.save(name, pack(draft, base, name, kept), replace=True)
    accuracy = cross_validate(Tagger(method=method, lexicons=name, home=home).pipeline, kept)
    return Learned(name, len(new), len(kept), tuple(labeller.new_senses), dict(unused), *accuracy)


def _lemmas_of(base: Lexicon, id: str, lang: str) -> list[str]:
    synset = find_synset(base, id)
    return [base.lemma(entry) for entry in base.entries_of(synset, lang)] if synset >= 0 else []


def _uses(
    labeller: Labeller, base: Lexicon, identifier: Identifier, passages: list[Passage], lang: str | None
) -> Iterator[uses.Use]:
    named = (passage if passage.lang or not lang else replace(passage, lang=lang) for passage in passages)
    for passage in Surroundings(identifier, records=True)(named):
        code = passage.lang or (passage.around if passage.around != UNDETERMINED else None)
        if code := code or identifier.sure(passage.text):
            yield from labeller.uses(passage, base.language(code))
        else:
            labeller.unused["labels in a text whose language is unclear; give --lang"] += len(
                passage.targets or ()
            )
