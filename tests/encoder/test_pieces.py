import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme import DataError
from polyseme.encoder.conversion import sentencepiece_model
from polyseme.encoder.models import MODELS, TOKENIZER, model_files
from polyseme.encoder.pieces import MAX_WINDOW, SPACE, UNKNOWN, WINDOW, Cutter


@pytest.fixture(scope="module")
def cutter():
    return Cutter(sentencepiece_model(model_files(MODELS["joint"])[TOKENIZER]))


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("🙂 the kettle's lid", "kettle"),
        ("a cafe\u0301/teapot", "teapot"),
        ("wait…ﬁne,\u00a0said\nTHE SAILORS", "SAILORS"),
        ("昨日は友達と図書館に行った。", "図書館"),
    ],
)
def test_a_word_gets_its_own_pieces(cutter, text, word):
    layout, start = cutter.layout(text), text.index(word)
    _, (first,), (end,) = layout.locate(np.array([start]), np.array([start + len(word)]))
    assert text[layout.starts[first - 1] : layout.ends[end - 2]] == word


def test_typed_special_pieces_are_only_text(cutter):
    assert cutter.layout("<s> a </s> <pad> <mask>").pieces.min() > UNKNOWN


def test_a_chinese_comma_adds_no_space(cutter):
    assert SPACE not in cutter.layout("下雨了，鸟飞走了。狗还在叫。").pieces[1:]


@pytest.mark.parametrize("content", ["", "{}", '{"added_tokens": [], "model": {"vocab": [["a", 0]]}}'])
def test_another_tokenizer_is_refused(tmp_path, content):
    (tmp_path / TOKENIZER).write_text(content)
    with pytest.raises(DataError, match="not XLM-R's tokenizer"):
        sentencepiece_model(tmp_path / TOKENIZER)


def test_split_punctuation_reads_as_typed(cutter):
    assert (
        cutter.layout("Well , it rained .").pieces.tolist()
        == cutter.layout("Well, it rained.").pieces.tolist()
    )


def test_windows_hold_whole_sentences_and_lose_nothing(cutter):
    sentence = "One two three four five six seven. "
    text = sentence * 40 + "word " * 1000
    openings = list(range(0, 41 * len(sentence), len(sentence)))
    layout = cutter.layout(text, openings)
    sizes = np.diff(layout.window_starts)
    assert sizes.sum() == len(layout.pieces) == 40 * 8 + 1000
    assert sizes[:4].tolist() == [WINDOW, WINDOW, WINDOW, 32] and sizes.max() <= MAX_WINDOW
    assert np.diff(cutter.layout(text, openings, apart=True).window_starts)[:40].tolist() == [8] * 40


@given(text=st.text(st.characters(), min_size=1, max_size=300), data=st.data())
def test_any_span_of_any_text_lies_in_a_window(cutter, text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    layout = cutter.layout(text, [0, start])
    (window,), (first,), (end,) = layout.locate(np.array([start]), np.array([len(text)]))
    assert 1 <= first < end < len(layout.windows()[window])
