"""All that can be known about a written word without its context. It is worked out once and cached."""

from dataclasses import dataclass
from functools import lru_cache

from polyseme.lexicon.spelling import fold
from polyseme.lexicon.store import POS, Lexicon
from polyseme.text.grammar import Grammar
from polyseme.text.mention import FUNCTION_WORD, NUMBER, UNKNOWN_WORD, URL, Match, Reading
from polyseme.text.morphology import Morphology, restricted
from polyseme.text.splitting import ADDRESS, LONGEST_WORD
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
        self._cached = lru_cache(_CACHED_FORMS)(self._analyse)
        self.followers = lru_cache(_CACHED_FORMS)(lambda start: frozenset(tables.followers[start]))

    def of(self, written: str) -> Form:
        if len(written) > LONGEST_WORD:
            return Form("", written, reason=URL if ADDRESS.match(written) else UNKNOWN_WORD)
        return self._cached(written)

    def lemma(self, reading: Reading, capital: bool = False) -> str:
        """As the lexicon writes it, with a capital or without as in the text if it has both."""
        spellings = self._spellings(reading)
        return next((each for each in spellings if each[:1].isupper() == capital), spellings[0])

    def is_proper(self, readings: tuple[Reading, ...]) -> bool:
        return any(not each.islower() for reading in readings for each in self._spellings(reading))

    def _spellings(self, reading: Reading) -> list[str]:
        lexicon, key = self._lexicon, self._lexicon.word_key(reading.word)
        return [lexicon.lemma(entry, key) for entry in lexicon.word_entries(reading.word)]

    def _analyse(self, written: str) -> Form:
        grammar, morphology = self._grammar, self.morphology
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
            form.lemma, form.reason = key, FUNCTION_WORD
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
            form.lemma, form.reason = form.auxiliary or key, FUNCTION_WORD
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
                form.lemma = self.lemma(readings[0], form.capital and grammar.capital_nouns)
                form.proper = form.capital and self.is_proper(readings)
            else:
                form.reason = NUMBER if key[:1].isdigit() else UNKNOWN_WORD
            lone_letter = len(key) == 1 and key.isascii()
            form.plain = not (form.capital or key in grammar.bound or key in grammar.titles or lone_letter)
        form.readings = readings

    def _hosts_function_word(self, key: str, readings: tuple[Reading, ...]) -> bool:
        """Whether it is only a function word with clitics, like Arabic `وفي`."""
        grammar = self._grammar
        if readings and (not grammar.unvocalised or readings[0].match == Match.EXACT):
            return False
        clitics = (rule.affix for rule in grammar.prefixes if rule.pos != "v")
        hosts = [key, *(key.removeprefix(clitic) for clitic in clitics if key.startswith(clitic))]
        hosts += [host.removesuffix(rule.affix) for host in hosts for rule in grammar.enclitics]
        return any(len(host) > 1 and host in grammar.function for host in hosts)
