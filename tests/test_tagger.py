import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest

from polyseme import InputError, OptionError, Passage, Tagger, Target
from polyseme.engine import pipeline
from polyseme.options import METHODS

QUICK_METHODS = [method for method in METHODS if method != "joint-large"]
TEXTS = [
    "The fisherman sat on the bank of the river. A trout rose to the fly.",
    "",
    "Interest rates rose, and the bank called in its loan.",
    "She plays bass in a band, and he gave the plan up.",
]


def senses(document):
    return [(word.text, word.sense and word.sense.id, word.source) for word in document.words]


@pytest.mark.parametrize("method", QUICK_METHODS)
def test_words_slice_back_and_candidates_are_ranked(tagger_for, method):
    document = tagger_for("en", method).tag(TEXTS[0])
    assert f"method:{method}|" in document.signature
    assert sum(bool(word.sense) for word in document.words) >= 4
    for word in document.words:
        assert document.text[word.start : word.end] == word.text
        if word.sense:
            scores = [round(candidate.score, 9) for candidate in word.candidates]
            assert scores == sorted(scores, reverse=True)
            assert 0 < sum(scores) <= 1 + 1e-6
            assert (word.sense, word.score) == word.candidates[0][:2]


@pytest.mark.parametrize("method", QUICK_METHODS)
def test_results_depend_on_neither_the_batch_nor_the_threads(tagger_for, method, monkeypatch):
    together = list(tagger_for("en", method).tag_many(TEXTS))
    monkeypatch.setattr(pipeline, "BATCH_CHARS", 1)
    assert list(tagger_for("en", method, threads=1).tag_many(TEXTS)) == together
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tagger_for("en", method).tag, TEXTS * 3)) == together * 3


def test_results_do_not_depend_on_the_hash_seed(lexicon):
    script = f"import polyseme\nfor m in {QUICK_METHODS}: print(polyseme.Tagger('en', m).tag({TEXTS[3]!r}))"
    outputs = {
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(outputs) == 1


def test_a_tagger_and_its_results_pickle(tagger_for):
    tagger = tagger_for("en", "plength", join="fr,de", backoff="frequent")
    document = tagger.tag(TEXTS[2])
    assert (
        pickle.loads(pickle.dumps(document)) == document == pickle.loads(pickle.dumps(tagger)).tag(TEXTS[2])
    )


def test_the_graph_hears_the_context(tagger_for):
    tagger = tagger_for("en", "graph")
    found = [w.sense.id for text in TEXTS for w in tagger.tag(text).words if w.text == "bank"]
    assert found == ["09213565-n", "08420278-n"]


def test_tag_many_is_lazy(tagger_for):
    endless = (f"Cat number {number}." for number in count())
    assert [d.text for d in islice(tagger_for("en", "frequent").tag_many(endless), 2)] == [
        "Cat number 0.",
        "Cat number 1.",
    ]


def test_documents_before_a_bad_one_come_out_first(tagger_for):
    documents = tagger_for("en", "frequent").tag_many(["A cat.", Passage("A", targets=(Target(0, 9),))])
    assert next(documents).text == "A cat."
    with pytest.raises(InputError, match="from 0 to 9"):
        next(documents)


def test_languages_mix_in_one_call(tagger_for):
    texts = [
        "The dog sleeps in the garden.",
        Passage("Hund", lang="DEU"),
        "Le chien dort dans le jardin.",
        "42",
    ]
    assert [document.lang for document in tagger_for(None, "graph").tag_many(texts)] == [
        "en",
        "de",
        "fr",
        None,
    ]


def test_only_targets_return_in_their_order_with_their_lemma_and_pos(tagger_for):
    targets = (Target(6, 9, "saw", "VERB", id="b"), Target(0, 5, pos="NOUN", id="a"), Target(10, 14))
    words = tagger_for("en", "graph").tag(Passage("Cooks saw qqqq in two.", targets=targets)).words
    assert [(w.id, w.lemma, w.pos, w.source) for w in words] == [
        ("b", "saw", "VERB", "graph"),
        ("a", "cook", "NOUN", "graph"),
        (None, "qqqq", "X", "unknown word"),
    ]


def test_a_pinned_sense_informs_its_neighbours(tagger_for):
    def bass_beside(pinned):
        passage = Passage("bass and pike", targets=(Target(0, 4), Target(9, 13, synset=pinned)))
        bass, pike = tagger_for("en", "graph").tag(passage).words
        assert (pike.sense.id, pike.source, pike.score) == (pinned, "pinned", 1)
        return sum(c.score for c in bass.candidates if c.sense.supersense in ("noun.animal", "noun.food"))

    assert bass_beside("07779664-n") > bass_beside("03519981-n")  # the fish as food, and a highway


def test_an_inventory_gives_the_candidates_and_their_spelling(tmp_path):
    (tmp_path / "map.tsv").write_text("x:1\twn:02084071n\nx:2\twn:02121620n\n")
    (tmp_path / "inventory.txt").write_text("\ufefftier#NOUN\tx:1\tx:2\r\n\r\n", encoding="utf-8")
    tagger = Tagger("de", "graph", inventory=tmp_path / "inventory.txt", id_map=tmp_path / "map.tsv")
    (word,) = tagger.tag(Passage("Tiere", targets=(Target(0, 5, "Tier", "NOUN"),))).words
    assert {tagger.spell(candidate.sense, "inventory") for candidate in word.candidates} == {"x:1", "x:2"}
    with pytest.raises(InputError, match=r"line 1.*--id-map"):
        Tagger("de", "graph", inventory=tmp_path / "inventory.txt")


def test_min_score_abstains(tagger_for):
    words = tagger_for("en", "graph", min_score=0.99).tag("They run teapots.").words
    assert [(word.source, bool(word.sense)) for word in words[1:]] == [
        ("below min-score", False),
        ("graph", True),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "magic"}, "Choose from: random"),
        ({"lang": "xx"}, "no language 'xx'"),
        ({"join": "fr,xx"}, "no language 'xx'"),
        ({"fusion": "weighted"}, "leave the option out"),
        ({"method": "plength", "params": {"depth": 9}}, "from 1 to 3"),
        ({"method": "plength", "params": {"dept": 2}}, "Choose from: depth"),
        ({"threads": 0}, "from 1 to"),
    ],
)
def test_bad_options_name_their_remedy(lexicon, arguments, message):
    with pytest.raises(OptionError, match=message):
        Tagger(**{"method": "graph"} | arguments)
