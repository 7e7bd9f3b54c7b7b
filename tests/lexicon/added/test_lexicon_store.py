import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from polyseme import DataError, InputError, OptionError, list_lexicons, remove_lexicon
from polyseme.apps.commands.lexicon import app
from polyseme.lexicon.default import open_lexicon
from polyseme.lexicon.store import Edge
from polyseme.storage import bundle

COIN = "id\tlang\tlemma\tdefinition\trelated\nmy:coin\ten\tcoin\ta disc of money\ti4\ni1\tde\tFluß\n"
NOTE = COIN.replace("coin", "note")


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_lexicon_counts_only_when_named(add, meanings):
    add(COIN)
    assert (meanings("coin", lexicons=()), meanings("coin")) == ([], ["my:coin"])
    with pytest.raises(OptionError, match="no added lexicon 'other'; there are: mine"):
        open_lexicon(lexicons="other")


def test_a_name_is_overwritten_only_on_request(add, home, meanings):
    add(COIN)
    add(COIN, "other.tsv")
    before, kept = (open_lexicon(lexicons=name).fingerprint for name in ("mine", "other"))
    with pytest.raises(OptionError, match="--replace"):
        add(NOTE)
    add(NOTE, replace=True)
    assert len(list((home / "cache" / "combined").iterdir())) == 1
    assert (meanings("coin"), meanings("note")) == ([], ["my:note"])
    assert open_lexicon(lexicons="mine").fingerprint != before
    assert open_lexicon(lexicons="other").fingerprint == kept


def test_removing_clears_every_combination_that_held_it(add, home):
    add(COIN)
    add(NOTE, "other.tsv")
    open_lexicon(lexicons="other,mine")
    remove_lexicon("mine")
    assert [added.name for added in list_lexicons()] == ["other"]
    assert not any((home / "cache" / "combined").iterdir())
    with pytest.raises(OptionError, match="no added lexicon"):
        remove_lexicon("mine")


def test_a_failed_import_changes_nothing(add, home):
    add(COIN)
    open_lexicon(lexicons="mine")
    before = files(home)
    with pytest.raises(InputError):
        add(NOTE + "my note\ten\tx\n", replace=True)
    assert files(home) == before


@pytest.mark.parametrize(("cause", "error"), [(KeyboardInterrupt, KeyboardInterrupt), (OSError, DataError)])
def test_an_interrupted_write_changes_nothing(add, home, monkeypatch, cause, error):
    add(COIN)
    before = files(home)

    def half_written(arrays, path, metadata):
        path.write_bytes(b"half")
        raise cause

    monkeypatch.setattr("safetensors.numpy.save_file", half_written)
    with pytest.raises(error):
        add(NOTE, replace=True)
    assert files(home) == before


@pytest.mark.parametrize(
    "name", ["", "../up", "a/b", "a,b", "Upper", ".hidden", "default", "nul", "x" * 65, "a\n"]
)
def test_unsafe_names_are_refused(add, name):
    with pytest.raises(OptionError, match="can't name"):
        add(COIN, name=name)
    with pytest.raises(OptionError, match="can't name"):
        remove_lexicon(name)


def test_it_survives_a_default_lexicon_that_is_laid_out_anew(add, home, compile_default, meanings, edges):
    add(COIN)
    before = edges(Edge.ADDED)
    shutil.rmtree(home / "cache")
    compile_default(("00000040-v", "00000030-n", "00000020-n", "00000010-n"))
    assert (meanings("Fluss", "de"), edges(Edge.ADDED)) == (["00000010-n"], before)


def test_a_file_of_format_1_always_opens(home, meanings, edges):
    """The fixture is `COIN`, as the first release kept it. Never write it again."""
    (home / "lexicons").mkdir()
    shutil.copy(Path(__file__).with_name("format-1.lexicon"), home / "lexicons" / "mine.lexicon")
    assert [(added.name, added.lemmas.new) for added in list_lexicons()] == [("mine", 2)]
    assert meanings("coin") + meanings("Fluß", "de") == ["my:coin", "00000010-n"]
    assert ("my:coin", "00000040-v") in edges(Edge.ADDED)
    assert edges(Edge.DEFINITION) == [("my:coin", "00000030-n")]


def newer(path):
    bundle.save(path, bundle.Bundle(dict(bundle.load(path).arrays), {"added_format": 3}))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (newer, "format 3.*Upgrade"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"disc", b"disk")), "damaged"),
        (lambda path: path.write_bytes(b""), "damaged"),
    ],
)
def test_a_file_that_cant_be_opened_is_explained_listed_and_removable(add, home, spoil, message):
    add(COIN)
    spoil(home / "lexicons" / "mine.lexicon")
    with pytest.raises(DataError, match=message) as error:
        open_lexicon(lexicons="mine")
    assert [added.problem for added in list_lexicons()] == [str(error.value)]
    remove_lexicon("mine")
    assert list_lexicons() == []


def test_lexicons_share_an_id_only_for_the_same_concept(add, meanings):
    add(COIN)
    add("id\tlang\tlemma\tdefinition\nmy:coin\tde\tMünze\trundes Geld\n", "german.tsv")
    add(COIN.replace("a disc of money", "a corner"), "clash.tsv")
    assert meanings("Münze", "de", "mine,german") == ["my:coin"]
    assert len(open_lexicon(lexicons="mine,german")) == 6
    with pytest.raises(OptionError, match="mine and clash use the id 'my:coin'"):
        open_lexicon(lexicons="mine,clash")


def test_the_commands(home, tmp_path):
    def run(*args):
        result = CliRunner().invoke(app, args, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    (tmp_path / "My Terms.tsv").write_text(COIN + "nowhere\ten\tghost\n", encoding="utf-8")
    report = run("add", str(tmp_path / "My Terms.tsv"))
    assert ["lemmas", "2", "0", "0", "1"] in [line.split() for line in report.splitlines()]
    assert "nowhere" in report and "--lexicons my-terms" in report
    assert run("list").startswith("my-terms  concepts: 1, lemmas: 2")
    assert json.loads(run("list", "--json"))["lexicons"][0]["dangling_ids"] == ["nowhere"]
    assert "+my-terms" in run("--lexicons", "my-terms")
    assert "my:coin  coin (en, NOUN)  a disc of money" in run("coin", "--lexicons", "my-terms")
    assert json.loads(run("my:coin", "--lexicons", "my-terms", "--json"))["lemmas"] == {"en": ["coin"]}
    run("remove", "my-terms")
    assert run("list") == ""
