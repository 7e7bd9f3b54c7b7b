import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from polyseme import InputError, OptionError, Passage, Tagger, Target, learn, list_lexicons, remove_lexicon
from polyseme.apps.cli import app
from polyseme.data.dictionary import unbracketed
from polyseme.lexicon import uses
from polyseme.lexicon.added.store import LexiconStore

SHORE, FIRM = "09213565-n", "08420278-n"
CANARIES = [
    "We rolled the [canary] out to two percent of the servers before the full release.",
    "The [canary] showed a spike in errors, so the deployment was rolled back.",
    "Route some traffic to the [canary] and watch its latency on the dashboard.",
]


def labelled(sentence, label, lang="en"):
    text, spans = unbracketed(sentence)
    return Passage(text, lang=lang, targets=(Target(*spans[0], synset=label),))


def word_in(tagger, sentence):
    text, spans = unbracketed(sentence)
    return tagger.tag(text).word_at(spans[0][0])


def stored(home, name="mine"):
    return uses.unpack(LexiconStore(home).load(name).arrays)


@pytest.fixture
def home(new_home, monkeypatch):
    monkeypatch.setenv("POLYSEME_HOME", str(home := new_home()))
    return home


def test_three_examples_teach_a_new_sense_and_leave_the_old_ones(home):
    learned = learn(*(labelled(sentence, "acme:canary") for sentence in CANARIES), name="mine")
    assert (learned.new_senses, learned.before, learned.after) == (("acme:canary",), 0, 100)
    tagger = Tagger("en", lexicons="mine")
    assert (
        word_in(tagger, "Deploy the [canary] to one cluster and check the error rate.").sense.id
        == "acme:canary"
    )
    assert word_in(tagger, "The yellow [canary] sang in its cage.").sense.supersense == "noun.animal"


def test_a_label_holds_on_its_own_sentence_and_no_other_word_changes(home, tagger_for):
    sentence = "She walked slowly to the [bank] in the morning."
    plain = tagger_for("en", "joint")
    other = next(id for id in (SHORE, FIRM) if id != word_in(plain, sentence).sense.id)
    learn(labelled(sentence, other), name="mine")
    tagger = Tagger("en", lexicons="mine")
    assert word_in(tagger, sentence).sense.id == other
    text = unbracketed(sentence)[0]
    before, after = ([w for w in each.tag(text).words if w.text != "bank"] for each in (plain, tagger))
    assert before == after and tagger.signature != plain.signature


def test_counts_teach_a_method_without_an_encoder(home):
    texts = [
        f"The [bank] was {word}." for word in ("there", "here", "old", "big", "gone", "near", "seen", "left")
    ]
    learned = learn(*(labelled(text, SHORE) for text in texts), name="mine", method="graph")
    assert learned.before < 50 < learned.after


@pytest.mark.parametrize(("label", "source"), [("name", "name"), ("none", "no listed sense fits")])
def test_a_use_can_be_a_name_or_have_no_sense(home, label, source):
    learn(*(labelled(sentence, label) for sentence in CANARIES), name="mine")
    tagger = Tagger("en", lexicons="mine")
    word = word_in(tagger, "Deploy the [canary] to one cluster and check the error rate.")
    assert (word.sense, word.source) == (None, source)
    assert word_in(tagger, "The yellow [canary] sang in its cage.").sense


def test_every_format_gives_the_same_use(home, tmp_path):
    rows = [
        ("The", "the", "DET", "_"),
        ("banks", "bank", "NOUN", f"Synset={SHORE}"),
        ("eroded", "erode", "VERB", "_"),
    ]
    files = {
        "a.jsonl": json.dumps(
            {"text": "The banks eroded", "targets": [{"start": 4, "end": 9, "synset": "bank.n.01"}]}
        ),
        "a.conllu": "".join(
            f"{n}\t{f}\t{x}\t{p}\t_\t_\t_\t_\t_\t{m}\n" for n, (f, x, p, m) in enumerate(rows, 1)
        ),
        "a.data.xml": '<corpus lang="en"><text id="d"><sentence><wf>The</wf><instance id="t" lemma="bank" pos="NOUN">'
        "banks</instance><wf>eroded</wf></sentence></text></corpus>",
        "a.csv": f"ID;Example\r\n{SHORE};The banks eroded\r\n",
    }
    (tmp_path / "a.gold.key.txt").write_text("t bank%1:17:01::\n")
    for name, content in files.items():
        (tmp_path / name).write_text(content)
        learn(tmp_path / name, name="mine", lang="en", method="graph", replace=True)
        assert stored(home) == [("en", "The banks eroded", 4, 9, "bank", SHORE)], name


def test_it_adds_to_a_lexicon_of_format_1_and_keeps_all_of_it(home):
    (home / "lexicons").mkdir()
    shutil.copy(Path(__file__).parent / "lexicon/added/format-1.lexicon", home / "lexicons" / "mine.lexicon")
    store = LexiconStore(home)
    old = store.load("mine").arrays
    old = {name: array.tolist() for name, array in old.items() if not name.startswith("link")}
    learn(labelled("A steep [bank].", SHORE), name="mine", method="graph")
    learn(
        labelled("A steep [bank].", FIRM),
        labelled("Ein steiles [Ufer].", SHORE, "de"),
        name="mine",
        method="graph",
    )
    assert [(use.lemma, use.label) for use in stored(home)] == [("bank", FIRM), ("Ufer", SHORE)]
    new = store.load("mine").arrays
    assert {name: new[name].tolist() for name in old} == old
    assert list_lexicons()[0].uses == 2
    remove_lexicon("mine")
    assert not list((home / "cache" / "combined").iterdir())


def test_the_command_says_what_it_could_not_use(home, tmp_path):
    targets = [
        {"start": 4, "end": 8, "synset": FIRM},
        {"start": 9, "end": 13},
        {"start": 9, "end": 13, "synset": "99999999-v"},
        {"start": 9, "end": 99, "synset": FIRM},
    ]
    (tmp_path / "a.jsonl").write_text(
        json.dumps({"text": "The bank lent the money to them.", "targets": targets})
    )
    printed = (
        CliRunner().invoke(app, ["learn", str(tmp_path / "a.jsonl"), "--name", "mine", "-m", "graph"]).stdout
    )
    assert "Read 1 labelled" in printed and printed.count("Not used: 1 ") == 3 and "% before" in printed


def test_bad_input_changes_nothing(home, tmp_path):
    with pytest.raises(InputError, match="No label was found"):
        learn(Passage("A dog.", lang="en", targets=(Target(2, 5),)), name="mine")
    with pytest.raises(OptionError, match="can hold no labels"):
        learn(tmp_path / "a.txt", name="mine")
    assert list_lexicons() == []
