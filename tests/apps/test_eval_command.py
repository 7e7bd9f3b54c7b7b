import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from polyseme import InputError, OptionError
from polyseme.apps.cli import app

XML = """<corpus lang="en"><text><sentence>
<instance id="t0" lemma="dog" pos="NOUN">Dogs</instance>
<instance id="t1" lemma="run" pos="VERB">run</instance>
</sentence></text></corpus>"""


@pytest.fixture(autouse=True)
def test_set(tmp_path, monkeypatch, lexicon):
    monkeypatch.chdir(tmp_path)
    Path("toy.data.xml").write_text(XML)
    Path("toy.gold.key.txt").write_text("t0 dog%1:05:00::\nt1 run%2:99:99::\n")


def run(command):
    result = CliRunner().invoke(app, command.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_a_test_set_is_tagged_and_scored_against_the_key_beside_it():
    report = json.loads(run("eval toy.data.xml --method frequent --json"))
    assert (report["f1"], report["by_pos"]["NOUN"]["f1"], report["by_pos"]["VERB"]["f1"]) == (50, 100, 0)
    assert "method:frequent" in report["signature"]


@pytest.mark.parametrize("output", ["out.jsonl", "out.key --ids ili", "out.key.txt --ids nltk"])
def test_an_output_in_any_spelling_scores_the_same(output):
    run(f"tag --input toy.data.xml --method frequent --output {output}")
    table = run(f"eval {output.split()[0]} --gold toy.gold.key.txt")
    assert table.splitlines()[1].split()[:6] == ["all", "2", "2", "50.0", "50.0", "50.0"]


def test_foreign_gold_needs_a_map():
    Path("gold").write_text("t0 bn:00000001n\n")
    Path("answers").write_text("t0 dog.n.01\n")
    Path("map").write_text("bn:00000001n\twn:02084071n\n")
    with pytest.raises(InputError, match="--id-map"):
        run("eval answers --gold gold")
    with pytest.raises(InputError, match="--id-map"):
        run("eval toy.data.xml --gold gold --method frequent")
    assert json.loads(run("eval answers --gold gold --id-map map --json"))["f1"] == 100


@pytest.mark.parametrize(
    ("command", "message"),
    [("eval toy.gold.key.txt", "--gold"), ("eval toy.gold.key.txt --method graph", "already tagged")],
)
def test_options_that_make_no_sense(command, message):
    with pytest.raises(OptionError, match=message):
        run(command)


def test_compare():
    Path("a").write_text("t0 cat.n.01\nt1 run.v.01\n")
    Path("b").write_text("t0 02084071-n\nt1 run.v.01\n")
    report = json.loads(run("compare a b --gold toy.gold.key.txt --json"))
    assert (report["difference"], report["second_better"], report["p_value"]) == (50, 1, 1)
    assert "+50.0" in run("compare a b --gold toy.gold.key.txt")
