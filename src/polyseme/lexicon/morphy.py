"""English base forms by WordNet's rules of detachment, as morphy(7WN) lists them."""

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


def base_forms(key: str, pos: str, exceptions: Exceptions) -> list[str]:
    """What a folded form may be an inflection of. The lexicon may lack any of them."""
    if key in exceptions[pos]:
        return [base for base in exceptions[pos][key] if base != key]
    if len(key) <= 2 or key.endswith("ss"):
        return []
    return [key[: -len(ending)] + stem for ending, stem in DETACHMENTS[pos] if key.endswith(ending)]
