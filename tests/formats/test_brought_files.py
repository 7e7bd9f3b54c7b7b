"""Markdown, HTML, subtitles, spreadsheets and JSON arrays in; CSV and Parquet out."""

import csv
import io
import json

import pytest
from typer.testing import CliRunner

from polyseme import InputError, OptionError
from polyseme.apps.cli import app
from polyseme.formats import registry


@pytest.fixture
def read(tmp_path):
    def passages(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return [entry.passage for entry in registry.read(tmp_path / name, **options)]

    return passages


def tag(*arguments, input=None):
    command = ["tag", "-l", "en", "-m", "frequent", *map(str, arguments)]
    return CliRunner().invoke(app, command, input=input, catch_exceptions=False).stdout


MARKDOWN = """---
title: hidden
---
# The *old* mill

Run `pip install` and see [the guide](docs/wheel.md) &amp; ![a logo](x.png).

```sh
make flour
```

- hot
- dog bed

| grain | price |
|---|---|
"""
HTML = """<!DOCTYPE html><html><head><title>Mill</title><style>p { color: red }</style></head>
<body><script>var wheel = "<p>no</p>";</script><p>The <b>wa</b>ter
  turns<br>the wheel &amp; stone<p hidden>secret</p><ul><li>one<li>two</ul><pre>code</pre><!-- note --></body>"""
SRT = """1
00:00:01,000 --> 00:00:02,000
<i>The miller</i> {\\an8}walked

2
00:00:02,500 --> 00:00:04,000
to the river.

3
00:00:05,000 --> 00:00:06,000
Salt &amp; bread.
"""
VTT = "WEBVTT\n\nNOTE not spoken\n\nintro\n00:01.000 --> 00:02.000 align:start\n<v Ann>Hello <00:01.500>there.\n"


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        (
            "a.md",
            MARKDOWN,
            ["The old mill", "Run […] and see the guide & .", "hot", "dog bed", "grain", "price"],
        ),
        ("a.HTML", HTML, ["Mill", "The water turns\nthe wheel & stone", "one", "two"]),
        ("a.srt", SRT, ["The miller walked\nto the river.", "Salt & bread."]),
        ("a.vtt", VTT, ["Hello there."]),
        ("a.json", '[\n {"text": "a"},\n {"text": "b"}\n]\n', ["a", "b"]),
        ("a.json", '{\n "text": "a"\n}', ["a"]),
        ("a.json", " [ ] ", []),
        ("a.csv", 'Reviews\n\nsep=;\nid;TEXT\n1;"a; b\nc"\n;\n2;d, e\n', ["a; b\nc", "d, e"]),
        ("a.csv", "Text\nwell, fine\n", ["well, fine"]),
        ("a.tsv", 'n\ttext\n1\t"Help" he said\n', ['"Help" he said']),
    ],
)
@pytest.mark.parametrize(("encoding", "ending"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_only_the_prose_is_read(read, name, content, texts, encoding, ending):
    passages = read(name, content.replace("\n", ending).encode(encoding))
    assert [passage.text.replace("\r", "") for passage in passages] == texts


def test_a_page_may_declare_its_encoding(read):
    assert read("a.html", '<meta charset="windows-1252"><p>café'.encode("cp1252"))[0].text == "café"


def test_subtitles_keep_their_times_and_can_be_one_document(read):
    assert read("a.srt", SRT)[0].extra == {"start_time": "00:00:01.000", "end_time": "00:00:04.000"}
    assert [p.text for p in read("a.srt", SRT, split="file")] == [
        "The miller walked\nto the river.\n\nSalt & bread."
    ]


def test_other_columns_pass_through(read):
    (passage,) = read("a.csv", "ID,Lang,body,text,stars\nr7,de,Gut.,x,5\n", column="Body")
    assert (passage.id, passage.lang, passage.text) == ("r7", "de", "Gut.")
    assert passage.extra == {"input_text": "x", "stars": "5"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "name,body\nx,y\n", "no column 'text'.*--column.*name,body"),
        ("a.csv", "n,text\n1,a,b\n", "line 2: the row has more cells"),
        ("a.json", '[{"text": "a"},\n{"text": }]', "line 2: malformed JSON"),
        ("a.json", '[{"text": "a"},\n\n 5]', "line 3: expected an object"),
        ("a.json", '[{"text": "a"}] x', "malformed JSON"),
        ("a.srt", "just words\n", "neither SRT nor WebVTT"),
        ("a.pdf", "", "is a PDF file.*pdftotext"),
        ("a.txt", "%PDF-1.7\n", "is a PDF file"),
        ("a.docx", "", "is a Word.*pandoc"),
        ("a.csv", "PK\x03\x04", "is a Word or other office file"),
        ("a.xml", '<corpus><text id="1">Loose words.</text></corpus>', "'Loose words.' is outside any <wf>"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_with_its_remedy(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


def test_csv_has_a_row_for_each_word_and_no_formula(tmp_path):
    (tmp_path / "in.csv").write_text('id,text,score,note\n=1+1,Old kettles,-3,"@x;=y"\n')
    tag("-i", tmp_path / "in.csv", "-o", tmp_path / "out.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text())))
    assert [(row["text"], row["lemma"]) for row in rows] == [("Old", "old"), ("kettles", "kettle")]
    assert rows[1]["synset"] == "03612814-n"
    assert (rows[1]["id"], rows[1]["input_score"], rows[1]["note"]) == ("'=1+1", "'-3", "'@x;'=y")


def test_the_outputs_extension_is_obeyed_or_refused(tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    tag("Old kettles", "-o", tmp_path / "out.parquet")
    assert parquet.read_table(tmp_path / "out.parquet")["lemma"].to_pylist() == ["old", "kettle"]
    with pytest.raises(OptionError, match=r"Name it \.csv"):
        tag("Old kettles", "-o", tmp_path / "out.xlsx")


@pytest.mark.parametrize("format", ["key", "conllu", "csv", "table"])
def test_control_characters_are_escaped(format):
    record = json.dumps({"id": "a\x1b[2J", "text": "kettle \x07\x9b"})
    written = tag("--input-format", "jsonl", "-f", format, input=record)
    assert "a\\x1b[2J" in written and not set("\x1b\x07\x9b") & set(written)


@pytest.mark.parametrize(
    ("format", "mark"),
    [
        ("table", "(guessed)"),
        ("html", "(guessed)"),
        ("conllu", "Guessed=Yes"),
        ("jsonl", '"guessed":true'),
        ("csv", ",true,"),
    ],
)
def test_a_guess_is_shown_as_one(format, mark):
    assert mark in tag("-l", "de", "-f", format, "Gurkenfabrik") and mark not in tag(
        "-l", "de", "-f", format, "Fabrik"
    )


def test_batch_reads_them_too(tmp_path):
    pytest.importorskip("fsspec")
    (tmp_path / "in").mkdir()
    files = {
        "a.md": MARKDOWN,
        "b.srt": SRT,
        "c.csv": "text\nAgenda\nThe mill stands by the river.\n",
        "d.json": '[{"text": "A mill."}]',
    }
    for name, content in files.items():
        (tmp_path / "in" / name).write_text(content)
    command = ["batch", str(tmp_path / "in"), str(tmp_path / "out"), "-m", "frequent", "--workers", "1"]
    assert CliRunner().invoke(app, command, catch_exceptions=False).exit_code == 0
    for name, count in zip(files, (6, 2, 2, 1), strict=True):
        lines = (tmp_path / "out" / f"{name}.jsonl").read_text().splitlines()
        assert [json.loads(line)["lang"] for line in lines] == ["en"] * count
