"""Spellings and constructions that hide a word from a plain look-up."""

import pytest

from polyseme.text import sudachi
from polyseme.text.finder import Finder


@pytest.mark.parametrize(
    ("lang", "text", "written", "lemma"),
    [
        ("en", "We opened the win-\ndow.", "win-\ndow", "window"),
        ("en", "We opened the win-\r\n  dow.", "win-\r\n  dow", "window"),
        ("en", "A well-\nknown singer.", "well-\nknown", "well-known"),
        ("de", "Die Regie-\nrung tagt.", "Regie-\nrung", "regierung"),
        ("en", "He kept walkin' home.", "walkin", "walk"),
        ("en", "It was so looooong.", "looooong", "long"),
        ("en", "They were blogging all night.", "blogging", "blog"),
        ("en", "A caf&eacute; opened.", "caf&eacute;", "cafe"),
        ("en", "We played rhythm and rock ‘n’ roll.", "rock ‘n’ roll", "rock 'n' roll"),
        ("en", "She gave painting up.", "gave", "give up"),
        ("de", "Sie hört auf zu rauchen.", "hört", "aufhören"),
        ("de", "Er ruft die Frau, die dort wohnt, morgen an.", "ruft", "anrufen"),
        ("de", "Die Student*innen warten.", "Student*innen", "studentin"),
        ("fr", "Les étudiant·e·s attendent.", "étudiant·e·s", "étudiant"),
        ("es", "Hazlo ahora.", "Hazlo", "hacer"),
        ("es", "Son larguísimas.", "larguísimas", "largo"),
        ("es", "El niño se baña.", "baña", "bañar"),
        ("nl", "Het is opgenomen.", "opgenomen", "opnemen"),
        ("it", "Dimmi tutto.", "Dimmi", "dire"),
        ("it", "Sono larghissime.", "larghissime", "largo"),
        ("it", "Lui si arrabbia spesso.", "arrabbia", "arrabbiarsi"),
        ("pt", "Far-lhe-á bem.", "Far", "fazer"),
        ("pt", "Quero comprá-lo.", "comprá", "comprar"),
        ("fi", "Tuletkos mukaan?", "Tuletkos", "tulla"),
        ("ar", "سنكتب غدا", "سنكتب", "كتب"),
        ("tr", "KAPI açık.", "KAPI", "kapı"),
        ("tr", "Kitaplarımızdan biri.", "Kitaplarımızdan", "kitap"),
        ("ko", "친구들에게 말했다.", "친구들에게", "친구"),
        ("ko", "물을 마셨습니다.", "마셨습니다", "마시다"),
        ("ko", "날씨가 추워요.", "추워요", "춥다"),
        ("hu", "A házainkban laknak.", "házainkban", "ház"),
        ("hi", "लड़कियों ने किताबें पढ़ीं।", "किताबें", "किताब"),
        ("ja", "本を読(よ)みました。", "読(よ)みました", "読む"),
        ("ja", "山《やま》が見える。", "山《やま》", "山"),
    ],
)
def test_the_word_is_found(words, lemmas, lang, text, written, lemma):
    assert lemma in lemmas(words(lang, text)[written])


@pytest.mark.parametrize(
    ("text", "written", "not_lemma"),
    [
        ("Two bees flew.", "bees", "be"),
        ("The planes landed.", "planes", "plan"),
        ("She hoped so.", "hoped", "hop"),
    ],
)
def test_english_spelling_rules_lemmas_out(words, lemmas, text, written, not_lemma):
    assert lemmas(words("en", text)[written]) and not_lemma not in lemmas(words("en", text)[written])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Taxes increase.", ["Taxes", "increase"]),
        ("Snow covered it.", ["Snow", "covered", "it"]),
        ("A red-\nbrick wall", ["A", "red-\nbrick", "wall"]),
        ('<p class="x">Tea&nbsp;time</p> {\\an8}', ["Tea", "time"]),
        ("if a <b and c> d", ["if", "a", "b", "and", "c", "d"]),
        ("I don`t know", ["I", "don`t", "know"]),
    ],
)
def test_these_are_the_words(words, text, expected):
    assert list(words("en", text)) == expected


@pytest.mark.parametrize(
    ("lang", "text", "written", "lemma"),
    [
        ("de", "Wegen der Zwiebelpreise.", "Zwiebelpreise", "Zwiebelpreis"),
        ("de", "Zwölf Leute kamen.", "Zwölf", "zwölf"),
        ("fr", "Mardi, il pleuvait.", "Mardi", "mardi"),
        ("ru", "Он говорил о синхрофазотронах.", "синхрофазотронах", "синхрофазотрон"),
        ("pl", "Mówił o pszczelarstwie.", "pszczelarstwie", "pszczelarstwo"),
        ("de", "Mit den Kindern.", "den", "der"),
    ],
)
@pytest.mark.parametrize("method", ["frequent", "joint"])
def test_every_word_gets_its_dictionary_form(tagger_for, method, lang, text, written, lemma):
    assert (
        next(word.lemma for word in tagger_for(lang, method).tag(text).words if word.text == written) == lemma
    )


@pytest.mark.skipif(not sudachi.is_installed(), reason="needs the ja extra")
@pytest.mark.parametrize(
    ("text", "written", "lemma"),
    [
        ("いぬがいる。", "いぬ", "犬"),
        ("もう行かなきゃ。", "行かなきゃ", "行く"),
        ("待たされた。", "待たされた", "待つ"),
    ],
)
def test_sudachi_finds_kana_spellings_and_contractions(words, lemmas, text, written, lemma):
    assert lemma in lemmas(words("ja", text)[written])


def test_japanese_works_without_the_extra(lexicon, lemmas, monkeypatch):
    monkeypatch.setattr(sudachi, "is_installed", lambda: False)
    (sentence,) = Finder(lexicon, "ja").find("本を読(よ)みました。")
    assert [lemmas(word)[:1] for word in sentence] == [["本"], [], ["読む"]]
