"""Finding the corpora that the lexicon is compiled from."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from polyseme.errors import DataError
from polyseme.lexicon.packages import Catalogue, Corpus

DEFAULT_PACKAGES = ("wordnet", "omw-1.4", "extended_omw", "semcor", "stopwords")


def corpora(home: Path, names: Sequence[str], nltk_data: Path | None = None) -> dict[str, Mapping[str, bytes]]:
    """For each NLTK package, a read-only mapping from the path of a file inside it to its checked content."""
    packages = Catalogue.shipped().packages
    folders = [nltk_data, *os.environ.get("NLTK_DATA", "").split(os.pathsep)]
    found: dict[str, Mapping[str, bytes]] = {}
    for name in names:
        for folder in filter(None, folders):
            if (location := Path(folder, "corpora", name)).exists():
                found[name] = Corpus(packages[name], location)
                break
        else:
            raise DataError(f"No NLTK data folder holds {name}. Name one in NLTK_DATA.")
    return found
