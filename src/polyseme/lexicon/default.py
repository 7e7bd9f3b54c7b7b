"""Opens the default lexicon with any added ones, and compiles it on first use."""

import os
from collections.abc import Iterable
from pathlib import Path

from polyseme.data.dictionary import Dictionary
from polyseme.lexicon.added.store import LexiconStore
from polyseme.lexicon.store import FORMAT, Lexicon
from polyseme.options import names
from polyseme.storage import bundle
from polyseme.storage.home import data_home


def compiled_path(home: Path) -> Path:
    return home / "cache" / f"lexicon-{FORMAT}-{Dictionary().fingerprint()}.safetensors"


def open_lexicon(
    home: str | os.PathLike[str] | None = None,
    nltk_data: Path | None = None,
    lexicons: str | Iterable[str] | None = (),
) -> Lexicon:
    """`lexicons` names added lexicons. Their senses of a word follow the default ones, in this order."""
    folder = data_home(home)
    stored = LexiconStore(folder)
    added = {name: stored.load(name) for name in names(lexicons)}

    def compile_store() -> bundle.Bundle:
        from polyseme.lexicon.compiler import compile_default
        from polyseme.lexicon.sources import DEFAULT_PACKAGES, corpora

        return compile_default(corpora(folder, DEFAULT_PACKAGES, nltk_data))

    store = bundle.cached(compiled_path(folder), compile_store)
    default = Lexicon(store, folder / "cache" / store.checksum)
    return stored.combined(default, added) if added else default
