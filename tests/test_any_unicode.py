"""Any text at all, through the whole tagger and every writer. conftest.py fixes the seed."""

import csv
import io
import json
from html.parser import HTMLParser

import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme import InputError, Passage, Target
from polyseme.display.rows import Style, printable
from polyseme.formats import parquet, registry
from polyseme.formats.entry import Entry, encode
from polyseme.options import METHODS
from polyseme.text.identify import Identifier

# Random characters alone would seldom make a word that has a sense.
WORDS = (
    "bank|gave it up|don't|L’arbre|cœur|fährt|ab|Straße|İ|ﬁsh|dámelo|食べた|銀行|中国人|ธนาคาร|كِتَاب|кошка|3.5"
)
AWKWARD = " \n\r\t\0\x1b\x1c\x85\xa0\xad\u0301\u200d\u2028\u202e\ufeff\ud800\udfff😀𠮷.-_|#<&\"'\\"
TEXTS = st.lists(
    st.sampled_from(WORDS.split("|"))
    | st.sampled_from(AWKWARD)
    | st.just(" ")
    | st.text(st.characters(exclude_categories=()), max_size=4),
    max_size=25,
).map("".join)


@st.composite
def passages(draw):
    text = draw(TEXTS)
    targets = None
    if text and draw(st.booleans()):
        ends = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
        targets = tuple(
            Target(*span, id=draw(st.none() | TEXTS)) for span in draw(st.lists(ends, max_size=3))
        )
    return Passage(text, draw(st.none() | st.integers() | TEXTS), targets=targets)


def check_spans(document, text):
    assert document.text == text
    for word in document.words:
        assert 0 <= word.start < word.end <= len(text)
        assert text[word.start : word.end] == word.text
        assert all(0 <= start < end <= len(text) for start, end in word.spans)
        assert not word.spans or (word.start, word.end) in word.spans
        assert 0 <= word.score <= 1 if word.sense else word.score is None


@pytest.mark.parametrize("lang", ["en", "de", "fr", "ja", "zh", "th", "ar"])
@given(passage=passages())
def test_every_span_slices_back_in_any_language(tagger_for, lang, passage):
    document = tagger_for(lang, "frequent").tag(passage)
    check_spans(document, passage.text)
    if passage.targets is not None:
        for word, target in zip(document.words, passage.targets, strict=True):
            assert any(start < target.end and target.start < end for start, end in word.spans or [word[1:3]])


# The large encoder runs the same code as the small one, and is a far longer download.
@pytest.mark.parametrize("method", [method for method in METHODS if method != "joint-large"])
@settings(max_examples=15)
@given(many=st.lists(passages(), min_size=1, max_size=3))
def test_every_span_slices_back_with_any_method(tagger_for, method, many):
    tagger = tagger_for("en", method, runs=1)
    for passage, document in zip(many, tagger.tag_many(many), strict=True):
        check_spans(document, passage.text)


@pytest.fixture(scope="module")
def identifier(lexicon):
    return Identifier(lexicon)


@given(text=TEXTS)
def test_a_language_is_identified_or_asked_for(identifier, lexicon, text):
    try:
        lang = identifier.language(text)
    except InputError as error:
        assert "--lang" in str(error)
    else:
        assert lang is None or lang in lexicon.languages


def check_jsonl(output, document):
    (entry,) = registry.read(io.BytesIO(output), "jsonl")
    # JSON can't tell two lone surrogates in a row from the character that they spell.
    if json.loads(json.dumps(document.text)) == document.text:
        assert entry.passage.text == document.text
        for word in json.loads(output)["words"]:
            assert entry.passage.text[word["start"] : word["end"]] == word["text"]
    assert len(json.loads(output)["words"]) == len(document.words)


def check_conllu(output, document):
    read = "".join(entry.passage.text for entry in registry.read(io.BytesIO(output), "conllu"))
    assert "".join(read.split()) == "".join(printable(document.text).split())


def check_key(output, document):
    answers = [line.split() for line in output.decode().splitlines()]
    assert [answer for _, answer in answers] == [word.sense.id for word in document.words if word.sense]


def check_table(output, document):
    lines = output.decode().splitlines()
    assert len(lines) == 1 + bool(document.words) + len(document.words)
    assert not set("".join(lines)) & set("\0\t\x1b\u202e")


def check_csv(output, document, delimiter=","):
    rows = list(csv.DictReader(io.StringIO(output.decode(), newline=""), delimiter=delimiter))
    assert [int(row["start"]) for row in rows] == [word.start for word in document.words]


def check_tsv(output, document):
    check_csv(output, document, "\t")


def check_parquet(output, document):
    assert pq.read_table(io.BytesIO(output))["start"].to_pylist() == [word.start for word in document.words]


def check_html(output, document):
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.append(tag)
    parser.feed(output.decode())
    ours = "html meta title style h1 p span section details summary bdi table tr th td"
    assert set(tags) <= set(ours.split())
    assert tags.count("tr") == 1 + len(document.words)


@pytest.mark.parametrize("format", registry.WRITERS)
@given(passage=passages())
def test_every_writers_output_parses_back(tagger_for, format, passage):
    document = tagger_for("en", "frequent").tag(passage)
    output = b"".join(registry.write([(Entry(passage, 1), document)], format, Style()))
    globals()[f"check_{format}"](output, document)


@given(passage=passages())
def test_parquet_parses_back(tagger_for, passage):
    document, file = tagger_for("en", "frequent").tag(passage), io.BytesIO()
    parquet.join([parquet.pack("a\udce9", [(Entry(passage, 1), document)], Style(top=2))], file, "")
    rows = pq.read_table(file).to_pylist()
    assert [(row["text"], row["start"], row["end"]) for row in rows] == [
        (encode(word.text).decode(), word.start, word.end) for word in document.words
    ]
