import io
import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from polyseme import Candidate, Document, InputError, Passage, Sense, Target, Word
from polyseme.formats import jsonl

TEXTS = st.text(st.characters() | st.just("\ud800"))
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXTS,
    lambda values: st.lists(values, max_size=3) | st.dictionaries(st.text(), values, max_size=3),
    max_leaves=5,
)


def read(content):
    return [entry.passage for entry in jsonl.entries(io.BytesIO(content), name="a.jsonl")]


@given(TEXTS, VALUES, VALUES)
@example("\ud800\\\u2028", 10**30, {"a": [-(10**30)]})
def test_our_own_output_reads_back(text, id, value):
    document = Document(id, "en", text, "signature", (), {"meta": value})
    assert read(jsonl.dumps(jsonl.to_record(document))) == [Passage(text, id, "en", extra={"meta": value})]


def test_targets():
    [passage] = read(
        b'{"text": "a bank", "lang": "", "targets": [{"start": 2.0, "end": "6", "id": 7, "pos": NaN}]}'
    )
    assert (passage.lang, passage.targets) == (None, (Target(2, 6, id="7"),))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "a"', "malformed"),
        ('["a"]', "expected an object"),
        ('{"Text": "a"}', "no \"text\".*'Text'"),
        ('{"text": 1}', "must be a string"),
        ('{"text": "a", "lang": 1}', "must be a string"),
        ('{"text": "a", "targets": {}}', "must be a list"),
        ('{"text": "a", "targets": [[0, 1]]}', "must be an object"),
        ('{"text": "a", "targets": [{"start": true, "end": 1}]}', "whole number"),
        ('{"text": "a", "n": 1e999}', "too large"),
        pytest.param('{"text": "a", "n": ' + "1" * 5000 + "}", "unusable", id="digits"),
        pytest.param('{"text": "a", "n": ' + "[" * 200 + "]" * 200 + "}", "nested", id="deep"),
        pytest.param("[" * 100_000, "nested", id="endless"),
    ],
)
def test_errors_give_the_file_and_line(line, message):
    with pytest.raises(InputError, match=f"a.jsonl, line 3: .*{message}"):
        read(f'{{"text": ""}}\n\n{line}\n'.encode())


def test_a_word_has_only_the_fields_that_apply():
    sense = Sense("00000001-v", "i1", "stop", "verb.social", None)
    candidates = (Candidate(sense, 0.75, "give up", "VERB", True), Candidate(sense, 0.25, "give", "VERB"))
    words = (
        Word(
            "gave",
            0,
            4,
            "give up",
            "VERB",
            sense,
            0.75,
            "graph",
            candidates,
            ((0, 4), (8, 10)),
            "t0",
            ("a",),
            (0.5,),
            True,
        ),
        Word("it", 5, 7, "it", None, None, None, "function word"),
    )
    record = jsonl.to_record(Document(1, "en", "gave it up", "s", words), top=1)
    assert json.loads(jsonl.dumps(record)) == record
    gave, it = record["words"]
    plain = {"text", "start", "end", "lemma", "pos", "synset", "score", "source", "candidates"}
    assert set(it) == plain
    assert {field: gave[field] for field in set(gave) - plain} == {
        "ili": "i1",
        "definition": "stop",
        "supersense": "verb.social",
        "guessed": True,
        "id": "t0",
        "spans": [[0, 4], [8, 10]],
        "translations": ["a"],
        "translation_scores": [0.5],
    }
    assert [candidate["score"] for candidate in gave["candidates"]] == [0.75]
