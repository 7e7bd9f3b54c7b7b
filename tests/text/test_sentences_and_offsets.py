from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme.text.splitting import LONGEST_SENTENCE

PIECES = [
    *"\ud800\udc00\x00\u0301\u00ad\u200d\ufe0f🙂𠀀.-'’\n\r \"。ßİﬁーｶﾞ", "gave", " up", " it ", "Mr. ", "ice", "cream",
    "l'", "www.a.org", "食べ", "た", "图书", "แมว", "ั", "ال", "steht", " auf", "1.5",
]  # fmt: skip
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=30).map("".join)


@pytest.mark.parametrize(
    ("lang", "text", "lengths"),
    [
        ("en", "", []),
        ("en", " 🙂 ... ℹ️ ", []),
        ("en", "Cats purr. Dogs bark!", [2, 2]),
        ("en", "🙂🙂🙂🙂🙂🙂 Cats purr. Dogs bark.", [2, 2]),
        ("en", "Cats\npurr", [2]),
        ("en", "Cats\r\npurr", [2]),
        ("en", "Cats\r\n \r\npurr", [1, 1]),
        ("en", "Ask Dr. Stone. Cats purr.", [3, 2]),
        ("ja", "猫だ。犬だ。", [2, 2]),
    ],
)
def test_where_sentences_end(finder, lang, text, lengths):
    assert [len(sentence) for sentence in finder(lang).find(text)] == lengths


def test_a_long_paragraph_keeps_every_sentence(finder):
    assert [len(sentence) for sentence in finder("en").find("Small cats purr. " * 1000)] == [3] * 1000


def test_an_endless_sentence_is_cut(finder):
    assert [len(sentence) for sentence in finder("en").find("cat " * 450)] == [LONGEST_SENTENCE] * 2 + [50]


def test_an_endless_word_is_one_unknown_word(finder):
    [[word]] = finder("de").find("haus" * 250_000)
    assert (word.end, word.readings) == (1_000_000, ())


@pytest.mark.parametrize("lang", ["en", "de", "fr", "ar", "ja", "th", "zh"])
@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(text=TEXTS)
def test_any_text_gives_ordered_words_inside_it(finder, lexicon, lang, text):
    sentences = finder(lang).find(text)
    assert all(sentences)
    found = [word for sentence in sentences for word in sentence]
    assert all(first.end <= second.start for first, second in pairwise(found))
    spans = sorted(span for word in found for span in word.spans or [(word.start, word.end)])
    assert all(first[1] <= second[0] for first, second in pairwise(spans))
    for word in found:
        written = text[word.start : word.end]
        assert len(written) == word.end - word.start > 0
        assert written == written.strip()
        assert word.reason or word.readings
        assert all(lexicon.lookup(lexicon.word_key(r.word), lang, r.pos) for r in word.readings)
