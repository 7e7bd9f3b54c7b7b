"""Which language a text is in: py3langid's byte n-grams, checked against word frequencies."""

from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import regex

from polyseme.errors import InputError
from polyseme.lexicon.languages import MAIN_LANGUAGES, language_code
from polyseme.lexicon.spelling import fold
from polyseme.lexicon.store import Lexicon
from polyseme.storage.bundle import Bundle
from polyseme.storage.columns import Arrays, Index, starts_of
from polyseme.storage.progress import progress
from polyseme.text.splitting import ADDRESS, UNSPACED

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_LETTER = regex.compile(r"\p{L}")
_WORD = regex.compile(rf"[[\p{{L}}\p{{M}}]--{UNSPACED}]+", regex.V1)
_SAMPLE = 1000
"""Characters. More would seldom change the answer."""

# Varieties that the lexicon files together, and py3langid's codes that are not the lexicon's.
_FILED_UNDER = {"bs": "hr", "no": "nb", "ary": "ar", "arz": "ar", "wuu": "zh", "yue": "zh"}
_WORDFREQ_CODES = {"sh": ("hr", "bs", "sr"), "nb": ("no",), "fil": ("tl",), "ar": ("ar", "ary", "arz")}
# Their wordnets share most of their words, so doubt between the two is no reason to refuse.
_TWINS = {"id": "ms", "ms": "id"}

_UNSEEN = 1.5
"""On the Zipf scale, for a word that a language's list lacks. The lists go down to 3."""
_IN_LEXICON = 2.8
"""For a word that the list lacks and the lexicon has."""
_WORD_WEIGHT = 3.0
_MAIN_BONUS = 1.5
_UNLISTED_DEFICIT = 0.4
"""Per word, how much less well than the best list a language without a list is taken to explain it."""
_UNLISTED_ZIPF = 3.0
"""And what it is taken to make of a word that the best list lacks."""
_SHARPNESS = 2.0
_SURE = 0.75
_LEAST_KNOWN = 0.4
_ENOUGH_WORDS = 4


class Identifier:
    """Threads can share one."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def language(self, text: str) -> str | None:
        """The lexicon's code, or None for a text without letters."""
        if not (letter := _LETTER.search(text)):
            return None
        window = text[letter.start() : letter.start() + 4 * _SAMPLE]
        sample = ADDRESS.sub(" ", window).strip()[:_SAMPLE] or window[:_SAMPLE]
        # Tokenised French, such as `c' est`, looks like Walloon.
        shares, known = self._weigh(sample.replace("' ", "'"))
        best, second = sorted(shares, key=shares.__getitem__, reverse=True)[:2]
        if shares[best] + shares.get(_TWINS.get(best, ""), 0) < _SURE or not known or best == "zxx":
            guesses = " or ".join(code for code in (best, second) if code != "zxx")
            raise InputError(
                f"Can't tell the language of {sample[:40]!r} (perhaps {guesses}). Name it with --lang."
            )
        if (code := language_code(best)) not in self._lexicon.languages:
            raise InputError(
                f"{sample[:40]!r} seems to be in {best!r}, which the lexicon lacks. "
                "If it is in another language, name that with --lang."
            )
        return code

    def _weigh(self, sample: str) -> tuple[dict[str, float], bool]:
        """Each language's probability, and whether the likeliest one knows enough of the words."""
        labels = self._model.labels
        by_bytes = dict(self._model.rank(sample))
        zipfs = self._zipfs(_WORD.findall(fold(sample, "")))
        listed = self._bundle.arrays["listed"]
        evidence = zipfs.sum(axis=0)
        fittest = zipfs[:, np.argmax(np.where(listed, evidence, -1))]
        evidence[~listed] = np.where(fittest > _UNSEEN, fittest - _UNLISTED_DEFICIT, _UNLISTED_ZIPF).sum()

        scores = np.array([by_bytes[label] for label in labels]) + _WORD_WEIGHT * evidence
        # The square root is py3langid's own calibration.
        scores /= np.sqrt(len(sample.encode("utf-8", "surrogatepass")))
        codes = [_FILED_UNDER.get(label, label) for label in labels]
        if not regex.search(r"\p{Cyrillic}", sample):
            codes[labels.index("sr")] = "hr"
        scores += _MAIN_BONUS * np.array([label in MAIN_LANGUAGES or label == "no" for label in labels])
        weights = np.exp(_SHARPNESS * (scores - scores.max()))
        shares: defaultdict[str, float] = defaultdict(float)
        for code, share in zip(codes, (weights / weights.sum()).tolist(), strict=True):
            shares[code] += share
        top = int(np.argmax(scores))
        checkable = listed[top] and len(zipfs) >= _ENOUGH_WORDS
        return shares, not checkable or float(np.mean(zipfs[:, top] > _UNSEEN)) >= _LEAST_KNOWN

    def _zipfs(self, words: list[str]) -> np.ndarray:
        """A row for each word, with its frequency in each language."""
        arrays = self._bundle.arrays
        index = Index(arrays, "words")
        zipfs = np.full((len(words), len(arrays["listed"])), _UNSEEN)
        for row, word in enumerate(words):
            if (found := index.find(word)) >= 0:
                start, end = arrays["starts"][found : found + 2].tolist()
                zipfs[row, arrays["columns"][start:end]] = arrays["zipfs"][start:end]
            else:
                for column, lang in self._main_columns:
                    if self._lexicon.find_word(lang, word) >= 0:
                        zipfs[row, column] = _IN_LEXICON
        return zipfs

    @cached_property
    def _main_columns(self) -> list[tuple[int, str]]:
        codes = enumerate(_FILED_UNDER.get(label, label) for label in self._model.labels)
        return [(column, code) for column, code in codes if code in MAIN_LANGUAGES]

    @cached_property
    def _bundle(self) -> Bundle:
        return self._lexicon.default.derived("identifier-1", _compile)

    @cached_property
    def _model(self) -> "LanguageIdentifier":
        from py3langid.langid import LanguageIdentifier

        arrays, meta, _ = self._bundle
        return LanguageIdentifier(
            arrays["weights"],
            arrays["priors"],
            meta["classes"],
            arrays["moves"].data,
            arrays["outputs"].data,
            tk_row=arrays["rows"].data,
        )


def _compile() -> Bundle:
    """py3langid unpacks its model at every start, which takes longer than tagging a sentence."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    with progress("Compiling the language identifier"):
        model = LanguageIdentifier.from_model_file(MODEL_FILE)
        arrays = {
            "weights": model.nb_ptc,
            "priors": model.nb_pc,
            "moves": np.asarray(model.tk_nextmove),
            "rows": np.asarray(model.tk_row),
            "outputs": np.asarray(model.tk_output, np.int32),
        }
        return Bundle(arrays | _frequencies(model.labels), {"classes": model.nb_classes})


def _frequencies(labels: list[str]) -> Arrays:
    import wordfreq

    listed = np.zeros(len(labels), bool)
    words: defaultdict[str, dict[int, float]] = defaultdict(dict)
    for lang, path in sorted(wordfreq.available_languages("small").items()):
        columns = [labels.index(code) for code in _WORDFREQ_CODES.get(lang, (lang,)) if code in labels]
        # These lists hold pieces of words, which can't be found without a segmenter.
        if lang in ("ja", "ko", "zh"):
            continue
        listed[columns] = True
        for centibels, bucket in enumerate(wordfreq.read_cBpack(path)):
            for word in bucket:
                frequencies = words[fold(word, "")]
                for column in columns:
                    frequencies.setdefault(column, wordfreq.cB_to_zipf(-centibels))
    return Index.pack("words", list(words)) | {
        "listed": listed,
        "starts": starts_of([len(row) for row in words.values()]).astype(np.int32),
        "columns": np.array([column for row in words.values() for column in row], np.uint8),
        "zipfs": np.array([zipf for row in words.values() for zipf in row.values()], np.float16),
    }
