import pytest

from polyseme.text.mention import FUNCTION_WORD, UNKNOWN_WORD


@pytest.mark.parametrize(
    ("lang", "text", "written", "lemma"),
    [
        ("ja", "本を読みました。", "読みました", "読む"),
        ("ja", "水を飲んだ。", "飲んだ", "飲む"),
        ("ja", "何も買わなかった。", "買わなかった", "買う"),
        ("ja", "山は高かった。", "高かった", "高い"),
        ("ja", "数学を勉強する。", "勉強する", "勉強する"),
        ("ja", "𠮷の猫", "猫", "猫"),
        ("zh", "他在图书馆工作。", "图书馆", "图书馆"),
        ("zh", "他在圖書館工作。", "圖書館", "图书馆"),
        ("zh", "𠀀🙂汽车", "汽车", "汽车"),
        ("th", "เด็กไปโรงเรียน", "โรงเรียน", "โรงเรียน"),
    ],
)
def test_words_are_cut_as_the_lexicon_has_them(words, lemmas, lang, text, written, lemma):
    assert lemma in lemmas(words(lang, text)[written])


def test_particles_are_function_words(words):
    found = words("ja", "猫が魚を見た。")
    assert found["が"].reason == found["を"].reason == FUNCTION_WORD


def test_an_unknown_loanword_is_not_cut_into_known_ones(words):
    assert words("ja", "パンゾルビを見た。")["パンゾルビ"].reason == UNKNOWN_WORD
