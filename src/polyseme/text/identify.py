"""Which language a text is in: py3langid's byte n-grams, checked against word frequencies."""

from collections import defaultdict
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import regex

from polyseme.errors import InputError
from polyseme.lexicon.languages import MAIN_LANGUAGES, language_code, language_name, reported_code
from polyseme.lexicon.spelling import fold
from polyseme.lexicon.store import Lexicon
from polyseme.storage.bundle import Bundle
from polyseme.storage.columns import Arrays, Index, starts_of
from polyseme.storage.progress import progress
from polyseme.text.splitting import ADDRESS, MARKUP, UNSPACED

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_LETTER = regex.compile(r"\p{L}")
_WORD = regex.compile(rf"[[\p{{L}}\p{{M}}]--{UNSPACED}]+", regex.V1)
_UNLISTED_SCRIPT = regex.compile(rf"[{UNSPACED}\p{{Hangul}}]", regex.V1)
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
_SHORT_WORDS = 6
_COMMON_ENGLISH, _CLEARLY_LIKELIER = 3.0, 1.0
"""On the Zipf scale: what each word of a short English text has, and another language's lead for each word."""
_NAME_WORDS = 5
_CLEAR_ODDS = 9.0
"""The log-odds by which another language must lead that of the text around."""


class Evidence(NamedTuple):
    shares: dict[str, float]
    """Each language's probability."""
    known: bool
    """Whether the likeliest language knows enough of the words."""

    def sure(self) -> str | None:
        best = max(self.shares, key=self.shares.__getitem__)
        share = self.shares[best] + self.shares.get(_TWINS.get(best, ""), 0)
        return best if share >= _SURE and self.known and best != "zxx" else None


class Identifier:
    """Threads can share one."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._zipfs_of = lru_cache(1 << 15)(self._look_up)

    def language(self, text: str) -> str | None:
        """The language of a text that stands alone, or None if it has no letters. Doubt is an error."""
        if not (sample := _sample(text)):
            return None
        zipfs = self._zipfs(sample)
        if self._is_short_english(sample, zipfs):
            return "en"
        evidence = self._weigh(sample, zipfs)
        if not (best := evidence.sure()):
            likeliest = sorted(evidence.shares, key=evidence.shares.__getitem__, reverse=True)[:2]
            guesses = " or ".join(f"{language_name(code)} ({code})" for code in likeliest if code != "zxx")
            raise InputError(
                f"Can't tell the language of {sample[:40]!r}, perhaps {guesses}. Name it with --lang."
            )
        if not (code := self._code(best)):
            raise InputError(
                f"{sample[:40]!r} seems to be in {language_name(best)}, which the lexicon lacks. "
                "If it is in another language, name that with --lang."
            )
        return code

    def sure(self, text: str) -> str | None:
        """`language`, but None where that is in doubt."""
        try:
            return self.language(text)
        except InputError:
            return None

    def is_too_short(self, text: str) -> bool:
        """Whether the text around a piece is a better guide than its own few words, as for a heading."""
        sample = _sample(text)
        return len(sample.split()) < _ENOUGH_WORDS and not _UNLISTED_SCRIPT.search(sample)

    def amid(self, text: str, around: str, odds: float = _CLEAR_ODDS) -> str:
        """The language of a piece of a text in the language `around`: that one, unless it is clearly another."""
        if not (sample := _sample(text)):
            return around
        zipfs, column = self._zipfs(sample), self._columns.get(around)
        if not _UNLISTED_SCRIPT.search(sample):
            totals = zipfs.sum(axis=0)
            if column is not None and totals[column] >= max(totals.max() - 1, _COMMON_ENGLISH * len(zipfs)):
                return around
            if len(zipfs) <= _NAME_WORDS and not any(word.islower() for word in _WORD.findall(sample)):
                odds *= 2  # It may well be a name.
        evidence = self._weigh(sample, zipfs)
        best = evidence.sure()
        own = evidence.shares.get(around, 0) + evidence.shares.get(_TWINS.get(around, ""), 0)
        return (best and own < np.exp(-odds) and self._code(best)) or around

    def _code(self, label: str) -> str | None:
        code = language_code(label)
        return reported_code(label, code) if code and code in self._lexicon.languages else None

    def _is_short_english(self, sample: str, zipfs: np.ndarray) -> bool:
        if not 0 < len(zipfs) <= _SHORT_WORDS or _UNLISTED_SCRIPT.search(sample):
            return False
        english = zipfs[:, self._columns["en"]]
        lead = zipfs.sum(axis=0).max() - english.sum()
        return bool(english.min() >= _COMMON_ENGLISH and lead < _CLEARLY_LIKELIER * len(zipfs) ** 0.5)

    def _weigh(self, sample: str, zipfs: np.ndarray) -> Evidence:
        labels = self._model.labels
        # Tokenised French, such as `c' est`, looks like Walloon.
        by_bytes = dict(self._model.rank(sample.replace("' ", "'")))
        listed = self._bundle.arrays["listed"]
        evidence = zipfs.sum(axis=0, dtype=np.float64)
        fittest = zipfs[:, np.argmax(np.where(listed, evidence, -1))]
        evidence[~listed] = np.where(fittest > _UNSEEN, fittest - _UNLISTED_DEFICIT, _UNLISTED_ZIPF).sum()

        scores = np.array([by_bytes[label] for label in labels])
        # A text with none of its n-grams gets the lowest float for every language.
        scores = scores - scores.max() + _WORD_WEIGHT * evidence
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
        return Evidence(shares, not checkable or float(np.mean(zipfs[:, top] > _UNSEEN)) >= _LEAST_KNOWN)

    def _zipfs(self, sample: str) -> np.ndarray:
        """A row for each word, with its frequency in each language."""
        rows = b"".join(map(self._zipfs_of, _WORD.findall(fold(sample, ""))))
        return np.frombuffer(rows, np.float32).reshape(-1, len(self._bundle.arrays["listed"]))

    def _look_up(self, word: str) -> bytes:
        arrays = self._bundle.arrays
        zipfs = np.full(len(arrays["listed"]), _UNSEEN, np.float32)
        if (found := self._words.find(word)) >= 0:
            start, end = arrays["starts"][found : found + 2].tolist()
            zipfs[arrays["columns"][start:end]] = arrays["zipfs"][start:end]
        else:
            for column, lang in self._main_columns:
                if self._lexicon.find_word(lang, word) >= 0:
                    zipfs[column] = _IN_LEXICON
        if (latin := fold(word, "hr")) != word and latin.isalpha():  # Serbian's list is in that script.
            serbian = self._columns["sr"]
            zipfs[serbian] = np.frombuffer(self._zipfs_of(latin), np.float32)[serbian]
        return zipfs.tobytes()

    @cached_property
    def _words(self) -> Index:
        return Index(self._bundle.arrays, "words")

    @cached_property
    def _columns(self) -> dict[str, int]:
        """Of the languages that have a list of frequencies."""
        labels = zip(self._model.labels, self._bundle.arrays["listed"], strict=True)
        return {
            _FILED_UNDER.get(label, label): column for column, (label, listed) in enumerate(labels) if listed
        }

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


def _sample(text: str) -> str:
    """Empty for a text without letters."""
    if not (letter := _LETTER.search(text)):
        return ""
    window = text[max(letter.start() - 2, 0) : letter.start() + 4 * _SAMPLE]
    plain = MARKUP.sub(" ", ADDRESS.sub(" ", window) if "." in window else window)
    return plain[letter.start() :][:_SAMPLE].strip() if (letter := _LETTER.search(plain)) else ""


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
