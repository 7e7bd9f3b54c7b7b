"""A target with no lemma and no part of speech changes nothing in the analysis."""

import pytest

from polyseme import Passage, Target

TEXTS = {
    "en": "She was waiting for the bus when Mr. Cook turned the radio off. He gave up his seat in the dining room.",
    "de": "Machst du das Fenster zu? Wir fangen morgen mit der Arbeit an, sagte Frau Koch.",
    "ja": "昨日は図書館で本を読みました。",
}


@pytest.mark.parametrize("method", ["joint", "graph", "plength"])
@pytest.mark.parametrize("lang", TEXTS)
def test_each_word_and_each_part_gets_what_the_whole_text_has_there(tagger_for, lang, method):
    tagger, text = tagger_for(lang, method), TEXTS[lang]
    for word in tagger.tag(text).words:
        for span in {(word.start, word.end), (word.end - 1, word.end), *word.spans}:
            assert tagger.tag(Passage(text, targets=(Target(*span, id="t"),))).words == (
                word._replace(id="t"),
            )


def test_a_span_over_a_split_multiword_gets_it(tagger_for):
    (word,) = tagger_for("en", "graph").tag(Passage("He turned it off.", targets=(Target(3, 16),))).words
    assert (word.lemma, word.spans) == ("turn off", ((3, 9), (13, 16)))


def test_a_span_over_two_words_is_looked_up_as_it_is(tagger_for):
    (word,) = tagger_for("en", "graph").tag(Passage("A tall tree.", targets=(Target(2, 11),))).words
    assert word.text == "tall tree"


def test_a_given_lemma_or_pos_is_respected(tagger_for):
    targets = (Target(0, 6, lemma="machen"), Target(14, 21, pos="NOUN"), Target(0, 6))
    words = tagger_for("de", "joint").tag(Passage(TEXTS["de"], targets=targets)).words
    assert [word.lemma for word in words] == ["machen", "Fenster", "zumachen"]


@pytest.mark.parametrize(
    ("sense", "lemma", "spans"), [("turn_off.v.01", "turn off", 2), ("turn.v.01", "turn", 0)]
)
def test_a_pin_goes_to_the_multiword_or_the_part_that_has_its_sense(tagger_for, sense, lemma, spans):
    targets = (Target(3, 9, synset=sense), Target(14, 19), Target(20, 23))
    pinned, radio, _ = (
        tagger_for("en", "joint").tag(Passage("He turned the radio off.", targets=targets)).words
    )
    assert (pinned.lemma, pinned.source, len(pinned.spans), radio.lemma) == (lemma, "pinned", spans, "radio")
