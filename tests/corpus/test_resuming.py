import json
import os
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from filelock import FileLock

from polyseme import DataError, InputError, OptionError, Tagger
from polyseme.apps.corpus.job import Worker

TEXT = "".join(f"The dog saw {count} banks.\n\n" for count in range(9))
pytestmark = pytest.mark.usefixtures("small_chunks")


@pytest.fixture
def interrupted(corpus, small_chunks, tagged):
    corpus.add("a.txt", TEXT)
    tagged.stop_at = 3
    corpus.batch(status=130)
    assert (corpus.outputs(), len(corpus.parts())) == ({}, 3)
    return corpus


@pytest.mark.parametrize("format", ["jsonl", "parquet"])
def test_nothing_is_tagged_twice_and_the_bytes_are_the_same(corpus, tagged, format, monkeypatch):
    corpus.add("a.txt", TEXT)
    corpus.batch("--format", format)
    unbroken, corpus.output = corpus.outputs(records=True), corpus.output.with_name("again")
    tagged.stop_at = 8
    corpus.batch("--format", format, status=130)
    monkeypatch.setattr("polyseme.apps.corpus.plan.BATCH_DOCUMENTS", 7)
    corpus.batch("--format", format)
    assert corpus.outputs(records=True) == unbroken
    assert tagged[5:] == tagged[:5]


def test_a_damaged_part_is_made_again(interrupted):
    part = interrupted.parts()[0]
    part.write_bytes(part.read_bytes().replace(b"dog", b"cat"))
    interrupted.batch()
    assert interrupted.outputs() == {"a.txt.jsonl": interrupted.tag("a.txt")}


@pytest.mark.parametrize("finished", [False, True])
def test_a_changed_input_is_noticed_by_its_content(interrupted, finished):
    corpus, path = interrupted, interrupted.input / "a.txt"
    if finished:
        corpus.batch()
    before, status = corpus.outputs(records=True), path.stat()
    path.write_text(TEXT.replace("dog", "cat"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    with pytest.raises(InputError, match=r"a\.txt.*--redo"):
        corpus.batch()
    assert corpus.outputs(records=True) == before
    corpus.batch("--redo")
    assert corpus.outputs() == {"a.txt.jsonl": corpus.tag("a.txt")}


@pytest.mark.parametrize("option", [("--top", 2), ("--split", "file"), ("--lang", "fr"), ("--seed", 1)])
def test_changed_settings_are_noticed(interrupted, option):
    with pytest.raises(OptionError, match=f"other settings.*{option[0][2:]}.*--redo"):
        interrupted.batch(*option)
    interrupted.batch(*option, "--redo")
    assert interrupted.outputs() == {"a.txt.jsonl": interrupted.tag("a.txt", *option)}


def test_an_input_that_changes_during_the_run_gets_no_output(corpus, monkeypatch):
    path, tag = corpus.add("a.txt", TEXT), Worker.tag

    def meddling(self, chunk):
        path.write_text(TEXT + "More.")
        return tag(self, chunk)

    monkeypatch.setattr(Worker, "tag", meddling)
    assert "changed while it was being read" in corpus.batch(status=1)
    assert not corpus.outputs()


def test_only_new_files_and_removed_outputs_are_tagged(corpus, tagged):
    for name in "abc":
        corpus.add(f"{name}.txt", "A dog.")
    corpus.batch()
    (corpus.input / "a.txt").touch()
    (corpus.output / "b.txt.jsonl").unlink()
    (corpus.input / "c.txt").rename(corpus.input / "d.txt")
    assert "Kept c.txt.jsonl" in corpus.batch()
    assert [chunk.name for chunk in tagged[3:]] == ["b.txt", "d.txt"]
    with pytest.raises(OptionError, match=r"c\.txt\.jsonl.*no input"):
        corpus.batch("--top", 1, "--redo")
    assert len(corpus.outputs()) == 4


def test_redo_spares_an_output_that_was_edited(corpus):
    corpus.add("a.txt", "A dog.")
    corpus.batch()
    path = corpus.output / "a.txt.jsonl"
    path.write_bytes(edited := path.read_bytes().replace(b"dog", b"cat"))
    with pytest.raises(OptionError, match="since it was written"):
        corpus.batch("--top", 1, "--redo")
    assert path.read_bytes() == edited


def test_a_second_run_is_kept_out(interrupted):
    before = interrupted.outputs(records=True)
    with FileLock(interrupted.output / "_polyseme/lock"), pytest.raises(DataError, match="Another run"):
        interrupted.batch()
    assert interrupted.outputs(records=True) == before


@pytest.mark.parametrize(
    ("content", "message"), [('{"format": 2}', "Upgrade"), ("[", "damaged"), (None, "missing")]
)
def test_records_that_cant_be_read_are_left_alone(interrupted, content, message):
    path = interrupted.output / "_polyseme/run.json"
    path.write_text(content) if content else path.unlink()
    with pytest.raises(DataError, match=message):
        interrupted.batch("--redo")
    assert len(interrupted.parts()) == 3


@pytest.mark.parametrize("format", ["jsonl", "parquet"])
def test_a_run_of_format_1_resumes(corpus, tagged, monkeypatch, format):
    """Never regenerate these files: they stand for the runs on users' disks."""
    saved = Path(__file__).with_name("format-1")
    shutil.copytree(saved / "in", corpus.input)
    shutil.copytree(saved / format, corpus.output)
    monkeypatch.setattr(Tagger, "_signature", lambda *_: "fixture")
    corpus.batch("--format", format, status=1)
    assert [[entry.line for entry in chunk.items] for chunk in tagged] == [[5]]
    assert [line.partition(":")[0] for line in corpus.report()] == ["a.jsonl, line 2", "b.jsonl, line 2"]
    path = corpus.output / f"b.jsonl.{format}"
    rows = (
        map(json.loads, path.read_text().splitlines())
        if format == "jsonl"
        else pq.read_table(path).to_pylist()
    )
    assert [row["text"] for row in rows] == ["the", "of", "and", "or"]
