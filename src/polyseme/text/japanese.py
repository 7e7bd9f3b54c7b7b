"""Japanese conjugation: the stems of a verb or an adjective, and the endings that follow them."""

from collections.abc import Iterator

import regex

# By the last kana of a five-row verb: its irrealis, continuative, conditional, volitional and past stems.
_ROWS = {
    "う": "わいえおっ", "く": "かきけこい", "ぐ": "がぎげごい", "す": "さしせそ", "つ": "たちてとっ",
    "ぬ": "なにねのん", "ぶ": "ばびべぼん", "む": "まみめもん", "る": "らりれろっん",
}  # fmt: skip
_NEVER_ONE_ROW = regex.compile(
    r"[あかがさざただなはばまやらわうくぐすずつぬふぶむゆるおこごそぞとどのほぼもよろ]る$"
)

_ENDING = (
    r"(?:ら?れ|さ?せ){0,2}"
    r"(?:ませんでした|ません|ましょう|ました|まして|ます|なかった|なければ|なくて|なきゃ|なくちゃ|ちゃった|ちゃう|てる|てた|ながら|ない|なく|たかった|たい"
    r"|たら|たり|よう|(?<=[れせ])る|れば|[たてずば]|(?<=[んい])[だで]|(?<=[おこごそとのぼもろ])う)?"
)
_AFTER_STEM = regex.compile(_ENDING)
# The forms of する and できる turn the noun before them into a verb.
_AFTER_NOUN = regex.compile(rf"する|すれば|すべき|できる|(?:でき|し|さ(?=[れせ])){_ENDING}")
_LONGEST_ENDING = 12


def end_of_inflection(text: str, start: int, after_stem: bool) -> int:
    """Where the endings stop that follow a stem, or a noun, at `start`."""
    match = (_AFTER_STEM if after_stem else _AFTER_NOUN).match(text, start)
    return match.end() if match else start


def without_endings(form: str) -> Iterator[tuple[str, bool]]:
    """Each stem that `form` may have, longest first, and whether it is a noun used as a verb."""
    for cut in range(len(form) - 1, max(len(form) - _LONGEST_ENDING, 0), -1):
        if not "ぁ" <= form[cut] <= "ん":  # Endings are all in hiragana.
            return
        if _AFTER_NOUN.fullmatch(form, cut):
            yield form[:cut], True
        if _AFTER_STEM.fullmatch(form, cut):
            yield form[:cut], False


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
