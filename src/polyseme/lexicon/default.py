"""Opens the default lexicon with any added ones, and compiles it on first use."""

import os
from collections.abc import Iterable
from pathlib import Path

from polyseme.home import data_home
from polyseme.lexicon import bundle
from polyseme.lexicon.added.shelf import Shelf
from polyseme.lexicon.store import FORMAT, Lexicon
from polyseme.options import names


def open_lexicon(
    home: str | os.PathLike[str] | None = None,
    nltk_data: Path | None = None,
    lexicons: str | Iterable[str] | None = (),
) -> Lexicon:
    """`lexicons` names added lexicons. Their senses of a word follow the default ones, in this order."""
    folder = data_home(home)
    shelf = Shelf(folder)
    added = {name: shelf.load(name) for name in names(lexicons)}

    def compile_store() -> bundle.Bundle:
        from polyseme.lexicon.compiler import compile_default
        from polyseme.lexicon.sources import DEFAULT_PACKAGES, corpora

        return compile_default(corpora(folder, DEFAULT_PACKAGES, nltk_data))

    store = bundle.cached(folder / "cache" / f"lexicon-{FORMAT}.safetensors", compile_store)
    default = Lexicon(store, folder / "cache" / store.checksum)
    return shelf.combined(default, added) if added else default
