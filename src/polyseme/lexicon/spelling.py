"""The one spelling under which the lexicon files a word, however a source or a text writes it.

A change here changes the store's keys, so it needs a new `store.FORMAT`.
"""

import re
import unicodedata
from itertools import chain

_INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_POINTS = chain(
    range(0x064B, 0x0660), (0x0640, 0x0670),  # Arabic vowel marks and the stretching stroke
    range(0x0591, 0x05BE), (0x05BF, 0x05C1, 0x05C2, 0x05C4, 0x05C5, 0x05C7),  # Hebrew points
)  # fmt: skip
_EVERYWHERE = str.maketrans(
    dict.fromkeys(map(chr, chain(map(ord, _INVISIBLE), _POINTS)))
    | dict.fromkeys("’‘ʼ`", "'")
    | dict.fromkeys("‐‑", "-")
    | dict.fromkeys("أإآٱ", "ا")
    | {"_": " ", "œ": "oe", "ş": "ș", "ţ": "ț"}
)
_STRESS = {"\u0301": "", "\u0300": ""}
_OPTIONAL = {
    "bg": _STRESS | {"ѝ": "и"},
    "ca": {"·": ""},
    "fr": {"æ": "ae"},
    "hr": dict(zip("абвгдђежзијклмнопрстћуфхцчш", "abvgdđežzijklmnoprstćufhcčš", strict=True))
    | {"љ": "lj", "њ": "nj", "џ": "dž"},
    "ru": _STRESS | {"ё": "е"},
    "uk": _STRESS,
    "hi": {"\u093c": "", "ँ": "ं"},
    "tr": {"â": "a", "î": "i", "û": "u"},
}
_BY_LANGUAGE = {lang: _EVERYWHERE | str.maketrans(table) for lang, table in _OPTIONAL.items()}
_DOTLESS_I = ("tr", "az")
_EARLY_TONE = re.compile(r"[òóỏõọ][ae]\b|[ùúủũụ]y\b")
"""Vietnamese is written both ways: `hòa` and `hoà`."""


def _tone_on_second_vowel(match: re.Match[str]) -> str:
    first, tone, second = list(unicodedata.normalize("NFD", match[0]))
    return unicodedata.normalize("NFC", first + second + tone)


def fold(text: str, lang: str) -> str:
    """Without case, optional marks or typographic variants, and with single spaces. Accents stay."""
    if lang in _DOTLESS_I:
        text = unicodedata.normalize("NFC", text).replace("İ", "i").replace("I", "ı")
    if text.isascii():
        folded = text.lower().replace("_", " ").replace("`", "'")
    else:
        folded = unicodedata.normalize("NFKC", text.replace("´", "'")).casefold()
        folded = unicodedata.normalize("NFC", folded).translate(_BY_LANGUAGE.get(lang, _EVERYWHERE))
        if lang == "vi":
            folded = _EARLY_TONE.sub(_tone_on_second_vowel, folded)
    return " ".join(folded.split())
