"""SemCor as passages, split into texts to train on and texts held out, with a lexicon that hasn't seen the latter."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from polyseme import Passage, Target, Token
from polyseme.data import semcor, wordnet
from polyseme.lexicon.compiler import compile_lexicon
from polyseme.lexicon.default import open_lexicon
from polyseme.lexicon.ids import find_synset
from polyseme.lexicon.sources import DEFAULT_PACKAGES, corpora
from polyseme.lexicon.store import POS, UPOS, Lexicon
from polyseme.storage import bundle
from polyseme.storage.home import data_home
from training.cache import Cache, code_digest
from training.written import HeldOut

HELD_OUT_EVERY = 7
OPEN_CLASSES = {"NN": "NOUN", "VB": "VERB", "JJ": "ADJ", "RB": "ADV"}
JOINS_LEFT = re.compile(r"[.,;:!?)\]%]+$|''$|n't$|'(s|re|ve|ll|d|m)?$", re.IGNORECASE)
JOINS_RIGHT = ("(", "[", "``", "$")


class Labelled(NamedTuple):
    passage: Passage
    gold: list[set[int]]
    """The right synsets of each target."""
    verbs_only: bool = False


class SemCor:
    def __init__(self, cache: Cache, one_text_in: int = 1) -> None:
        """A sample of the texts is too small to judge a model by, so it comes with the default lexicon."""
        self._cache, self.one_text_in = cache, one_text_in

    @cached_property
    def _packages(self) -> Mapping[str, Mapping[str, bytes]]:
        return corpora(data_home(), DEFAULT_PACKAGES)

    @cached_property
    def _texts(self) -> list[semcor.TaggedText]:
        files = self._packages["semcor"]
        return list(semcor.read_texts({path: files[path] for path in list(files)[:: self.one_text_in]}))

    @cached_property
    def _held_out(self) -> list[semcor.TaggedText]:
        return [text for text in self._texts if not text.verbs_only][::HELD_OUT_EVERY]

    @cached_property
    def _training(self) -> list[semcor.TaggedText]:
        held = {text.name for text in self._held_out}
        return [text for text in self._texts if text.name not in held]

    @cached_property
    def lexicon(self) -> Lexicon:
        """WordNet's counts and sense order come from SemCor, so the held-out texts must leave those too.

        It also lacks the dictionary's held-out sentences.
        """
        default = open_lexicon()
        if self.one_text_in > 1:
            return default

        def build() -> bundle.Bundle:
            seen = Counter(k for text in self._held_out for s in text.sentences for t in s for k in t.keys)
            senses = _without(wordnet.read_senses(self._packages["wordnet"]), seen)
            return compile_lexicon(self._packages, senses, self._training, HeldOut())

        store = self._cache.bundle(
            "held-out-lexicon", (default.fingerprint, code_digest("semcor", "written")), build
        )
        return Lexicon(store, self._cache.path("derived", store.checksum))

    def held_out(self) -> list[Labelled]:
        return [labelled(text, self.lexicon) for text in self._held_out]

    def training(self) -> list[Labelled]:
        return [labelled(text, self.lexicon) for text in self._training]


def _without(senses: Sequence[wordnet.KeyedSense], seen: Counter[str]) -> list[wordnet.KeyedSense]:
    chance = random.Random(0)
    reordered = []
    for _, run in groupby(senses, lambda sense: (sense.lemma, sense.synset_id[-1])):
        word = [sense._replace(times=max(sense.times - seen[sense.key], 0)) for sense in run]
        # Among equal counts, a sense that the held-out texts promoted takes a random place.
        places = {s.key: chance.uniform(0.5, len(word) + 0.5) if seen[s.key] else s.number for s in word}
        reordered += sorted(word, key=lambda sense: (-sense.times, places[sense.key]))
    return reordered


def labelled(text: semcor.TaggedText, lexicon: Lexicon) -> Labelled:
    """The text as people would type it, with its tokens, and its tagged words as targets."""
    written, sentences, targets, gold = "", [], [], list[set[int]]()
    for sentence in text.sentences:
        tokens, previous = [], ""
        for token in sentence:
            if written and not (previous and JOINS_LEFT.match(token.text)) and previous not in JOINS_RIGHT:
                written += " "
            start, previous = len(written), token.text
            written += '"' if token.text in ("``", "''") else token.text
            synsets = {find_synset(lexicon, key) for key in token.keys} - {-1}
            lemma, pos = None, "PROPN" if token.name else OPEN_CLASSES.get(token.tag[:2], "PART")
            if synsets:
                lemma = token.keys[0].partition("%")[0]
                pos = UPOS[POS.index(wordnet.KEY_POS[token.keys[0].partition("%")[2][0]])]
                targets.append(Target(start, len(written), lemma, pos))
                gold.append(synsets)
            tokens.append(Token(start, len(written), lemma, pos))
        sentences.append(tuple(tokens))
    return Labelled(
        Passage(written, text.name, "en", tuple(targets), tuple(sentences)), gold, text.verbs_only
    )


def by_sentence(texts: Iterable[Labelled]) -> Iterator[Labelled]:
    """Each sentence as a text of its own, for `raw` analysis: users often tag no more than that."""
    for passage, gold, _ in texts:
        for sentence in filter(None, passage.sentences or ()):
            start, end = sentence[0].start, sentence[-1].end
            inside = [
                (t, synsets)
                for t, synsets in zip(passage.targets or (), gold, strict=True)
                if start <= t.start < end
            ]
            targets = tuple(Target(target.start - start, target.end - start) for target, _ in inside)
            tokens = tuple(
                token._replace(start=token.start - start, end=token.end - start) for token in sentence
            )
            shorter = Passage(passage.text[start:end], passage.id, passage.lang, targets, (tokens,))
            yield Labelled(shorter, [synsets for _, synsets in inside])


def fragments(texts: Iterable[Labelled], one_in: int) -> Iterator[Labelled]:
    """Tagged words with up to two tokens on each side, as headings and queries have them."""
    chance = random.Random(0)
    for passage, gold, _ in by_sentence(texts):
        (tokens,) = passage.sentences or ()
        for target, synsets in zip(passage.targets or (), gold, strict=True):
            if not chance.randrange(one_in):
                at = [token.start for token in tokens].index(target.start)
                first, last = (
                    tokens[min(max(at + side * chance.randrange(3), 0), len(tokens) - 1)] for side in (-1, 1)
                )
                moved = Target(target.start - first.start, target.end - first.start)
                yield Labelled(
                    Passage(passage.text[first.start : last.end], lang="en", targets=(moved,)), [synsets]
                )


def word_by_word(texts: Iterable[Labelled], lexicon: Lexicon, languages: Sequence[str]) -> Iterator[Labelled]:
    """Each text with its tagged words swapped for translations of their senses: labelled text in any language."""
    chance = random.Random(0)
    for number, (passage, gold, _) in enumerate(texts):
        lang = languages[number % len(languages)]
        senses = {target.start: synsets for target, synsets in zip(passage.targets or (), gold, strict=True)}
        written, sentences, targets, kept = "", [], [], []
        for sentence in passage.sentences or ():
            tokens = []
            for synsets in filter(None, (senses.get(token.start) for token in sentence)):
                if entries := lexicon.entries_of(min(synsets), lang):
                    lemma = lexicon.lemma(chance.choice(entries))
                    tokens.append(Token(len(written), len(written) + len(lemma), lemma))
                    targets.append(Target(*tokens[-1]))
                    kept.append(synsets)
                    written += lemma + " "
            sentences.append(tuple(tokens))
        yield Labelled(Passage(written, passage.id, lang, tuple(targets), tuple(sentences)), kept)
