"""Real text to measure on: the European Parliament's proceedings, and the Declaration of Human Rights."""

from itertools import cycle, islice

from polyseme.data import europarl
from polyseme.lexicon.default import open_lexicon
from polyseme.lexicon.sources import corpora
from polyseme.storage.home import data_home

UDHR = {
    "ar": "arb", "bg": "bul", "ca": "cat", "cs": "ces", "da": "dan", "de": "deu", "el": "ell_monotonic",
    "en": "eng", "es": "spa", "eu": "eus", "fi": "fin", "fr": "fra", "gl": "glg", "hr": "hrv", "id": "ind",
    "it": "ita", "ja": "jpn", "lt": "lit", "ms": "mly_latn", "nb": "nob", "nl": "nld", "pl": "pol",
    "pt": "por_PT", "ro": "ron", "ru": "rus", "sk": "slk", "sl": "slv", "sv": "swe", "th": "tha",
    "zh": "cmn_hans", "hi": "hin", "hu": "hun", "ko": "kor", "tr": "tur", "uk": "ukr", "vi": "vie",
}  # fmt: skip
PARAGRAPH_LINES = 8


def sentences(count: int | None = None, lang: str = "en") -> list[str]:
    """Distinct ones, in the order of the proceedings."""
    days = europarl.read_days(corpora(data_home(), [europarl.PACKAGE])[europarl.PACKAGE], lang)
    return list(islice(dict.fromkeys(line.strip() for day in days for line in day), count))


def lines_of(words: int, lang: str = "en") -> list[str]:
    """Sentences with that many words between spaces. They repeat if there are too few."""
    lines, source = [], cycle(sentences(lang=lang))
    while words > 0:
        taken = next(source).split()[:words]
        lines.append(" ".join(taken))
        words -= len(taken)
    return lines


def japanese(characters: int) -> list[str]:
    """Text without spaces, and far more of it than the Declaration: the Japanese wordnet's definitions."""
    definitions = (text for _, text in open_lexicon().native_definitions("ja"))
    lines = []
    while characters > 0:
        lines.append("".join(f"{text}。" for text in islice(definitions, 3))[:characters])
        characters -= len(lines[-1]) or characters
    return lines


def paragraphs(lines: list[str]) -> str:
    starts = range(0, len(lines), PARAGRAPH_LINES)
    return "\n\n".join("\n".join(lines[at : at + PARAGRAPH_LINES]) for at in starts)


def declaration(lang: str) -> str:
    return corpora(data_home(), ["udhr2"])["udhr2"][f"{UDHR[lang]}.txt"].decode()
