import gzip
import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from polyseme import InputError, OptionError, __version__
from polyseme.apps.cli import app

pytestmark = pytest.mark.usefixtures("lexicon")

TAG = ["tag", "--lang", "en", "--method", "frequent"]
POLYSEME = [sys.executable, "-m", "polyseme"]
XML = """<corpus lang="{}"><text><sentence>
<wf pos="DET">The</wf><instance id="t0" lemma="dog" pos="NOUN">dogs</instance>
</sentence></text></corpus>"""


def tag(*arguments, input=None):
    result = CliRunner().invoke(app, [*TAG, *map(str, arguments)], input, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_a_wrong_file_is_refused_before_the_tagger_loads(tmp_path, monkeypatch):
    monkeypatch.setattr("polyseme.tagger.Tagger", None)
    (path := tmp_path / "a.jsonl").write_text("[" * 1000)
    with pytest.raises(InputError, match="line 1"):
        tag("--input", path)


def test_the_default_is_a_table():
    heading, _, the, dog = tag("The dog").splitlines()
    assert heading == "# 1 (en)"
    assert the.endswith("(function word)")
    assert dog.split()[:4] == ["dog", "dog", "NOUN", "02084071-n"]


def test_json_lines_pass_fields_through_and_tag_again_alike():
    line = '{"id": 7, "text": "A dog ran.", "by": {"a": 1}, "targets": [{"start": 2, "end": 5}]}'
    options = ("--input-format", "jsonl", "--format", "jsonl", "--top", 2)
    output = tag(*options, input=line)
    record = json.loads(output)
    assert (record["id"], record["by"]) == (7, {"a": 1})
    assert [(word["sensekey"], len(word["candidates"])) for word in record["words"]] == [("dog%1:05:00::", 2)]
    assert tag(*options, input=output) == output


@pytest.mark.parametrize(
    ("ids", "answer"), [("synset", "02084071-n"), ("sensekey", "dog%1:05:00::"), ("nltk", "dog.n.01")]
)
def test_a_key_from_xml(ids, answer):
    assert (
        tag("--input-format", "xml", "--format", "key", "--ids", ids, input=XML.format("eng"))
        == f"t0 {answer}\n"
    )


def test_the_language_must_agree_with_the_file():
    with pytest.raises(OptionError, match="declares the language 'fr'"):
        tag("--input-format", "xml", input=XML.format("fr"))


def test_conllu_made_from_text_tags_again_alike():
    output = tag("The dog barked.", "--format", "conllu")
    assert "Synset=02084071-n" in output
    again = tag("--input-format", "conllu", "--format", "conllu", input=output)
    assert again.count("Synset=") == output.count("Synset=") == 2


@pytest.mark.parametrize("format", ["table", "jsonl", "conllu", "key"])
def test_empty_input_gives_an_empty_result(format):
    assert tag("--format", format, input="") == ""


@pytest.mark.parametrize(
    "fault", ['{"text": "a", "targets": [{"start": 0, "end": 9}]}', "{", '{"text": "a", "lang": "?"}']
)
def test_a_fault_gives_its_line_and_keeps_the_old_output(tmp_path, fault):
    source, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    source.write_text(f'{{"text": "dog"}}\n\n{fault}\n{{"text": "cat"}}\n')
    output.write_text("old")
    with pytest.raises((InputError, OptionError), match=r"in\.jsonl, line 3"):
        tag("--input", source, "--output", output)
    assert output.read_text() == "old"
    assert sorted(tmp_path.iterdir()) == [source, output]


def test_output_follows_a_link_and_its_extension(tmp_path):
    link, target = tmp_path / "out.JSONL.gz", tmp_path / "target"
    link.symlink_to(target)
    tag("dog", "--output", link)
    assert link.is_symlink()
    assert json.loads(gzip.decompress(target.read_bytes()))["text"] == "dog"


def test_output_to_a_named_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        tag("dog", "--format", "key", "--output", pipe)
        assert reader.read() == "1.0-3 02084071-n\n"


def test_output_to_a_descriptor_shares_its_place_in_the_file(tmp_path):
    with (tmp_path / "log").open("wb", buffering=0) as log:
        log.write(b"before\n")
        tag("dog", "--format", "key", "--output", f"/dev/fd/{log.fileno()}")
        log.write(b"after\n")
    assert (tmp_path / "log").read_text() == "before\n1.0-3 02084071-n\nafter\n"


@pytest.mark.parametrize("option", ["--input", "--inventory", "--id-map"])
def test_an_input_is_never_overwritten(tmp_path, option):
    (source := tmp_path / "a.txt").write_text("dog")
    (tmp_path / "b.txt").hardlink_to(source)
    with pytest.raises(OptionError, match="overwrite an input"):
        tag(option, source, "--output", tmp_path / "b.txt")


def test_nor_is_redirected_input_and_an_error_is_one_line(tmp_path):
    (source := tmp_path / "a.txt").write_text("dog")
    with source.open() as stdin:
        result = subprocess.run(
            [*POLYSEME, *TAG, "--output", source], stdin=stdin, capture_output=True, text=True
        )
    assert (result.returncode, result.stdout, source.read_text()) == (2, "", "dog")
    assert result.stderr.startswith("Error: ")
    assert result.stderr.count("\n") == 1


def test_output_is_utf8_in_any_locale_and_a_closed_pipe_is_quiet(tmp_path):
    (source := tmp_path / "a.txt").write_text("café\n\n" * 5000, encoding="utf-8")
    command = [*POLYSEME, *TAG, "--format", "jsonl", "--input", source]
    environment = os.environ | {"PYTHONIOENCODING": "ascii", "LC_ALL": "C"}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment
    ) as process:
        assert "café".encode() in process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_help_and_version_import_nothing_heavy():
    script = "import sys, polyseme.apps.cli; print({'numpy', 'numba', 'regex'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
    assert CliRunner().invoke(app, ["--version"]).stdout == f"polyseme {__version__}\n"
