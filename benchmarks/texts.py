"""Real text to measure on: the European Parliament's proceedings, and the Declaration of Human Rights."""

from collections.abc import Iterator
from itertools import cycle, islice

from polyseme.home import data_home
from polyseme.lexicon.default import open_lexicon
from polyseme.lexicon.sources import corpora

EUROPARL = {
    "da": "danish", "de": "german", "el": "greek", "en": "english", "es": "spanish", "fi": "finnish",
    "fr": "french", "it": "italian", "nl": "dutch", "pt": "portuguese", "sv": "swedish",
}  # fmt: skip
UDHR = {
    "ar": "arb", "bg": "bul", "ca": "cat", "cs": "ces", "da": "dan", "de": "deu", "el": "ell_monotonic",
    "en": "eng", "es": "spa", "eu": "eus", "fi": "fin", "fr": "fra", "gl": "glg", "hr": "hrv", "id": "ind",
    "it": "ita", "ja": "jpn", "lt": "lit", "ms": "mly_latn", "nb": "nob", "nl": "nld", "pl": "pol",
    "pt": "por_PT", "ro": "ron", "ru": "rus", "sk": "slk", "sl": "slv", "sv": "swe", "th": "tha",
    "zh": "cmn_hans",
}  # fmt: skip
PARAGRAPH_LINES = 8


def europarl_days(lang: str, fewest_words: int = 4) -> Iterator[list[str]]:
    """The sentences of each day's proceedings."""
    files = corpora(data_home(), ["europarl_raw"])["europarl_raw"]
    for path in sorted(path for path in files if path.startswith(f"{EUROPARL[lang]}/")):
        yield [line for line in files[path].decode().splitlines() if len(line.split()) >= fewest_words]


def sentences(count: int | None = None, lang: str = "en") -> list[str]:
    """Distinct ones, in the order of the proceedings."""
    return list(islice(dict.fromkeys(line.strip() for day in europarl_days(lang) for line in day), count))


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
