"""A language's lemmas in order of frequency, which is the order in which they get entries."""

import gzip
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import regex
import wordfreq

from polyseme.lexicon.grammar import grammar_of
from polyseme.lexicon.spelling import fold
from polyseme.lexicon.store import Lexicon
from polyseme.text.finder import Finder
from polyseme.text.lemmatiser import dictionary_of
from polyseme.text.mention import FUNCTION_WORD, Match

MOST_FORMS = 80_000
TRAINING_LINES = 1000
"""Of NTREX. The rest is for measuring."""
_WORD = regex.compile(r"\p{L}[\p{L}\p{M} '·]*")
_LATIN = regex.compile(r"\p{Latin}")
_OTHER_SCRIPTS = ("ar", "bg", "el", "hi", "ja", "ko", "ru", "th", "uk", "zh")


def commonest_lemmas(lexicon: Lexicon, lang: str, count: int, corpora: Path) -> list[str]:
    """`count` words that a dictionary of forms or the lexicon knows, and the unknown forms that rank among them."""
    grammar = grammar_of(lang)
    finder, lemmas = Finder(lexicon, lang), _lemmas(grammar.dictionary, lang)
    totals: Counter[str] = Counter()
    known: set[str] = set()
    for form, frequency in _forms(lexicon, lang, corpora):
        key = fold(form, lang)
        if (
            not _WORD.fullmatch(form)
            or key in grammar.function
            or (lang in _OTHER_SCRIPTS and _LATIN.search(form))
        ):
            continue
        found = lemmas.get(key)
        if not found:
            words = [word for sentence in finder.find(form) for word in sentence]
            if len(words) == 1 and words[0].reason == FUNCTION_WORD:
                continue
            if len(words) == 1 and words[0].readings and words[0].readings[0].match <= Match.LOOSE:
                found = {words[0].lemma}
        known |= found or set()
        for lemma in found or [form]:
            totals[lemma] += frequency / len(found or [form])  # type: ignore[assignment]
    ranked, left = [], count
    for lemma, _ in sorted(totals.items(), key=lambda item: (-item[1], item[0])):
        if (
            left
            and fold(lemma, lang) not in grammar.function
            and (len(lemma) > 1 or lang in ("ja", "ko", "zh"))
        ):
            ranked.append(lemma)
            left -= lemma in known or not lemmas
    return ranked


def _lemmas(dictionary: str, lang: str) -> dict[str, set[str]]:
    """By folded form, since wordfreq keeps no letter case."""
    lemmas = defaultdict(set)
    for form, lemma in dictionary_of(dictionary).items():
        lemmas[fold(form, lang)].add(lemma)
    return lemmas


def _forms(lexicon: Lexicon, lang: str, corpora: Path) -> Iterator[tuple[str, float]]:
    """wordfreq lacks Basque, Galician and Thai, and counts Vietnamese by syllables, so open corpora fill in."""
    code = {"hr": "sh"}.get(lang, lang)
    if code in wordfreq.available_languages():
        yield from list(wordfreq.get_frequency_dict(code).items())[:MOST_FORMS]
    counts: Counter[str] = Counter()
    if lang == "vi":
        for path in (path for part in ("train", "dev") for path in corpora.glob(f"ud/vi_*-{part}.conllu.gz")):
            rows = (line.split("\t") for line in gzip.decompress(path.read_bytes()).decode().splitlines())
            counts.update(
                row[1].lower() for row in rows if row[3:4] in (["NOUN"], ["VERB"], ["ADJ"], ["ADV"])
            )
    elif code not in wordfreq.available_languages():
        lines = gzip.decompress((corpora / f"ntrex/{lang}.txt.gz").read_bytes()).decode().splitlines()
        text = "\n\n".join(lines[:TRAINING_LINES])
        words = (
            part for sentence in Finder(lexicon, lang).find(text) for w in sentence for part in w.parts or [w]
        )
        counts.update(text[word.start : word.end].lower() for word in words)
    total = counts.total()
    yield from ((form, count / total) for form, count in counts.items())
