import pytest

from polyseme.lexicon.grammar import grammar_of
from polyseme.lexicon.languages import MAIN_LANGUAGES
from polyseme.text.mention import FUNCTION_WORD, NAME, NUMBER, UNKNOWN_WORD, URL


@pytest.mark.parametrize(
    ("lang", "text", "written", "reason", "has_readings"),
    [
        ("en", "He sat in a chair.", "in", FUNCTION_WORD, False),
        ("en", "They won’t tell us.", "won’t", FUNCTION_WORD, False),
        ("en", "We left in order to sleep.", "in order to", FUNCTION_WORD, False),
        ("en", "She flew to the US today.", "US", "", True),
        ("en", "PLEASE HELP US NOW.", "US", FUNCTION_WORD, False),
        ("en", "We have eaten.", "have", FUNCTION_WORD, True),
        ("en", "We have a boat.", "have", "", True),
        ("en", "Do you sing?", "Do", FUNCTION_WORD, True),
        ("en", "Birds can fly.", "can", FUNCTION_WORD, True),
        ("en", "Open the can.", "can", "", True),
        ("fr", "Elle a chanté.", "a", FUNCTION_WORD, True),
        ("fr", "Pendant l'été.", "été", "", True),
        ("ar", "وفي البيت", "وفي", FUNCTION_WORD, True),
        ("en", "Ask Dr. Stone today.", "Stone", NAME, True),
        ("en", "Yesterday we met Tailor there.", "Tailor", NAME, True),
        ("en", "Yesterday we met Zorbulon.", "Zorbulon", NAME, False),
        ("en", "Cook the rice.", "Cook", "", True),
        ("en", "We flew to London.", "London", "", True),
        ("en", "We wrote to the Council.", "Council", "", True),
        ("en", "How to Cook Rice in a Pot", "Rice", "", True),
        ("de", "Wir sehen einen Koch.", "Koch", "", True),
        ("de", "Wir sehen Herrn Koch.", "Koch", NAME, True),
        ("en", "It costs 1,200.50 now.", "1,200.50", NUMBER, False),
        ("en", "See https://example.org/cat?dog=1.", "https://example.org/cat?dog=1", URL, False),
        ("en", "Write to cat.dog@example.org.", "cat.dog@example.org", URL, False),
        ("en", "A flurbish cat.", "flurbish", UNKNOWN_WORD, False),
    ],
)
def test_the_verdict_without_a_model(words, lang, text, written, reason, has_readings):
    word = words(lang, text)[written]
    assert (word.reason, bool(word.readings)) == (reason, has_readings)


def test_an_auxiliary_is_not_its_homograph(words, lemmas):
    assert lemmas(words("fr", "Le ciel est bleu.")["est"]) == ["être"]


@pytest.mark.parametrize("lang", MAIN_LANGUAGES)
def test_every_main_language_has_function_words(lang):
    assert len(grammar_of(lang).function) > 50
