"""A corpus's passages, each with its language and its place."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from polyseme.concordance.search import Place
from polyseme.document import Passage
from polyseme.errors import InputError
from polyseme.formats import registry
from polyseme.formats.entry import Entry
from polyseme.text.identify import Identifier

RUN_RECORDS = "_polyseme"
SAMPLE_DOCUMENTS = 50


def files_of(path: Path, any_extension: bool, note: Callable[[str], None]) -> Iterator[Path]:
    """A file itself, or a folder's files in order of name."""
    if not path.is_dir():
        yield path
        return
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != RUN_RECORDS)
        for file in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            if file.is_file() and (any_extension or registry.format_of(file.name, registry.READERS)):
                yield file
            else:
                note(f"Skipped {file}, which is in no format that is read.")


def placed(
    entries: Iterable[Entry], corpus: int, name: str, lang: str | None, identifier: Identifier
) -> Iterator[tuple[Place, Passage]]:
    """A file is taken to be in one language, since identifying each passage would take longer than the search."""
    entries = iter(entries)
    first = list(islice(entries, SAMPLE_DOCUMENTS))
    if not lang and not all(entry.passage.lang for entry in first):
        try:
            lang = identifier.language("\n".join(entry.passage.text[:100] for entry in first))
        except InputError as error:
            raise InputError(f"{name}: {error}") from error
    for entry in chain(first, entries):
        if own := entry.passage.lang or lang or identifier.sure(entry.passage.text):
            yield Place(corpus, name, entry.line), replace(entry.passage, lang=own)
