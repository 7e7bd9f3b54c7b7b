"""A sense as the synset object of NLTK or of `wn`. Each library is imported when it is first asked for."""

from functools import cache
from typing import Any

from polyseme.errors import DataError, InputError, OptionError
from polyseme.storage.home import data_home


def to_nltk(synset_id: str) -> Any:
    offset, _, pos = synset_id.partition("-")
    if not (len(offset) == 8 and offset.isdecimal() and pos in ("n", "v", "a", "r")):
        raise InputError(f"{synset_id} comes from an added lexicon, and NLTK has only WordNet's synsets.")
    return _nltk_wordnet().synset_from_pos_and_offset(pos, int(offset))


@cache
def _nltk_wordnet() -> Any:
    """NLTK's own reader, so that our synsets work with those that the caller has from it."""
    try:
        import nltk.data
        from nltk.corpus import wordnet
    except ImportError:
        raise OptionError("to_nltk needs NLTK. Run: pip install nltk") from None

    # Our downloads are laid out as NLTK's are. They come last, so that the caller's own copy is preferred.
    if (home := str(data_home())) not in nltk.data.path:
        nltk.data.path.append(home)
    try:
        version = wordnet.get_version()
    except LookupError:
        raise DataError(
            f"NLTK finds no WordNet in its data folders or in {home}. "
            "Set NLTK_DATA to a folder that has it, or run: python -m nltk.downloader wordnet"
        ) from None
    except OSError as error:
        raise DataError(f"NLTK can't read its WordNet ({error}). Set NLTK_DATA to another copy.") from error
    if version != "3.0":
        raise DataError(
            f"NLTK's `wordnet` is version {version}, whose offsets aren't those of 3.0. "
            "Run: python -m nltk.downloader --force wordnet"
        )
    return wordnet


def to_wn(ili: str | None, wordnet: Any = None) -> Any:
    try:
        import wn
    except ImportError:
        raise OptionError("to_wn needs the wn package. Run: pip install wn") from None

    if wordnet is None or isinstance(wordnet, str):
        try:
            wordnet = wn.Wordnet(wordnet) if wordnet else wn.Wordnet(lang="en")
        except wn.Error:
            raise DataError(
                f"wn has no {f'lexicon {wordnet!r}' if wordnet else 'English lexicon'} installed. "
                f"Run: python -m wn download {wordnet or 'omw-en:1.4'}"
            ) from None
    # Without an ILI, `synsets` would return every synset.
    return next(iter(wordnet.synsets(ili=ili)), None) if ili else None
