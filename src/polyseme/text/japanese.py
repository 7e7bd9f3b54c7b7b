"""Japanese conjugation: the stems of a verb or an adjective, and the endings that follow them."""

import regex

# By the last kana of a five-row verb: its irrealis, continuative, conditional, volitional and past stems.
_ROWS = {
    "う": "わいえおっ", "く": "かきけこい", "ぐ": "がぎげごい", "す": "さしせそ", "つ": "たちてとっ",
    "ぬ": "なにねのん", "ぶ": "ばびべぼん", "む": "まみめもん", "る": "らりれろっ",
}  # fmt: skip
_NEVER_ONE_ROW = regex.compile(
    r"[あかがさざただなはばまやらわうくぐすずつぬふぶむゆるおこごそぞとどのほぼもよろ]る$"
)

ENDING = regex.compile(
    r"(?:ら?れ|さ?せ){0,2}"
    r"(?:ませんでした|ません|ましょう|ました|まして|ます|なかった|なければ|なくて|ながら|ない|なく|たかった|たい"
    r"|たら|たり|よう|(?<=[れせ])る|れば|[たてずば]|(?<=[んい])[だで]|(?<=[おこごそとのぼもろ])う)?"
)
LIGHT_VERB = regex.compile(
    r"する|すれば|すべき|でき(?:る|ない|ます|ません|た)|さ(?=[れせ])|し(?=[たてなまよ]|$)"
)
"""What turns the noun before it into a verb."""


def stems(lemma: str, pos: str) -> list[str]:
    """A spelling doesn't show whether a verb in る has one row or five, so it may get both."""
    base, last = lemma[:-1], lemma[-1:]
    found: list[str] = []
    if base and "a" in pos and last == "い":
        found += [base + ending for ending in ("く", "かっ", "けれ", "さ", "そう")]
    if base and "v" in pos and last in _ROWS:
        if lemma.endswith("する"):
            return [lemma[:-2] + stem for stem in ("し", "さ", "せ", "すれ")]
        found += [base + kana for kana in _ROWS[last]]
        if last == "る" and not _NEVER_ONE_ROW.search(lemma):
            found.append(base)
        if lemma.endswith(("行く", "逝く")):
            found.append(base + "っ")
    return found
