import pytest

from polyseme.text.mention import UNKNOWN_WORD, Match


@pytest.mark.parametrize(
    ("lang", "text", "written", "lemma"),
    [
        ("en", "The mice fled.", "mice", "mouse"),
        ("en", "A naïve remark.", "naïve", "naive"),
        ("en", "The farmer’s cow.", "farmer", "farmer"),
        ("de", "Die Häuser brennen.", "Häuser", "haus"),
        ("de", "MEIN FUSS SCHMERZT.", "FUSS", "fuss"),
        ("fr", "Il ouvre les portes.", "portes", "porte"),
        ("fr", "Je ferme la porte.", "ferme", "fermer"),
        ("fr", "Les lois sont approuvées.", "approuvées", "approuver"),
        ("fr", "Il boit de l’eau.", "eau", "eau"),
        ("fr", "Un œuf.", "œuf", "oeuf"),
        ("it", "Il colore dell'acqua.", "acqua", "acqua"),
        ("it", "Voglio mangiarlo.", "mangiarlo", "mangiare"),
        ("es", "Está comprándoselo.", "comprándoselo", "comprar"),
        ("es", "Toca una cancion.", "cancion", "canción"),
        ("pt", "Vou comprá-lo.", "comprá", "comprar"),
        ("ru", "Мы видели собак.", "собак", "собака"),
        ("eu", "Mendian bizi da.", "Mendian", "mendi"),
        ("id", "Rumahnya bagus.", "Rumahnya", "rumah"),
        ("ar", "ذهب إلى المدرسة", "المدرسة", "مدرسة"),
        ("ar", "كتب وبالقلم", "وبالقلم", "قلم"),
    ],
)
def test_a_form_leads_to_its_lemma(words, lemmas, lang, text, written, lemma):
    word = words(lang, text)[written]
    assert lemma in lemmas(word)
    assert not word.reason


@pytest.mark.parametrize(("written", "expected"), [("saw", {"see", "saw"}), ("arms", {"arm", "arms"})])
def test_an_ambiguous_form_has_every_lemma(words, lemmas, written, expected):
    assert set(lemmas(words("en", written)[written])) == expected


def test_an_ending_limits_the_part_of_speech(words):
    assert words("en", "They watered it.")["watered"].readings[0].pos == "v"


def test_a_written_accent_is_kept_where_it_matters(words, lemmas):
    assert "cana" not in lemmas(words("es", "Una caña larga.")["caña"])


def test_an_unknown_compound_falls_back_on_its_head(words, lemmas):
    word = words("de", "Die Gurkenfabrik schließt.")["Gurkenfabrik"]
    assert (lemmas(word), word.readings[0].match) == (["fabrik"], Match.HEAD)


def test_nonsense_before_a_word_is_no_compound(words):
    assert words("de", "Die Xqzwfabrik schließt.")["Xqzwfabrik"].reason == UNKNOWN_WORD
