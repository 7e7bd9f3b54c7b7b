"""Gets lexicons out of the `wn` package's database."""

from collections.abc import Iterable
from pathlib import Path

from polyseme.errors import DataError, OptionError


def export_installed(specifiers: Iterable[str], folder: Path) -> list[Path]:
    """Write each as WN-LMF, to a file of its own: an extension may not share one with its base."""
    try:
        import wn
    except ImportError as error:
        raise OptionError(
            'Reading wn\'s lexicons needs the wn extra: pip install ".[wn]" in a clone.'
        ) from error

    try:
        lexicons: dict[str, wn.Lexicon] = {}
        for specifier in specifiers:
            if not (found := wn.lexicons(lexicon=specifier)):
                installed = ", ".join(lexicon.specifier() for lexicon in wn.lexicons()) or "none"
                raise OptionError(
                    f"wn has no lexicon {specifier!r}; it has {installed}. "
                    "Install it with `python -m wn download`."
                )
            lexicons |= {lexicon.specifier(): lexicon for lexicon in found}
        paths = [folder / f"{number}.xml" for number in range(len(lexicons))]
        for lexicon, path in zip(lexicons.values(), paths, strict=True):
            wn.export([lexicon], path)
    except wn.Error as error:
        raise DataError(f"wn can't export its lexicons ({error}). Add their WN-LMF files instead.") from error
    return paths
