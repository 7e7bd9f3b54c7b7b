import json
import math

import pytest
from typer.testing import CliRunner

from polyseme.apps.cli import app

TEXT = "The bank pays interest on money."


def test_lscore_and_the_weights_add_up_to_the_scores(tagger_for):
    bank = tagger_for("en", "plength", join="de,es").explain(TEXT)[0]
    assert {term.lang for term in bank.terms} == {"en", "de", "es"}
    mixed = dict.fromkeys(bank.terms[0].scores, 0.0)
    for term in bank.terms:
        for synset, score in term.scores.items():
            mixed[synset] += score and term.weight * score / sum(term.scores.values())
    expected = {synset: score / sum(mixed.values()) for synset, score in mixed.items()}
    assert {c.sense.id: c.score for c in bank.word.candidates} == pytest.approx(expected)
    assert bank.paths[0].nodes[0].id == bank.word.sense.id
    assert {path.context for path in bank.paths} <= {"pays", "interest", "money"}


def test_the_voices_add_up_to_the_log_odds(tagger_for):
    bank = tagger_for("en", "graph").explain(TEXT)[0]
    first, second = bank.word.candidates[:2]
    lead = sum(voice[first.sense.id] - voice[second.sense.id] for voice in bank.voices.values())
    assert lead == pytest.approx(math.log(first.score / second.score))


def test_the_command_shows_one_word(lexicon):
    arguments = ["explain", TEXT, "--lang", "en", "--method", "graph", "--word", "BANK"]
    shown = CliRunner().invoke(app, arguments).stdout
    assert shown.startswith("bank [4:8]  08420278-n")
    assert all(heading in shown for heading in ("voice (log-odds)", "LScore (plength)", "strongest paths"))
    assert json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout)["lscore"][0]["lemma"] == "bank"
