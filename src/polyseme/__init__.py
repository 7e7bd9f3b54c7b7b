"""Multilingual word sense disambiguation: text in, a WordNet sense for each word out."""

from typing import TYPE_CHECKING, Any

from polyseme.document import Candidate, Document, Passage, Sense, Target, Token, Word
from polyseme.errors import DataError, InputError, OptionError, PolysemeError
from polyseme.version import __version__

if TYPE_CHECKING:
    from polyseme.tagger import Tagger

__all__ = [
    "Candidate",
    "DataError",
    "Document",
    "InputError",
    "OptionError",
    "Passage",
    "PolysemeError",
    "Sense",
    "Tagger",
    "Target",
    "Token",
    "Word",
    "__version__",
]


def __getattr__(name: str) -> Any:
    # The tagger brings NumPy and Numba, which `polyseme --help` shouldn't wait for.
    if name == "Tagger":
        from polyseme.tagger import Tagger

        return Tagger
    raise AttributeError(f"module 'polyseme' has no attribute {name!r}")
