import pytest

from polyseme.errors import InputError
from polyseme.lexicon.languages import language_code
from polyseme.text.identify import Identifier


@pytest.fixture(scope="module")
def identify(lexicon):
    return Identifier(lexicon).language


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "The cat sleeps."),
        ("en", "PRICES ROSE AGAIN."),
        ("fr", "La table est grande."),
        ("fr", "C' est impossible ."),
        ("fr", "Voir https://example.org/the/latest/news/of/the/world pour la suite."),
        ("de", "Die Katze schläft."),
        ("es", "El niño come pan."),
        ("it", "Il gatto dorme."),
        ("nb", "Jeg vet ikke hva hun heter."),
        ("hu", "A macska az asztalon alszik."),
        ("ja", "猫が寝ている。"),
        ("zh", "他在图书馆工作。"),
        ("en", "The cat \ud800 sleeps\x00."),
    ],
)
def test_a_short_sentence_is_identified(identify, lang, text):
    assert identify(text) == lang


@pytest.mark.parametrize("text", ["", " 12 + 3 🙂"])
def test_a_text_without_letters_has_no_language(identify, text):
    assert identify(text) is None


@pytest.mark.parametrize("text", ["zzkq vv", "xq zvk wpf jjq"])
def test_doubt_is_an_error_that_names_the_option(identify, text):
    with pytest.raises(InputError, match="--lang"):
        identify(text)


@pytest.mark.parametrize(
    ("tag", "code"),
    [
        ("PT", "pt"),
        ("pt-BR", "pt"),
        ("por", "pt"),
        ("cmn", "zh"),
        ("no", "nb"),
        ("zsm", "ms"),
        ("french", None),
    ],
)
def test_a_language_has_one_code(tag, code):
    assert language_code(tag) == code
