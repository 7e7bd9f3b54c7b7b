"""Opens the default lexicon, and compiles it on first use."""

import os
from pathlib import Path

from polyseme.home import data_home
from polyseme.lexicon import bundle
from polyseme.lexicon.store import FORMAT, Lexicon


def open_lexicon(home: str | os.PathLike[str] | None = None, nltk_data: Path | None = None) -> Lexicon:
    folder = data_home(home)

    def compile_store() -> bundle.Bundle:
        from polyseme.lexicon.compiler import compile_default
        from polyseme.lexicon.sources import DEFAULT_PACKAGES, corpora

        return compile_default(corpora(folder, DEFAULT_PACKAGES, nltk_data))

    store = bundle.cached(folder / "cache" / f"lexicon-{FORMAT}.safetensors", compile_store)
    return Lexicon(store, folder / "cache" / store.checksum)
