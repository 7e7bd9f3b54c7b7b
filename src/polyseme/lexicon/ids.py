"""The ways in which other tools spell a WordNet 3.0 synset."""

import re

from polyseme.errors import InputError, OptionError
from polyseme.lexicon.store import POS, Lexicon

STYLES = ("synset", "sensekey", "ili", "nltk", "amuse")

# Ours, OMW's and UKB's; `wn`'s; AMuSE-WSD's, which isn't padded; SyntagRank's and EWISER's.
_OFFSET = re.compile(r"(?:omw-en-|wn:)?([0-9]{1,8})-?([nvars])")
_ILI = re.compile(r"i([1-9][0-9]{0,8})")
_NLTK = re.compile(r"(.+)\.([nvars])\.([0-9]{1,4})")
_SENSEKEY = re.compile(r"(.+)%[1-5]:[0-9]{2}:[0-9]{2}:[^:]*:[0-9]*")
_BABELNET = re.compile(r"bn:[0-9]{8}[nvar]")
_OTHER_WORDNET = re.compile(r"(?:oewn|ewn|omw-en31)-[0-9]{8}-[nvars]")


def find_synset(lexicon: Lexicon, id: str) -> int:
    """The synset with this id in any spelling, or -1."""
    if (synset := lexicon.synset_ids.find(id)) >= 0:
        return synset
    id = id.strip().lower()
    if match := _OFFSET.fullmatch(id):
        return lexicon.synset_ids.find(f"{match[1]:0>8}-{match[2].replace('s', 'a')}")
    if match := _ILI.fullmatch(id):
        return int(match[1]) - 1 if int(match[1]) <= lexicon.wordnet_size else -1
    if match := _SENSEKEY.fullmatch(id):
        for entry in lexicon.lookup(match[1], "en"):
            if _plain_key(lexicon.sensekey(entry) or "") == _plain_key(id):
                return int(lexicon.entry_synset[entry])
    elif match := _NLTK.fullmatch(id):
        senses = _nltk_senses(lexicon, match[1], match[2])
        if 1 <= int(match[3]) <= len(senses):
            return senses[int(match[3]) - 1]
    return -1


def require_synset(lexicon: Lexicon, id: str) -> int:
    """Like `find_synset`, but an unknown id raises an error that says why it is unknown."""
    if (synset := find_synset(lexicon, id)) >= 0:
        return synset
    plain = id.strip().lower()
    if _BABELNET.fullmatch(plain):
        cause = "It is a BabelNet id, and BabelNet's map to WordNet isn't open. Map it to WordNet 3.0 first."
    elif _OTHER_WORDNET.fullmatch(plain):
        cause = "It belongs to a later English wordnet, whose offsets aren't WordNet 3.0's. Give its ILI."
    elif looks_like_id(plain):
        cause = "WordNet 3.0 has no such id. Check that it doesn't come from another version."
    else:
        cause = (
            "Give an id such as 08420278-n, bank%1:14:00::, bank.n.02 or an ILI, or one of an added lexicon."
        )
    raise InputError(f"{id!r} names no synset. {cause}")


def looks_like_id(text: str) -> bool:
    """Whether `text` has the form of some tool's id, whether or not it names a synset."""
    forms = (_OFFSET, _ILI, _NLTK, _SENSEKEY, _BABELNET, _OTHER_WORDNET)
    return any(form.fullmatch(text.strip().lower()) for form in forms)


def spell(lexicon: Lexicon, synset: int, style: str, entry: int = -1) -> str:
    """A synset's id in one of `STYLES`. A concept from an added lexicon has only its own id, in every style.

    The other styles are WordNet's, so they spell a modern sense's hypernym.
    A sense key names a lemma too: that of `entry` if it has a key, or else the synset's first English one.
    """
    if style not in STYLES:
        raise OptionError(f"There is no id style {style!r}. Choose from {', '.join(STYLES)}.")
    if style != "synset" and synset in lexicon.modern:
        synset, entry = lexicon.in_wordnet(synset), -1
    id = lexicon.synset_ids[synset]
    if style == "synset" or synset >= lexicon.wordnet_size:
        return id
    if style == "ili":
        return f"i{synset + 1}"
    if style == "amuse":
        return f"{int(id[:8])}{id[-1]}"
    head = int(lexicon.arrays["synset_head"][synset])
    if style == "sensekey":
        return (lexicon.sensekey(entry) if entry >= 0 else None) or lexicon.sensekey(head) or id
    lemma = lexicon.word_key(lexicon.entry_word[head]).replace(" ", "_")
    pos = "s" if lexicon.arrays["synset_satellite"][synset] else POS[lexicon.synset_pos[synset]]
    return f"{lemma}.{pos}.{_nltk_senses(lexicon, lemma, pos).index(synset) + 1:02}"


def _plain_key(key: str) -> str:
    """Some corpora mark a satellite as a plain adjective. Its head word still tells the two apart."""
    return key.replace("%5:", "%3:")


def _nltk_senses(lexicon: Lexicon, lemma: str, pos: str) -> list[int]:
    """The synsets that NLTK numbers: under `a` every adjective, and under `s` the satellites alone."""
    entries = lexicon.lookup(lemma, "en", pos.replace("s", "a"))
    # Senses without a key come from added lexicons, which NLTK doesn't count.
    synsets = [int(lexicon.entry_synset[entry]) for entry in entries if lexicon.sensekey(entry)]
    return [synset for synset in synsets if pos != "s" or lexicon.arrays["synset_satellite"][synset]]
