"""English base forms by WordNet's rules of detachment, from morphy(7WN), less those that English spelling rules out."""

import re
from collections.abc import Mapping, Sequence

Exceptions = Mapping[str, Mapping[str, Sequence[str]]]

DETACHMENTS = {
    "n": (
        ("s", ""), ("ses", "s"), ("xes", "x"), ("zes", "z"), ("ches", "ch"), ("shes", "sh"),
        ("men", "man"), ("ies", "y"),
    ),
    "v": (("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")),
    "a": (("er", ""), ("est", ""), ("er", "e"), ("est", "e")),
    "r": (),
}  # fmt: skip
_DOUBLES = re.compile(r"(?:qu|[^aeiouy ])*[aeiou][bdgklmnprt]")
"""One syllable whose last letter is doubled before a vowel."""
_DOUBLED = re.compile(r"(.*[^aeiou][aeiou]([bdgklmnprtv]))\2(ed|ing|er|est)")


def base_forms(key: str, pos: str, exceptions: Exceptions) -> list[str]:
    """What a folded form may be an inflection of. The lexicon may lack any of them."""
    if key in exceptions[pos]:
        return [base for base in exceptions[pos][key] if base != key]
    if len(key) <= 2 or key.endswith("ss"):
        return []
    bases = [
        key[: -len(ending)] + stem
        for ending, stem in DETACHMENTS[pos]
        if key.endswith(ending) and (stem or _takes(key[: -len(ending)], ending))
    ]
    if pos != "n" and (doubled := _DOUBLED.fullmatch(key)):
        bases += [doubled[1]] if (doubled[3] in ("ed", "ing")) == (pos == "v") and pos != "r" else []
    return [base for base in bases if base != "be" or key == "being"]


def _takes(base: str, ending: str) -> bool:
    """`planes` is no form of `plan`, nor `rated` of `rat`."""
    if ending == "es":
        return base.endswith(("s", "x", "z", "ch", "sh", "o", "i"))
    return ending == "s" or not _DOUBLES.fullmatch(base)
