import gzip
import json
import os
import sys

import fsspec
import pytest

from polyseme import InputError, OptionError

TEXT = "".join(f"The dog saw {count} cafés.\r\nIt ran.\r\n\r\n" for count in range(5))
RECORDS = "".join(
    json.dumps({"id": count, "text": "A bank lent money.", "by": [count]}) + "\n" for count in range(5)
)
CONLLU = "# newdoc id = d\n1\tDogs\tdog\tNOUN\t_\t_\t_\t_\t_\t_\n\n" * 5
FILES = {
    "a.txt": TEXT,
    "a.txt.gz": gzip.compress(TEXT.encode("utf-16")),
    "deep/er/b [1]*.JSONL": RECORDS,
    "deep/c.conllu": CONLLU,
    "empty.txt": "",
}


@pytest.mark.parametrize("options", [(), ("--top", 2, "--ids", "sensekey")])
def test_each_output_is_what_tag_writes(corpus, small_chunks, options):
    for name, content in FILES.items():
        corpus.add(name, content)
    assert "Tagged 5 files: 20 documents" in corpus.batch(*options)
    assert corpus.outputs() == {f"{name}.jsonl": corpus.tag(name, *options) for name in FILES}
    assert not corpus.parts()


def test_split_and_encoding_apply_where_they_can(corpus):
    corpus.add("a.txt", TEXT.encode("cp1252"))
    corpus.add("b.jsonl", RECORDS)
    options = ("--encoding", "windows-1252", "--split", "line")
    corpus.batch(*options)
    assert corpus.outputs() == {
        "a.txt.jsonl": corpus.tag("a.txt", *options),
        "b.jsonl.jsonl": corpus.tag("b.jsonl"),
    }


def test_what_is_skipped_is_reported(corpus):
    for name in ("a.txt", "photo\x1b[2J.png", ".git/config", "old/_polyseme/run.json", "old/b.jsonl"):
        corpus.add(name, "A dog.")
    os.mkfifo(corpus.input / "pipe.txt")
    (corpus.input / "loop").symlink_to(corpus.input)
    (corpus.input / "link.txt").symlink_to("a.txt")
    printed = corpus.batch()
    for name in (r"photo\x1b[2J.png", ".git", "old", "pipe.txt", "loop"):
        assert f"Skipped {name}:" in printed
    assert set(corpus.outputs()) == {"a.txt.jsonl", "link.txt.jsonl"}


def test_an_output_folder_inside_the_input_is_not_read(corpus):
    corpus.add("a.txt", "A dog.")
    corpus.output = corpus.input / "tagged"
    corpus.batch()
    (corpus.input / "latest.jsonl").symlink_to("tagged/a.txt.jsonl")
    assert "Skipped tagged:" in corpus.batch()
    assert list(corpus.outputs()) == ["a.txt.jsonl"]


def test_no_output_lands_among_the_inputs(corpus):
    corpus.add("a.txt", "A dog.")
    corpus.output = corpus.input / ".." / "in"
    with pytest.raises(OptionError, match="OUTPUT_DIR is INPUT_DIR"):
        corpus.batch()
    corpus.output = corpus.input.parent
    corpus.batch()
    corpus.add("in/b.txt", "A cat.")
    with pytest.raises(OptionError, match="among the inputs"):
        corpus.batch()


@pytest.mark.parametrize("options", [(), ("--redo",)])
def test_a_users_file_is_never_overwritten(corpus, options):
    corpus.add("a.txt", "A dog.")
    corpus.output.mkdir()
    (corpus.output / "a.txt.jsonl").write_text("mine")
    with pytest.raises(OptionError, match=r"a\.txt\.jsonl already"):
        corpus.batch(*options)
    assert corpus.outputs() == {"a.txt.jsonl": b"mine"}


def test_urls(corpus, small_chunks, tmp_path):
    corpus.add("deep/a.txt", TEXT)
    expected = corpus.tag("deep/a.txt")
    memory, root = fsspec.filesystem("memory"), f"memory://{tmp_path.name}"
    memory.pipe(f"{root}/in/deep/a.txt", TEXT.encode())
    corpus.input, corpus.output = f"{root}/in", f"{root}/out"
    corpus.batch()
    assert "1 from an earlier run" in corpus.batch()
    assert memory.cat_file(f"{root}/out/deep/a.txt.jsonl") == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--pool", "input"), "polyseme tag"),
        (("--workers", 0), "number of workers"),
        (("--workers", 2, "--scheduler", "tcp://127.0.0.1:9"), "Leave one"),
        (("--format", "csv"), "jsonl, parquet"),
        (("--encoding", "klingon"), "no encoding"),
    ],
)
def test_wrong_options(corpus, options, message):
    corpus.add("a.txt", "A dog.")
    with pytest.raises(OptionError, match=message):
        corpus.batch(*options)
    assert not corpus.outputs()


def test_nothing_to_tag(corpus):
    with pytest.raises(InputError, match="not a folder"):
        corpus.batch()
    corpus.add("a.dat", "A dog.")
    with pytest.raises(InputError, match="--input-format"):
        corpus.batch()
    corpus.batch("--input-format", "text")
    assert list(corpus.outputs()) == ["a.dat.jsonl"]


def test_a_missing_extra_is_named(corpus, monkeypatch):
    monkeypatch.delitem(sys.modules, "polyseme.apps.corpus.job", raising=False)
    monkeypatch.setitem(sys.modules, "threadpoolctl", None)
    with pytest.raises(OptionError, match=r'pip install "\.\[batch\]"'):
        corpus.batch()


def test_a_small_corpus_starts_no_process_and_a_slow_method_gets_small_chunks(corpus, tagged):
    corpus.add("a.txt", ("It is as it is. " * 100 + "\n\n") * 9)
    corpus.batch("--workers", 2, settings=("--method", "ants", "--lang", "en"))
    assert [len(chunk.items) for chunk in tagged] == [3, 3, 3, 0]
