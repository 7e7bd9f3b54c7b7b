import re

import pytest

from polyseme.document import Token
from polyseme.text.mention import FUNCTION_WORD, NAME, UNKNOWN_WORD


def tokens(text, tags=None):
    spans = [match.span() for match in re.finditer(r"\S+", text)]
    tags = tags.split() if tags else [None] * len(spans)
    return (tuple(Token(*span, None, tag) for span, tag in zip(spans, tags, strict=True)),)


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "Yesterday Cook gave it up , and two fire engines have left the US ."),
        ("de", "Er steht in der Gurkenfabrik auf ."),
        ("fr", "Les chemins de fer sont chers ."),
    ],
)
def test_bare_tokens_give_the_same_words_as_raw_text(finder, lang, text):
    assert finder(lang).find_in_tokens(text, tokens(text), True) == finder(lang).find(text)


def test_tags_are_respected(finder, lemmas):
    text = "Cook has saw can ."
    [found] = finder("en").find_in_tokens(text, tokens(text, "PROPN AUX NOUN VERB ."), True)
    assert [word.pos for word in found] == ["PROPN", "AUX", "NOUN", "VERB"]
    assert [word.reason for word in found[1:]] == [FUNCTION_WORD, "", ""]
    assert [lemmas(word) for word in found[1:]] == [[], ["saw"], ["can"]]


def test_a_proper_noun_that_the_lexicon_has_only_as_a_common_one_is_a_name(finder):
    [[word]] = finder("en").find_in_tokens("Kettle", tokens("Kettle", "PROPN"), True)
    assert word.reason == NAME


@pytest.mark.parametrize(("multiwords", "count"), [(True, 1), (False, 2)])
def test_multiwords_are_optional(finder, multiwords, count):
    [found] = finder("en").find_in_tokens("fire engines", tokens("fire engines"), multiwords)
    assert len(found) == count


def test_tags_can_rule_a_multiword_out(finder):
    [found] = finder("en").find_in_tokens("walks out", tokens("walks out", "NOUN ADP"), True)
    assert len(found) == 2


def test_a_token_is_never_divided(finder, lemmas):
    [[word]] = finder("en").find_in_tokens("sons-in-law", tokens("sons-in-law"), False)
    assert (word.end, lemmas(word)) == (11, ["son-in-law"])


@pytest.mark.parametrize(
    ("written", "lemma", "pos", "expected"),
    [
        ("is", None, "VERB", ["be"]),
        ("more", None, "ADV", ["more"]),
        ("Baker", None, "X", ["baker"]),
        ("saw", "see", "VERB", ["see"]),
        ("took off", None, None, ["take off"]),
        ("ice creams", "ice_cream", "NOUN", ["ice cream"]),
        ("ice creams", "ice-cream", "NOUN", ["ice cream"]),
        ("mice", "mousse_x", "NOUN", ["mouse"]),
    ],
)
def test_a_target_is_never_presumed_senseless(finder, lemmas, written, lemma, pos, expected):
    word = finder("en").mention(written, 0, len(written), lemma, pos)
    assert (lemmas(word), word.reason) == (expected, "")


def test_a_target_with_the_wrong_part_of_speech_is_unknown(finder):
    assert finder("en").mention("teapot", 0, 6, None, "VERB").reason == UNKNOWN_WORD
