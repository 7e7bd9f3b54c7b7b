"""All that can be known about a written word without its context. It is worked out once and cached."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from html import unescape

import regex

from polyseme.lexicon.grammar import Grammar
from polyseme.lexicon.spelling import fold
from polyseme.lexicon.store import POS, Lexicon
from polyseme.text.lemmatiser import Lemmatiser
from polyseme.text.mention import FUNCTION_WORD, NUMBER, UNKNOWN_WORD, URL, Match, Reading
from polyseme.text.morphology import Morphology, restricted
from polyseme.text.splitting import ADDRESS, FURIGANA, LINE_END_HYPHEN, LONGEST_WORD
from polyseme.text.tables import Tables

_CACHED_FORMS = 1 << 16


@dataclass(slots=True)
class Form:
    key: str
    lemma: str
    readings: tuple[Reading, ...] = ()
    reason: str = ""
    keys: tuple[str, ...] = ()
    """The spellings under which it can be part of a multiword: its own, then its lemmas."""
    followers: frozenset[str] = frozenset()
    """What can come next in a multiword that it starts."""
    pos: str = ""
    """The parts of speech of all its readings."""
    capital: bool = False
    proper: bool = False
    """The lexicon too writes it with a capital."""
    auxiliary: str = ""
    """The auxiliary verb of which it is a form."""
    plain: bool = True
    """Its neighbours can't change whether it has a sense."""


Item = tuple[int, int, Form]
"""A form, after its start and end in the text."""


class Forms:
    def __init__(self, lexicon: Lexicon, grammar: Grammar, tables: Tables) -> None:
        self._lexicon, self._grammar, self._tables = lexicon, grammar, tables
        self.morphology = Morphology(lexicon, grammar, tables)
        self.lemmatise = Lemmatiser(lexicon, grammar.dictionary)
        self._gender_marks = regex.compile(grammar.gender_marks) if grammar.gender_marks else None
        self._cached = lru_cache(_CACHED_FORMS)(self._analyse)
        self.followers = lru_cache(_CACHED_FORMS)(lambda start: frozenset(tables.followers[start]))

    def of(self, written: str) -> Form:
        if len(written) > LONGEST_WORD:
            return Form("", written, reason=URL if ADDRESS.match(written) else UNKNOWN_WORD)
        return self._cached(written)

    def lemma(self, reading: Reading, capital: bool = False) -> str:
        """As the lexicon writes it, with a capital or without as in the text if it has both."""
        spellings = [reading.lemma] if reading.lemma else self._spellings(reading)
        return next((each for each in spellings if each[:1].isupper() == capital), spellings[0])

    def is_proper(self, readings: tuple[Reading, ...]) -> bool:
        return any(not each.islower() for reading in readings for each in self._spellings(reading))

    def _spellings(self, reading: Reading) -> list[str]:
        lexicon, key = self._lexicon, self._lexicon.word_key(reading.word)
        return [lexicon.lemma(entry, key) for entry in lexicon.word_entries(reading.word)]

    def _analyse(self, written: str) -> Form:
        grammar, morphology = self._grammar, self.morphology
        if not written.isalpha() and not ADDRESS.fullmatch(written):
            written = self._as_spelled(written)
        key = fold(written, grammar.lang)
        if (standard := morphology.standard(key)) in grammar.function or standard in grammar.doubtful:
            key = standard
        if not written.isalpha() or (key.isnumeric() and key not in self._tables.beginnings):
            if ADDRESS.fullmatch(written):
                return Form(key, written, reason=URL)
            if key.isnumeric() or not any(map(str.isalpha, written)):
                reason = NUMBER if any(map(str.isnumeric, written)) else UNKNOWN_WORD
                return Form(key, written, reason=reason, keys=(key,), followers=self.followers(key))

        lemmas = morphology.lemmas(key)
        form = Form(key, written, capital=written[0].isupper())
        form.keys = (key,)
        if key in grammar.function or (grammar.apostrophe == "clitic" and key.endswith("n't")):
            form.lemma, form.reason = self._closed_lemma(written, key), FUNCTION_WORD
            # `US` and `WHO` are abbreviations, unless the text around them is in capitals too.
            if len(key) > 1 and written.isupper():
                readings = morphology.known([(key, "n")], Match.EXACT)
                if any(written in self._spellings(reading) for reading in readings):
                    form.readings, form.plain = readings, False
        else:
            self._read(form, lemmas)
        form.pos = "".join(pos for pos in POS if any(pos in reading.pos for reading in form.readings))
        continuing = [followers for each in form.keys if (followers := self.followers(each))]
        form.followers = continuing[0] if len(continuing) == 1 else frozenset().union(*continuing)
        return form

    def _read(self, form: Form, lemmas: list[tuple[str, str]]) -> None:
        grammar, morphology, key = self._grammar, self.morphology, form.key
        readings = morphology.regular(key, lemmas)
        listed = self._tables.lemmas[key]
        known = [self._lexicon.word_key(reading.word) for reading in readings]
        form.keys = tuple(dict.fromkeys([key, *known, *listed]))
        form.auxiliary = next((each for each in form.keys if each in grammar.auxiliaries), "")
        closed = not readings and any(each in grammar.function or each in grammar.doubtful for each in listed)
        if closed or form.auxiliary or key in grammar.doubtful or self._hosts_function_word(key, readings):
            form.lemma, form.reason = form.auxiliary or self._closed_lemma(form.lemma, key), FUNCTION_WORD
            form.plain = not readings
        else:
            if not readings and not key[:1].isdigit():
                readings = morphology.guessed(key)
                loose = [self._lexicon.word_key(each.word) for each in readings if each.match == Match.LOOSE]
                form.keys = tuple(dict.fromkeys([*form.keys, *loose]))
            if grammar.capital_nouns and not form.capital:
                # Text typed without capitals still gets the nouns that it spells out.
                sure = tuple(each for each in readings if each.match < Match.LOOSE)
                readings = restricted(readings, "var") or sure
            if readings:
                form.proper = form.capital and self.is_proper(readings)
                readings = tuple(self._with_lemma(form.lemma, reading) for reading in readings)
                form.lemma = self.lemma(readings[0], form.capital and grammar.capital_nouns)
            else:
                form.lemma = self._unlisted_lemma(form.lemma)
                form.reason = NUMBER if key[:1].isdigit() else UNKNOWN_WORD
            lone_letter = len(key) == 1 and key.isascii()
            form.plain = not (form.capital or key in grammar.bound or key in grammar.titles or lone_letter)
        form.readings = readings

    def _as_spelled(self, written: str) -> str:
        """Without what only typography or markup put into the word."""
        plain = FURIGANA.sub("", LINE_END_HYPHEN.sub("", unescape(written) if "&" in written else written))
        return (self._gender_marks.sub(r"\1", plain) if self._gender_marks else plain) or written

    def _closed_lemma(self, written: str, key: str) -> str:
        """A function word's lemma is a function word: `para` is no form of `parar`."""
        grammar = self._grammar
        own = written.lower() if fold(written.lower(), grammar.lang) == key else key
        lemma = None if grammar.inflection == "morphy" else self.lemmatise.get(own)
        closed = (grammar.function, grammar.doubtful, grammar.auxiliaries)
        if lemma and (
            any(fold(lemma, grammar.lang) in each for each in closed) or self._closed_forms[lemma] > 1
        ):
            return lemma
        return own.replace("’", "'")

    @cached_property
    def _closed_forms(self) -> Counter[str | None]:
        """How many function words each lemma has. A modal verb has several."""
        return Counter(map(self.lemmatise.get, self._grammar.function | self._grammar.doubtful))

    def _unlisted_lemma(self, written: str) -> str:
        """For a word that the lexicon lacks. A capitalised one that is in no dictionary is likely a name."""
        if self._grammar.jamo:
            return next((stem for stem in self.morphology.stems(written) if len(stem) > 1), written)
        return self.lemmatise(written) or written

    def _with_lemma(self, written: str, reading: Reading) -> Reading:
        """A compound's lemma isn't its head, nor a derived word's its base, and sources capitalise at random."""
        lang, key = self._grammar.lang, self._lexicon.word_key(reading.word)
        if self._grammar.inflection == "morphy":
            return reading
        if reading.match == Match.HEAD:
            return reading._replace(lemma=self.lemmatise(written) or _with_head(written, key))
        if reading.match == Match.LOOSE and self._tables.is_other_word(fold(written, lang)):
            return reading._replace(lemma=self.lemmatise(written) or "")
        usual = self.lemmatise.get(written) or self.lemmatise.get(written.lower()) or ""
        if fold(usual, lang) == key:
            return reading._replace(usual=True)
        if self._grammar.root_lemmas:
            return reading._replace(lemma=self.lemmatise(written) or "")
        return reading._replace(lemma=usual) if usual and self._is_form_of(reading, usual) else reading

    def _is_form_of(self, reading: Reading, lemma: str) -> bool:
        """Sources list inflected forms as lemmas: `personas`, or the months in the genitive. Ours doesn't."""
        lexicon, grammar = self._lexicon, self._grammar
        key, entries = fold(lemma, grammar.lang), lexicon.word_entries(reading.word)
        if reading.match != Match.EXACT or key in grammar.auxiliaries or key in grammar.function:
            return False
        word = lexicon.find_word(grammar.lang, key)
        same_pos = word < 0 or set(reading.pos) <= set(self.morphology.pos_of(word))
        return same_pos and not lexicon.entry_share[entries.start : entries.stop].any()

    def _hosts_function_word(self, key: str, readings: tuple[Reading, ...]) -> bool:
        """Whether it is only a function word with clitics, like Arabic `وفي`."""
        grammar = self._grammar
        if grammar.jamo and not (readings and readings[0].match == Match.EXACT):
            stem = next((stem for stem in self.morphology.stems(key) if stem in grammar.function), None)
            if stem and all(len(self._lexicon.word_key(each.word)) <= len(stem) + 1 for each in readings):
                return True
        if readings and (not grammar.unvocalised or readings[0].match == Match.EXACT):
            return False
        clitics = (rule.affix for rule in grammar.prefixes if rule.pos != "v")
        hosts = [key, *(key.removeprefix(clitic) for clitic in clitics if key.startswith(clitic))]
        hosts += [host.removesuffix(rule.affix) for host in hosts for rule in grammar.enclitics]
        return any(len(host) > 1 and host in grammar.function for host in hosts)


def _with_head(compound: str, head: str) -> str:
    """The compound with its head in the dictionary form."""
    starts = (compound.lower().rfind(head[:length]) for length in range(len(head), 1, -1))
    return next((compound[:start] + head for start in starts if start > 1), compound)
