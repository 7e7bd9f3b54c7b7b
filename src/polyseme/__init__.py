"""Multilingual word sense disambiguation: text in, a WordNet sense for each word out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from polyseme.document import Document, Passage, Target, Token
from polyseme.engine.evidence import Explanation
from polyseme.errors import CoverageWarning, DataError, InputError, OptionError, PolysemeError
from polyseme.lexicon.added.summary import AddedLexicon
from polyseme.version import __version__
from polyseme.word import Candidate, Sense, Word

if TYPE_CHECKING:
    from polyseme.engine.lexicons import add_lexicon, list_lexicons, remove_lexicon
    from polyseme.formats.records import rows
    from polyseme.learning.learn import Learned, learn
    from polyseme.model.folder import Model
    from polyseme.tagger import Tagger
    from polyseme.translation.frequencies import Frequencies

__all__ = [
    "AddedLexicon",
    "Candidate",
    "CoverageWarning",
    "DataError",
    "Document",
    "Explanation",
    "Frequencies",
    "InputError",
    "Learned",
    "Model",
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
    "learn",
    "list_lexicons",
    "remove_lexicon",
    "rows",
]


# These bring NumPy and Numba, which `polyseme --help` shouldn't wait for.
_LAZY = {
    "Tagger": "tagger",
    "Model": "model.folder",
    "learn": "learning.learn",
    "Learned": "learning.learn",
    "rows": "formats.records",
    "Frequencies": "translation.frequencies",
} | dict.fromkeys(("add_lexicon", "list_lexicons", "remove_lexicon"), "engine.lexicons")


def __getattr__(name: str) -> Any:
    if name in _LAZY:
        return getattr(import_module(f"polyseme.{_LAZY[name]}"), name)
    raise AttributeError(f"module 'polyseme' has no attribute {name!r}")
