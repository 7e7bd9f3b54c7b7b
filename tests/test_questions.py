"""What users ask of a result or a sense, and a researcher's own voice."""

import pickle

import numpy as np
import pytest
from typer.testing import CliRunner

from polyseme import OptionError, Passage, Tagger, Target, rows
from polyseme.apps.cli import app
from polyseme.evaluation.breakdown import breakdown, macro_f1

DOG, SHORE, FIRM = "02084071-n", "09213565-n", "08420278-n"


@pytest.fixture
def tagger(tagger_for):
    return tagger_for("en", "joint")


def test_the_word_at_an_offset(tagger):
    document = tagger.tag("She gave it up.")
    assert [getattr(document.word_at(at), "lemma", None) for at in (4, 8, 9, 13, 99)] == [
        "give up",
        None,
        "it",
        "give up",
        None,
    ]


def test_a_senses_words_examples_and_relations(tagger):
    assert (tagger.synonyms(DOG)[0], tagger.synonyms("dog.n.01", "de")[0]) == ("dog", "Hund")
    assert "the dog barked all night" in tagger.examples(DOG) and len(tagger.examples(DOG)) > 1
    assert [sense.id for sense in tagger.related(DOG)] == ["01317541-n", "02083346-n"]
    assert DOG in [sense.id for sense in tagger.related("02083346-n", "hyponym")]
    with pytest.raises(OptionError, match="antonym"):
        tagger.related(DOG, "opposite")


def test_vectors_give_the_fit_and_scores_the_chance_of_one_sense(tagger, tagger_for):
    texts = ["The bank lent money.", "The bank cut its rates.", "We fished from the bank of the river."]
    documents = list(tagger.tag_many(texts))
    banks = [document.word_at(document.text.index("bank")) for document in documents]
    vectors = np.array(
        [tagger.vectors(d)[d.words.index(bank)] for d, bank in zip(documents, banks, strict=True)]
    )
    assert (vectors @ tagger.sense_vectors([FIRM, SHORE]).T).argmax(axis=1).tolist() == [0, 0, 1]
    assert banks[0].same_sense(banks[1]) > 0.4 > 0.1 > banks[0].same_sense(banks[2])
    assert tagger.vectors(tagger.tag("")).shape == (0, vectors.shape[1])
    with pytest.raises(OptionError, match="no vectors"):
        tagger_for("en", "graph").vectors(documents[0])


def test_a_meanings_score_sums_its_senses(tagger):
    words = [word for word in tagger.tag("The head of the school made a good point.").words if word.sense]
    for word in words:
        assert word.meaning_score == pytest.approx(
            sum(c.score for c in word.candidates if c.meaning == word.meaning)
        )
    assert any(word.meaning_score > word.score + 0.01 for word in words)


def test_rows_have_their_sentences(tagger):
    found = list(rows(tagger.tag_many([Passage("Dogs bark. Cats purr.", "a")])))
    assert [(row["id"], row["text"], row["sentence"]) for row in found[1:3]] == [
        ("a", "bark", "Dogs bark."),
        ("a", "Cats", "Cats purr."),
    ]


def test_pins_can_stand_among_all_the_words_and_say_that_there_is_no_sense(tagger):
    pins = (Target(7, 14, synset="none"), Target(22, 27, synset="name"))
    words = tagger.tag(Passage("He was looking at the river today.", targets=pins, all_words=True)).words
    assert [
        (word.text, word.source) for word in words if word.start > 5 and not word.sense and word.text != "the"
    ][-1] == ("river", "name")
    assert (words[2].sense, words[2].source, words[-1].text) == (None, "pinned", "today")


def longest_definition(text, words):
    return [[len(candidate.sense.definition) for candidate in word.candidates] for word in words]


def test_a_voice_decides_alone_or_through_the_mixture():
    alone = Tagger("en", voice=longest_definition)
    (bank,) = pickle.loads(pickle.dumps(alone)).tag("bank").words
    assert len(bank.sense.definition) == max(len(each.sense.definition) for each in bank.candidates)
    assert bank.source == "voice" and "longest_definition" in alone.signature
    (joined,) = Tagger("en", voice=longest_definition, join="all").tag("bank").words
    assert joined.sense != bank.sense and "join:all" in Tagger(voice=longest_definition, join="all").signature


def test_a_voice_is_named_on_the_command_line_and_its_faults_are(tmp_path, monkeypatch):
    (tmp_path / "my_voices.py").write_text(
        "def last(text, words): return [range(len(w.candidates)) for w in words]\ndef short(text, words): return []\n"
    )
    monkeypatch.chdir(tmp_path)
    printed = (
        CliRunner().invoke(app, ["tag", "-l", "en", "--voice", "my_voices:last", "-f", "key", "dog"]).stdout
    )
    assert printed.endswith("-v\n")
    for voice, problem in (("my_voices:short", "one score for each"), ("my_voices:none", "Can't load")):
        with pytest.raises(OptionError, match=problem):
            Tagger("en", voice=voice).tag("dog")


def test_the_breakdown_of_a_score(lexicon):
    gold = {"a": {SHORE}, "b": {SHORE}, "c": {SHORE}, "d": {FIRM}}
    answers, lemmas = dict.fromkeys(gold, frozenset([SHORE])), dict.fromkeys(gold, ("bank", "en"))
    assert macro_f1(gold, answers, lemmas) == pytest.approx((100 * 6 / 7 + 0) / 2)
    report = breakdown(lexicon, gold, answers, lemmas)
    assert report["by_rank"] == {"first": {"instances": 3, "f1": 100}, "other": {"instances": 1, "f1": 0}}
    assert (report["by_meaning"], report["most_errors"]) == (
        75,
        [{"lemma": "bank", "errors": 1, "instances": 4}],
    )
