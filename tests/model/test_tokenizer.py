import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from miniature import write_encoder

from polyseme import DataError
from polyseme.model.folder import SHIPPED, Model
from polyseme.model.pretrained import TOKENIZER
from polyseme.model.tokenizer import MAX_WINDOW, WINDOW, Tokenizer
from polyseme.model.vocabulary import packed_vocabulary

UNKNOWN, SPACE = 3, 6


@pytest.fixture(scope="module")
def tokenizer():
    return Tokenizer(packed_vocabulary(Model.load(SHIPPED / "joint").encoder.files()[TOKENIZER], 250_002))


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_other_vocabularies_give_their_librarys_pieces_with_offsets(tmp_path, kind):
    import tokenizers

    write_encoder(tmp_path, kind)
    theirs = tokenizers.Tokenizer.from_file(str(tmp_path / TOKENIZER))
    ours = Tokenizer(packed_vocabulary(tmp_path / TOKENIZER, theirs.get_vocab_size()))
    text = "the old kettle, which boiled"
    layout = ours.layout(text)
    assert layout.windows()[0].tolist() == theirs.encode(f" {text}").ids
    _, (first,), (end,) = layout.locate(np.array([8]), np.array([14]))
    assert text[layout.starts[first - 1] : layout.ends[end - 2]] == "kettle"
    assert not set(ours.layout("[CLS] <s> </s> [SEP]").pieces) & set(layout.boundaries)


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("🙂 the kettle's lid", "kettle"),
        ("a cafe\u0301/teapot", "teapot"),
        ("wait…ﬁne,\u00a0said\nTHE SAILORS", "SAILORS"),
        ("昨日は友達と図書館に行った。", "図書館"),
    ],
)
def test_a_word_gets_its_own_pieces(tokenizer, text, word):
    layout, start = tokenizer.layout(text), text.index(word)
    _, (first,), (end,) = layout.locate(np.array([start]), np.array([start + len(word)]))
    assert text[layout.starts[first - 1] : layout.ends[end - 2]] == word


def test_typed_special_pieces_are_only_text(tokenizer):
    assert tokenizer.layout("<s> a </s> <pad> <mask>").pieces.min() > UNKNOWN


def test_a_chinese_comma_adds_no_space(tokenizer):
    assert SPACE not in tokenizer.layout("下雨了，鸟飞走了。狗还在叫。").pieces[1:]


@pytest.mark.parametrize("content", ["", "{}", '{"added_tokens": [], "model": {"vocab": [["a", 0]]}}'])
def test_another_tokenizer_is_refused(tmp_path, content):
    (tmp_path / TOKENIZER).write_text(content)
    with pytest.raises(DataError, match="not this encoder's tokenizer"):
        packed_vocabulary(tmp_path / TOKENIZER, 100)


def test_split_punctuation_reads_as_typed(tokenizer):
    assert (
        tokenizer.layout("Well , it rained .").pieces.tolist()
        == tokenizer.layout("Well, it rained.").pieces.tolist()
    )


def test_windows_hold_whole_sentences_and_lose_nothing(tokenizer):
    sentence = "One two three four five six seven. "
    text = sentence * 40 + "word " * 1000
    sentence_offsets = list(range(0, 41 * len(sentence), len(sentence)))
    layout = tokenizer.layout(text, sentence_offsets)
    sizes = np.diff(layout.window_starts)
    assert sizes.sum() == len(layout.pieces) == 40 * 8 + 1000
    assert sizes[:4].tolist() == [WINDOW, WINDOW, WINDOW, 32] and sizes.max() <= MAX_WINDOW
    assert (
        np.diff(tokenizer.layout(text, sentence_offsets, apart=True).window_starts)[:40].tolist() == [8] * 40
    )


@given(text=st.text(st.characters(), min_size=1, max_size=300), data=st.data())
def test_any_span_of_any_text_lies_in_a_window(tokenizer, text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    layout = tokenizer.layout(text, [0, start])
    (window,), (first,), (end,) = layout.locate(np.array([start]), np.array([len(text)]))
    assert 1 <= first < end < len(layout.windows()[window])
