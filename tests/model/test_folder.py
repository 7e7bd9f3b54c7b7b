"""`Model.load`, and taggers that are given a model."""

import json
import pickle

import pytest
from typer.testing import CliRunner

from polyseme import DataError, Model, Tagger
from polyseme.apps.cli import app
from polyseme.model.folder import MANIFEST, SHIPPED
from polyseme.storage import bundle

TEXT = "The bank raised its rates."


@pytest.fixture
def folder(tmp_path):
    """A model of nothing but a manifest, over the shipped one."""
    manifest = json.loads((SHIPPED / "joint" / MANIFEST).read_text())
    (tmp_path / MANIFEST).write_text(json.dumps(manifest | {"base": "joint"}))
    return tmp_path


def test_a_named_model_gives_its_results_and_its_mark(folder, tagger_for):
    tagger = Tagger("en", model=Model.load(folder))
    assert tagger.tag(TEXT).words == tagger_for("en", "joint").tag(TEXT).words
    assert "|model:" in tagger.signature and "|model:" not in tagger_for("en", "joint").signature
    assert pickle.loads(pickle.dumps(tagger)).signature == tagger.signature


def test_the_folders_own_files_come_before_its_bases(folder):
    weights = Model.load(folder).parameters("graph")
    weights["en"]["all"] = {"frequency.sense": -5}
    (folder / "graph.json").write_text(json.dumps(weights))
    command = ["tag", "-l", "en", "-m", "graph", "-f", "key", "rates"]
    ours, theirs = (CliRunner().invoke(app, command + more).stdout for more in ([], ["--model", str(folder)]))
    assert ours.startswith("1.0-5 ") and theirs.startswith("1.0-5 ") and ours != theirs


@pytest.mark.parametrize(
    ("name", "key", "other"),
    [
        ("weights", "encoder", "encoder"),
        ("weights", "senses", "table of senses"),
        ("senses", "wordnet", "table"),
    ],
)
def test_mismatched_weights_are_refused(folder, name, key, other):
    arrays, meta, _ = getattr(Model.load(folder), name)
    bundle.save(folder / f"{name}.safetensors", bundle.Bundle(arrays, meta | {key: "something else"}))
    with pytest.raises(DataError, match=f"made for another {other}"):
        Tagger("en", model=folder)


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        (None, "Can't read .*model.json"),
        ("{", "Can't read"),
        ("{}", "no model's manifest"),
        ('{"format": 99}', "format 99"),
    ],
)
def test_a_folder_that_is_no_model_is_refused(tmp_path, manifest, message):
    if manifest:
        (tmp_path / MANIFEST).write_text(manifest)
    with pytest.raises(DataError, match=message):
        Tagger("en", "graph", model=tmp_path)
