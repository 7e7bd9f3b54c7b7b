"""Rules that tell names and function words from content words by their neighbours."""

from collections.abc import Sequence

from polyseme.lexicon.grammar import Grammar
from polyseme.lexicon.store import Lexicon
from polyseme.text.forms import Form, Item
from polyseme.text.lemmatiser import Lemmatiser
from polyseme.text.mention import FUNCTION_WORD, NAME, NUMBER, UNKNOWN_WORD, Match, Mention
from polyseme.text.morphology import restricted

HYPHENS = ("-", "‐", "‑")
_OPENERS = frozenset(':"“„«‘([—–•')
_LONGEST_NAME = 6
_REACH = 3
_CLAUSE_REACH = 15


class TokenFilter:
    def __init__(self, lexicon: Lexicon, grammar: Grammar, lemmatise: Lemmatiser) -> None:
        self._lexicon, self._grammar, self._lemmatise = lexicon, grammar, lemmatise

    def mentions(self, text: str, items: Sequence[Item]) -> list[Mention]:
        """One for each word of a sentence."""
        mentions: list[Mention] = []
        new = tuple.__new__  # Several times faster than the named tuple's own constructor.
        cased = None
        for start, end, form in items:
            if form.plain:
                mentions.append(
                    new(Mention, (start, end, form.lemma, form.readings, form.reason, (), (), None))
                )
                continue
            if cased is None:
                cased = _capitals_stand_out(items)
            mentions.append(self._judge(text, items, mentions, cased))
        return mentions

    def _judge(self, text: str, items: Sequence[Item], earlier: list[Mention], cased: bool) -> Mention:
        grammar, index = self._grammar, len(earlier)
        start, end, form = items[index]
        before = items[index - 1][2] if index else None
        gap = text[items[index - 1][1] : start] if index else ""
        announced = before is not None and before.key in grammar.determiners and not gap.strip()
        readings, reason, lemma = form.readings, form.reason, form.lemma

        if form.key in grammar.function:
            if cased:
                return Mention(start, end, text[start:end], readings)
            readings = ()
        elif form.auxiliary:
            own = tuple(
                reading._replace(pos="v")
                for reading in readings
                if self._lexicon.word_key(reading.word) == form.auxiliary and "v" in reading.pos
            )
            if announced and "n" in form.pos and readings[0].match == Match.EXACT:
                reason, lemma = "", form.key
            else:
                readings = own and own + tuple(
                    each for each in restricted(readings, "v") if each.word != own[0].word
                )
                if own and form.key not in grammar.doubtful and not self._governs_verb(text, items, index):
                    reason = ""
        elif reason == FUNCTION_WORD:
            modifies = index + 1 < len(items) and not items[index + 1][2].reason and "a" in form.pos
            if (announced and "n" in form.pos and not modifies) or (
                form.capital and index and cased and not gap.strip() and self._is_proper(form)
            ):
                reason = ""
        elif form.key in grammar.bound and text[end : end + 1] in HYPHENS:
            readings, reason = (), FUNCTION_WORD
        elif form.key in grammar.titles and index + 1 < len(items) and items[index + 1][2].capital:
            reason = reason and NAME
        elif len(form.key) == 1 and form.key.isascii() and not announced:
            reason = NAME if form.capital else UNKNOWN_WORD
        elif form.capital and gap.strip() in ("", ".") and self._follows_title(items, index):
            if form.key not in grammar.titles:
                reason, lemma = NAME, self._name_lemma(text[start:end])
        elif (
            before
            and form.capital
            and cased
            and _OPENERS.isdisjoint(gap)
            and self._names(items, earlier, gap)
        ):
            reason, lemma = NAME, self._name_lemma(text[start:end])
        elif before and form.capital and cased and grammar.capital_nouns and _OPENERS.isdisjoint(gap):
            readings = restricted(readings, "n") or readings
        elif not before and reason == UNKNOWN_WORD and grammar.capital_nouns:
            lemma = self._lemmatise.get(text[start:end].lower()) or lemma
        return Mention(start, end, lemma, readings, reason)

    def _name_lemma(self, written: str) -> str:
        """English doesn't inflect names, and `Jobs` is no plural."""
        written = written.replace("’", "'").partition("'")[0] if self._grammar.root_lemmas else written
        if self._grammar.inflection == "morphy" or not written.istitle():
            return written
        return (self._lemmatise.get(written) or self._lemmatise.get(written.lower()) or written).capitalize()

    def _follows_title(self, items: Sequence[Item], index: int) -> bool:
        grammar = self._grammar
        if not index or items[index - 1][2].key not in grammar.titles:
            return False
        # In `der Frau Blumen schenken` it is a common noun.
        return not (grammar.capital_nouns and index > 1 and items[index - 2][2].key in grammar.determiners)

    def _is_proper(self, form: Form) -> bool:
        lexicon = self._lexicon
        entries = (entry for reading in form.readings for entry in lexicon.word_entries(reading.word))
        return not self._grammar.capital_nouns and any(lexicon.lemma(entry).istitle() for entry in entries)

    def _names(self, items: Sequence[Item], earlier: list[Mention], gap: str) -> bool:
        """Whether a capital inside a sentence marks a name that the lexicon doesn't mean."""
        index = len(earlier)
        form = items[index][2]
        if self._grammar.capital_nouns:
            return False
        if not form.readings or (form.readings[0].match >= Match.LOOSE and not form.proper):
            return True
        # `the Security Council` is made of common nouns, and `Anna Baker` is not.
        first = index
        while first and items[first - 1][2].capital and not items[first - 1][2].reason:
            first -= 1
        if first and items[first - 1][2].key in self._grammar.determiners:
            return False
        if index + 1 < len(items) and items[index + 1][2].reason == NUMBER:
            return False
        surname = earlier[-1].reason == NAME and not gap.strip()
        # The common words that double as names are short and uninflected, unlike `Parliament` or `Members`.
        namelike = len(form.key) <= _LONGEST_NAME and form.readings[0].match == Match.EXACT
        return (surname and not form.proper) or (namelike and (surname or not form.proper))

    def _governs_verb(self, text: str, items: Sequence[Item], index: int) -> bool:
        grammar = self._grammar
        auxiliary = items[index][2].auxiliary
        if grammar.verb_last:
            return self._clause_ends_in_verb(text, items, index)
        for after in range(index + 1, min(index + 1 + _REACH, len(items))):
            form = items[after][2]
            if text[items[after - 1][1] : items[after][0]].strip() or form.key in grammar.determiners:
                return False
            dummy = auxiliary == grammar.dummy_auxiliary
            if dummy and (form.key in grammar.subjects or form.pos == "v"):
                return True
            if form.key == grammar.obligation[1] != "":
                return auxiliary == grammar.obligation[0]
            if not dummy and self._is_participle(form):
                return True
            if not (form.reason == FUNCTION_WORD or "r" in form.pos):
                return False
        return False

    def _is_participle(self, form: Form) -> bool:
        endings = self._grammar.participle_endings
        if form.key.endswith(self._grammar.finite_endings) or (endings and not form.key.endswith(endings)):
            return False
        inflected = any("v" in each.pos and each.match != Match.EXACT for each in form.readings)
        return inflected or form.key in self._grammar.bare_participles

    def _clause_ends_in_verb(self, text: str, items: Sequence[Item], index: int) -> bool:
        last = index
        while last + 1 < min(len(items), index + _CLAUSE_REACH):
            if text[items[last][1] : items[last + 1][0]].strip():
                break
            last += 1
        neighbours = [items[index - 1][2]] if last == index and index else []
        return any(
            "v" in form.pos and not form.capital and form.key.endswith(self._grammar.participle_endings)
            for form in [*neighbours, *(item[2] for item in items[index + 1 : last + 1])]
        )


def _capitals_stand_out(items: Sequence[Item]) -> bool:
    """False for a sentence in capitals, and for a headline with a capital on every content word."""
    lower = [form for _, _, form in items if not form.capital and form.key[:1].isalpha()]
    if any(form.reason != FUNCTION_WORD or form.auxiliary for form in lower):
        return True
    return bool(lower) and len(items) - len(lower) <= _REACH
