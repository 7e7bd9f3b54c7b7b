import json
from decimal import Decimal

import duckdb
import pandas
import pyarrow as pa
import pyarrow.parquet as pq


def add_table(corpus, name, columns):
    pq.write_table(pa.table(columns), corpus.add(name, ""), row_group_size=2)


def test_a_row_for_each_word_in_pandas_and_duckdb(corpus, small_chunks):
    records = [
        {"id": 1, "text": "She gave it up."},
        {"id": "b", "text": "A dog.", "targets": [{"start": 2, "end": 5, "id": "t"}]},
        {"id": "\ud800", "text": "The bank \udc00 lent money."},
        {"text": ""},
    ]
    corpus.add("a.jsonl", "\n".join(map(json.dumps, records)))
    corpus.add("sub/empty.txt", "")
    corpus.batch("--format", "parquet", "--top", 2)
    documents = list(map(json.loads, corpus.tag("a.jsonl", "--top", 2).splitlines()))
    expected = [
        (line, word["start"], word["synset"], word["score"], len(word["candidates"]), word.get("spans"))
        for line, document in enumerate(documents, 1)
        for word in document["words"]
    ]
    query = "select line, start, synset, score, len(candidates), spans from read_parquet(?)"
    assert duckdb.execute(query, [f"{corpus.output}/**/*.parquet"]).fetchall() == expected
    frame = pandas.read_parquet(corpus.output)
    assert list(frame["start"]) == [row[1] for row in expected]
    assert list(frame["id"].unique()) == ["1", "b", r"\ud800"]
    assert list(frame.dropna(subset="target")["text"]) == ["dog"]
    metadata = pq.read_schema(corpus.output / "a.jsonl.parquet").metadata
    assert metadata[b"signature"].decode() == documents[0]["signature"]


def test_a_row_is_a_record(corpus, small_chunks):
    columns = {
        "id": [1, 2, 3],
        "text": pa.array(["A dog.", None, "A cat."]).dictionary_encode(),
        "targets": [[{"start": 2, "end": 5}], None, None],
        "at": pa.array([1, None, None], pa.timestamp("ns")),
        "price": [Decimal("1.10"), None, None],
        "share": [float("nan"), 1.0, 0.5],
        "raw": [b"\xff", b"", b""],
    }
    add_table(corpus, "a.parquet", columns)
    corpus.batch(status=1)
    assert corpus.report() == ['a.parquet, line 2: "text" must be a string, not null.']
    first, last = map(json.loads, corpus.outputs()["a.parquet.jsonl"].splitlines())
    assert [word["text"] for word in first["words"]] == ["dog"]
    passed = [first[field] for field in ("at", "price", "share", "raw")]
    assert passed == ["1970-01-01 00:00:00.000000001", "1.10", None, "/w=="]
    assert (last["id"], last["share"]) == (3, 0.5)


def test_text_as_bytes_and_no_text(corpus):
    add_table(corpus, "a.parquet", {"text": ["café".encode(), b"caf\xe9"]})
    add_table(corpus, "b.parquet", {"body": ["A dog."]})
    corpus.batch(status=1)
    no_text, bad_bytes = corpus.report()
    assert no_text.startswith("b.parquet has no column") and "body" in no_text
    assert bad_bytes.startswith("a.parquet, line 2: not valid")
    assert json.loads(corpus.outputs()["a.parquet.jsonl"])["text"] == "café"
