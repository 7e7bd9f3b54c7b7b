"""Adding, listing and removing lexicons."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from polyseme.errors import DataError, OptionError
from polyseme.lexicon.added.draft import Draft
from polyseme.lexicon.added.installed import export_installed
from polyseme.lexicon.added.lmf import read_lmf
from polyseme.lexicon.added.packing import pack
from polyseme.lexicon.added.store import LexiconStore
from polyseme.lexicon.added.summary import AddedLexicon, summary_of
from polyseme.lexicon.added.tab import read_tab
from polyseme.lexicon.added.table import read_table
from polyseme.lexicon.default import open_lexicon
from polyseme.lexicon.languages import language_code
from polyseme.options import LEXICON_FORMATS, names, one_of
from polyseme.storage.home import data_home
from polyseme.storage.progress import progress
from polyseme.text.identify import Identifier

PathLike = str | os.PathLike[str]
_EXTENSIONS = {".tsv": "tsv", ".csv": "tsv", ".txt": "tsv", ".xml": "lmf", ".tab": "omw"}


def add_lexicon(
    *files: PathLike,
    name: str | None = None,
    wn: str | Iterable[str] | None = (),
    format: str | None = None,
    lang: str | None = None,
    encoding: str | None = None,
    replace: bool = False,
    home: PathLike | None = None,
) -> AddedLexicon:
    """Import files as one lexicon, for `Tagger(lexicons=name)`. If this raises, nothing has changed.

    Args:
        files: Tables, WN-LMF or OMW tab files, plain or packed as `.gz` or `.xz`.
        name: By default the first file's, without its extensions.
        wn: Lexicons that the `wn` package has installed, such as `odenet:1.4`.
        format: `tsv`, `lmf` or `omw`, where the extension doesn't say.
        lang: The language of rows that state none.
        encoding: Of files that are not UTF-8 and have no BOM.
        replace: Whether a lexicon of this name may be overwritten.
        home: The data folder, in place of `POLYSEME_HOME`.
    """
    paths, specifiers = [Path(file).expanduser() for file in files], names(wn)
    if not (paths or specifiers):
        raise OptionError(
            "There is nothing to add. Give a file, or --wn with a lexicon that wn has installed."
        )
    if lang is not None and language_code(lang) is None:
        raise OptionError(f"{lang!r} is no language code. Use one such as en, deu or pt-BR.")
    formats = [one_of("format", format, LEXICON_FORMATS) if format else _format_of(path) for path in paths]
    if name is None:
        stem = _unpacked(paths[0]).stem if paths else specifiers[0].partition(":")[0]
        name = re.sub(r"[^\w.-]+", "-", stem.lower()).strip("-")
    stored = LexiconStore(data_home(home))
    stored.require_free(name, replace)

    base, draft = open_lexicon(home), Draft(lang)
    with progress(f"Reading {name}"), TemporaryDirectory() as scratch:
        wordnets = export_installed(specifiers, Path(scratch)) if specifiers else []
        read_lmf(wordnets, None, draft)
        read_lmf([path for path, kind in zip(paths, formats, strict=True) if kind == "lmf"], encoding, draft)
        for path, kind in zip(paths, formats, strict=True):
            if kind == "omw":
                read_tab(path, encoding, draft)
            elif kind == "tsv":
                read_table(path, encoding, draft, name, Identifier(base).sure)
        added = pack(draft, base, name)
    stored.save(name, added, replace)
    return summary_of(name, added.meta)


def list_lexicons(home: PathLike | None = None) -> list[AddedLexicon]:
    """The added lexicons, by name. One that can't be opened is listed with its `problem`."""
    stored = LexiconStore(data_home(home))

    def summary(name: str) -> AddedLexicon:
        try:
            return summary_of(name, stored.load(name).meta)
        except DataError as error:
            return AddedLexicon(name, problem=str(error))

    return [summary(name) for name in stored.names()]


def remove_lexicon(name: str, home: PathLike | None = None) -> None:
    """Delete an added lexicon, and whatever was cached from it."""
    LexiconStore(data_home(home)).remove(name)


def _unpacked(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in (".gz", ".xz") else path


def _format_of(path: Path) -> str:
    if kind := _EXTENSIONS.get(_unpacked(path).suffix.lower()):
        return kind
    raise OptionError(
        f"Can't tell the format of {path}, as it ends in none of {', '.join(_EXTENSIONS)}. Unpack an archive, "
        f"save a workbook as tab-separated text, or give --format {'|'.join(LEXICON_FORMATS)}."
    )
