"""Multilingual word sense disambiguation: text in, a WordNet sense for each word out."""

from typing import TYPE_CHECKING, Any

from polyseme.document import Candidate, Document, Passage, Sense, Target, Token, Word
from polyseme.errors import DataError, InputError, OptionError, PolysemeError
from polyseme.lexicon.added.summary import AddedLexicon
from polyseme.version import __version__

if TYPE_CHECKING:
    from polyseme.lexicon.added.manage import add_lexicon, list_lexicons, remove_lexicon
    from polyseme.tagger import Tagger
    from polyseme.translation.frequencies import Frequencies

__all__ = [
    "AddedLexicon",
    "Candidate",
    "DataError",
    "Document",
    "Frequencies",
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
    "add_lexicon",
    "list_lexicons",
    "remove_lexicon",
]


def __getattr__(name: str) -> Any:
    # The tagger brings NumPy and Numba, which `polyseme --help` shouldn't wait for.
    if name == "Tagger":
        from polyseme.tagger import Tagger

        return Tagger
    if name == "Frequencies":
        from polyseme.translation.frequencies import Frequencies

        return Frequencies
    if name in ("add_lexicon", "list_lexicons", "remove_lexicon"):
        from polyseme.lexicon.added import manage

        return getattr(manage, name)
    raise AttributeError(f"module 'polyseme' has no attribute {name!r}")
