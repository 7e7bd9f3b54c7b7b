"""Look-up tables for one language, compiled on its first use and memory-mapped from then on."""

import gzip
import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from importlib.resources import files
from itertools import takewhile
from zlib import crc32

import numpy as np
import xxhash

from polyseme.lexicon.grammar import Grammar, Rule
from polyseme.lexicon.spelling import fold
from polyseme.lexicon.store import POS, Lexicon
from polyseme.storage.bundle import Bundle
from polyseme.storage.columns import Arrays, Index, Strings
from polyseme.storage.progress import progress
from polyseme.text import japanese
from polyseme.text.lemmatiser import dictionary_of
from polyseme.text.splitting import word_pattern

VERSION = 6
_SEPARATOR = "\t"
_RULE_SAMPLE = 200_000
_RULE_COUNT = 1500
_RULE_SUPPORT = 20


class Table:
    """From a string to a few strings."""

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        self._find = Index(arrays, f"{name}.keys").find
        self._rows = arrays[f"{name}.rows"].data
        self._values = Strings(arrays, f"{name}.values")

    def __contains__(self, key: str) -> bool:
        return self._find(key) >= 0

    def __getitem__(self, key: str) -> list[str]:
        index = self._find(key)
        return self._values[self._rows[index]].split(_SEPARATOR) if index >= 0 else []

    @staticmethod
    def pack(name: str, pairs: Iterable[tuple[str, str]]) -> Arrays:
        # Joined strings take far less memory than millions of lists.
        joined: dict[str, str] = {}
        more: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for key, value in pairs:
            if joined.setdefault(key, value) != value:
                more[key][value] = None
        for key, others in more.items():
            joined[key] = _SEPARATOR.join([joined[key], *others])
        values: dict[str, int] = {}
        rows = np.fromiter((values.setdefault(value, len(values)) for value in joined.values()), np.int32)
        keys = Index.pack(f"{name}.keys", list(joined))
        return keys | Strings.pack(f"{name}.values", list(values)) | {f"{name}.rows": rows}


class Tables:
    def __init__(self, lexicon: Lexicon, grammar: Grammar) -> None:
        inputs = (
            word_pattern(grammar).pattern,
            grammar.dictionary,
            grammar.reflexives,
            sorted(_closed(grammar)),
        )
        name = f"forms-{grammar.lang}-{VERSION}-{xxhash.xxh32_hexdigest(repr(inputs).encode())}"
        arrays, meta, _ = lexicon.for_words(grammar.lang).derived(name, lambda: _compile(lexicon, grammar))
        self.lemmas = Table(arrays, "lemmas")
        """The lemmas of an inflected form."""
        self.accented = Table(arrays, "accented")
        """The lexicon's spellings of a word that is written without its accents."""
        self.followers = Table(arrays, "followers")
        """The words that can continue the start of a multiword."""
        self.phrases = Table(arrays, "phrases")
        """The lexicon's spellings of a sequence of words."""
        self.beginnings = Table(arrays, "beginnings")
        """Without spaces: every start of a word, marked `word` if it is a whole one."""
        self.simplified = {ord(old): new for old, new in zip(*meta["simplified"], strict=True)}
        """For `str.translate`: the simplified form of each traditional Chinese character."""
        self.guesses = tuple(Rule(affix, replacement, POS) for affix, replacement in meta["guesses"])
        """The commonest inflections in the dictionary, for the forms that it lacks."""
        self._others = arrays["others"].data

    def is_other_word(self, key: str) -> bool:
        """Whether the dictionary has this form under a lemma that the lexicon lacks."""
        code = _hash(key)
        slot = bisect_left(self._others, code)
        return slot < len(self._others) and self._others[slot] == code


def without_accents(key: str) -> str:
    letters = (char for char in unicodedata.normalize("NFD", key) if not "\u0300" <= char <= "\u036f")
    return unicodedata.normalize("NFC", "".join(letters))


def parts_of_speech(lexicon: Lexicon, word: int) -> str:
    pos, synsets = lexicon.synset_pos.data, lexicon.entry_synset.data
    present = {pos[synsets[entry]] for entry in lexicon.word_entries(word)}
    return "".join([POS[number] for number in sorted(present)])


def _closed(grammar: Grammar) -> frozenset[str]:
    return grammar.function | grammar.doubtful | grammar.auxiliaries


def _compile(lexicon: Lexicon, grammar: Grammar) -> Bundle:
    with progress(f"Compiling the word forms of {grammar.lang!r}"):
        words = {key: word for word, key in lexicon.words(grammar.lang)}
        pattern = word_pattern(grammar)
        phrases = _phrases(
            sorted({*words, *grammar.function}),
            grammar,
            lambda key: [match[0] for match in pattern.finditer(key)],
        )
        others: list[int] = []
        if grammar.inflection == "japanese":
            forms = [
                (stem, key)
                for key, word in words.items()
                for stem in japanese.stems(key, parts_of_speech(lexicon, word))
            ]
        elif grammar.inflection == "morphy":
            forms = []
        else:
            wanted = {*words, *_closed(grammar), *(part for _, parts in phrases for part in parts)}
            forms, others = _inflections(grammar, wanted)
        whole = [*words, *_closed(grammar), *(form for form, _ in forms)] if grammar.segmenter else []
        plain = ((without_accents(key), key) for key in words if not key.isascii())
        steps = ((" ".join(parts[:i]), parts[i]) for _, parts in phrases for i in range(1, len(parts)))
        arrays = (
            Table.pack("lemmas", forms)
            | Table.pack("accented", (pair for pair in plain if pair[0] != pair[1]))
            | Table.pack("followers", steps)
            | Table.pack("phrases", ((" ".join(parts), key) for key, parts in phrases))
            | Table.pack("beginnings", _beginnings(whole))
            | {"others": np.unique(np.array(others, np.uint32))}
        )
        guesses = [] if grammar.segmenter else _commonest_endings(forms)
        simplified = _simplified() if grammar.simplified else ("", "")
        return Bundle(arrays, {"guesses": guesses, "simplified": simplified})


def _simplified() -> tuple[str, str]:
    # `wordfreq.chinese` has this table too, but importing it needs jieba.
    import msgpack

    packed = files("wordfreq").joinpath("data", "_chinese_mapping.msgpack.gz").read_bytes()
    table = msgpack.unpackb(gzip.decompress(packed), strict_map_key=False)
    return "".join(map(chr, table)), "".join(table.values())


def _phrases(
    keys: list[str], grammar: Grammar, split: Callable[[str], list[str]]
) -> list[tuple[str, list[str]]]:
    """Each multiword with its words. A reflexive one is also filed without its pronoun, which may stand anywhere."""
    bare = [re.compile(re.escape(form).replace(r"\*", r"(\S+)") + "(?= )") for form in grammar.reflexives]
    spellings = [(key, key) for key in keys if not key.isalpha()]
    spellings += [
        (key, match[1] + key[match.end() :])
        for key, _ in spellings
        for form in bare
        if (match := form.match(key))
    ]
    return [(key, parts) for key, spelling in spellings if len(parts := split(spelling)) > 1]


def _beginnings(keys: list[str]) -> Iterable[tuple[str, str]]:
    marks = {key[:end]: "" for key in sorted(keys) if not key.isascii() for end in range(1, len(key))}
    return (marks | dict.fromkeys(sorted(keys), "word")).items()


def _inflections(grammar: Grammar, wanted: set[str]) -> tuple[list[tuple[str, str]], list[int]]:
    """The forms of the wanted lemmas, and a hash of each other form in simplemma's dictionary."""
    dictionary = dictionary_of(grammar.dictionary)

    @cache
    def key_of(lemma: str) -> str | None:
        if (key := fold(lemma, grammar.lang)) in wanted:
            return key
        # A lemma may itself be a regular inflection, such as a participle.
        further = fold(dictionary.get(lemma, lemma), grammar.lang)
        return further if further in wanted and further[:4] == key[:4] else None

    forms, others = [], []
    for written, lemma in dictionary.items():
        form, key = fold(written, grammar.lang), key_of(lemma)
        if key is None:
            others.append(_hash(form))
        elif key != form:
            forms.append((form, key))
    return forms, others


def _hash(form: str) -> int:
    return crc32(form.encode("utf-8", "surrogatepass"))


def _commonest_endings(forms: list[tuple[str, str]]) -> list[tuple[str, str]]:
    counts: Counter[tuple[str, str]] = Counter()
    for form, lemma in forms[:: len(forms) // _RULE_SAMPLE + 1]:
        stem = sum(takewhile(bool, map(str.__eq__, form, lemma)))
        if 3 <= stem < len(form):
            counts[form[stem:], lemma[stem:]] += 1
    return [rule for rule, count in counts.most_common(_RULE_COUNT) if count >= _RULE_SUPPORT]
