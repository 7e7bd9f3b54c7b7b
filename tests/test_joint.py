"""The neural method, with the weights that ship."""

import subprocess
import sys

import pytest

from polyseme import Passage, Target
from polyseme.model.folder import SHIPPED
from polyseme.options import DEFAULT_METHOD


@pytest.fixture
def joint(tagger_for):
    return tagger_for("en", "joint")


def word_in(tagger, text, written):
    return next(word for word in tagger.tag(text).words if word.text == written)


def test_it_is_the_default(joint):
    assert DEFAULT_METHOD == "joint"
    assert sum(path.stat().st_size for path in SHIPPED.glob("*/*.safetensors")) <= 60_000_000


@pytest.mark.parametrize(
    ("lang", "text", "written", "supersense"),
    [
        ("en", "A bat flew out of the cave at dusk.", "bat", "noun.animal"),
        ("en", "She hit the ball with a wooden bat.", "bat", "noun.artifact"),
        ("en", "Click the left button of the mouse to open the file.", "mouse", "noun.artifact"),
        ("en", "The cat caught a mouse in the barn.", "mouse", "noun.animal"),
        ("es", "El gato cazó un ratón en el granero.", "ratón", "noun.animal"),
        ("de", "Sie saßen im Park auf einer Bank aus Holz.", "Bank", "noun.artifact"),
        ("de", "Die Bank erhöht die Zinsen für Kredite.", "Bank", "noun.group"),
    ],
)
def test_the_context_chooses_the_sense(tagger_for, lang, text, written, supersense):
    assert word_in(tagger_for(lang, "joint"), text, written).sense.supersense == supersense


@pytest.mark.parametrize(
    ("text", "written", "lemma", "pos"),
    [
        ("I saw a bird.", "saw", "see", "VERB"),
        ("The carpenter sharpened his saw.", "saw", "saw", "NOUN"),
        ("They book a room every May.", "book", "book", "VERB"),
        ("He opened a can of beans.", "can", "can", "NOUN"),
        ("The plane took off at noon.", "took off", "take off", "VERB"),
    ],
)
def test_the_context_chooses_the_lemma_and_pos(joint, text, written, lemma, pos):
    word = word_in(joint, text, written)
    assert (word.lemma, word.pos, word.source) == (lemma, pos, "joint")


@pytest.mark.parametrize(
    ("text", "written", "source"),
    [("We can swim.", "can", "function word"), ("Yesterday Mrs. Carpenter phoned.", "Carpenter", "name")],
)
def test_the_context_finds_words_with_no_sense(joint, text, written, source):
    word = word_in(joint, text, written)
    assert (word.sense, word.source) == (None, source)


def test_outside_english_the_rules_keep_auxiliaries_and_multiwords(tagger_for):
    words = tagger_for("fr", "joint").tag("Elle a pris le chemin de fer.").words
    assert [(word.text, bool(word.sense)) for word in words[1:]] == [
        ("a", False), ("pris", True), ("le", False), ("chemin de fer", True),
    ]  # fmt: skip


def test_a_given_lemma_and_pos_win_over_the_context(joint):
    (word,) = joint.tag(Passage("I saw a bird.", targets=(Target(2, 5, "saw", "NOUN"),))).words
    assert {(candidate.lemma, candidate.pos) for candidate in word.candidates} == {("saw", "NOUN")}


def test_a_long_text_is_read_to_its_end(joint):
    words = joint.tag(
        "the old river flows past green hills and " * 150 + "the owl flew over the cave to hunt a mouse"
    ).words
    assert len(words) > 1200 and words[-1].sense.supersense == "noun.animal"


def test_with_sentence_context_other_sentences_do_not_matter(tagger_for):
    tagger = tagger_for("en", "joint", context="sentence")
    alone, after = (
        word_in(tagger, text, "bank") for text in ("I like the bank.", "Money is cash. I like the bank.")
    )
    assert alone.candidates == after.candidates


def test_explain_shows_the_context_voice(joint):
    bat = joint.explain("A bat flew out of the cave.")[0]
    assert max(bat.voices["context"], key=bat.voices["context"].get) == bat.word.sense.id


def test_a_thin_lexicon_gets_guesses_that_say_so(tagger_for, lexicon):
    tagger = tagger_for("de", "joint")
    text = "Der Kranich frisst zorblige Fische am Schloss."
    crane, zorb, castle = (word_in(tagger, text, word) for word in ("Kranich", "zorblige", "Schloss"))
    listed = {lexicon.synset_ids[lexicon.entry_synset[entry]] for entry in lexicon.lookup("Kranich", "de")}
    assert {c.sense.id for c in crane.candidates if not c.guessed} == listed
    assert any(candidate.guessed for candidate in crane.candidates)
    assert not castle.guessed
    assert (zorb.sense, zorb.source) == (None, "unknown word")


def test_no_pytorch_no_network_and_no_graph_building_at_run_time(joint):
    script = "import sys, polyseme; polyseme.Tagger('en').tag('A bat flew.'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "onnxruntime" in modules and not {"torch", "onnx", "huggingface_hub", "requests"} & set(modules)
