import pytest


@pytest.mark.parametrize(
    ("lang", "text", "written", "lemma"),
    [
        ("en", "Both passers-by waved.", "passers-by", "passer-by"),
        ("en", "Her sisters-in-law came.", "sisters-in-law", "sister-in-law"),
        ("en", "The plane took off.", "took off", "take off"),
        ("en", "Two fire\r\nengines came.", "fire\r\nengines", "fire engine"),
        ("en", "An ice-cream van.", "ice-cream", "ice cream"),
        ("en", "We co-operated.", "co-operated", "cooperate"),
        ("en", "It didn't hurt at all.", "at all", "at all"),
        ("en", "The book is in stock.", "in stock", "in stock"),
        ("fr", "Les chemins de fer.", "chemins de fer", "chemin de fer"),
        ("fr", "Il pleut aujourd’hui.", "aujourd’hui", "aujourd'hui"),
    ],
)
def test_a_multiword_is_one_mention(words, lemmas, lang, text, written, lemma):
    word = words(lang, text)[written]
    assert lemma in lemmas(word)
    assert (word.parts[0].start, word.parts[-1].end) == (word.start, word.end)


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("Put out the fire, engines off.", "engines"),
        ("Some ice\n\ncream too.", "cream"),
        ("They looked at all options.", "all"),
        ("We left the city.", "city"),
        ("She invested in stock.", "stock"),
        ("An anti-teapot league.", "teapot"),
    ],
)
def test_accidental_neighbours_stay_apart(words, text, written):
    assert not words("en", text)[written].parts


@pytest.mark.parametrize(
    ("lang", "text", "pieces", "lemma"),
    [
        ("en", "She turned it down.", ["turned", "down"], "turn down"),
        ("en", "He put the old fire out.", ["put", "out"], "put out"),
        ("de", "Er steht jeden Tag früh auf.", ["steht", "auf"], "aufstehen"),
        ("nl", "Hij staat elke dag vroeg op.", ["staat", "op"], "opstaan"),
    ],
)
def test_a_split_verb_lists_its_pieces(words, lemmas, lang, text, pieces, lemma):
    found = words(lang, text)
    verb = found[pieces[0]]
    assert [text[start:end] for start, end in verb.spans] == pieces
    assert lemma in lemmas(verb)
    assert pieces[1] not in found


@pytest.mark.parametrize(
    ("lang", "text", "verb"),
    [("en", "She put it on a shelf.", "put"), ("de", "Er steht auf dem Dach.", "steht")],
)
def test_a_preposition_is_no_particle(words, lang, text, verb):
    assert not words(lang, text)[verb].spans
