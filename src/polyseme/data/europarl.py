"""Reads NLTK's sample of the European Parliament's proceedings."""

from collections.abc import Iterator, Mapping

PACKAGE = "europarl_raw"
LANGUAGES = {
    "da": "danish", "de": "german", "el": "greek", "en": "english", "es": "spanish", "fi": "finnish",
    "fr": "french", "it": "italian", "nl": "dutch", "pt": "portuguese", "sv": "swedish",
}  # fmt: skip


def read_days(files: Mapping[str, bytes], lang: str, fewest_words: int = 4) -> Iterator[list[str]]:
    """The sentences of each day's proceedings."""
    for path in sorted(path for path in files if path.startswith(f"{LANGUAGES[lang]}/")):
        yield [line for line in files[path].decode().splitlines() if len(line.split()) >= fewest_words]
