import gzip
import json
import random

import pytest

from polyseme.limits import MAX_DOCUMENT_CHARS

WORD = "1\t{}\t_\tNOUN\t_\t_\t_\t_\t_\t_\n"


def fields(corpus, name, field):
    return [json.loads(line)[field] for line in corpus.outputs()[f"{name}.jsonl"].splitlines()]


def places(corpus):
    return [line.partition(":")[0] for line in corpus.report()]


def test_each_is_reported_in_order_and_again_on_a_later_run(corpus, tagged):
    lines = [
        b'{"id": 1, "text": "A dog.", "lang": "en"}',
        b'{"text": "A dog.", "lang": "en", "targets": [{"start": 2, "end": 99}]}',
        b'{"text": ',
        b'{"text": "caf\xe9"}',
        b'{"id": 5, "text": "A cat.", "lang": "en"}',
        b'{"text": "xq zzkt"}',
        b'{"body": "A dog."}',
        b'{"text": "A dog.", "lang": "\\u001b[2J"}',
        b'{"id": 9, "text": "A bank.", "lang": "en"}',
    ]
    corpus.add("sub/a.jsonl", b"\n".join(lines))
    for _ in range(2):
        printed = corpus.batch(status=1, settings=("--method", "frequent"))
        assert "sub/a.jsonl, line 3: malformed JSON" in printed
        assert "Left out 5 bad records" in printed
        assert "\x1b" not in printed
        assert places(corpus) == [f"sub/a.jsonl, line {line}" for line in (2, 3, 4, 7, 8)]
    assert fields(corpus, "sub/a.jsonl", "id") == [1, 5, None, 9]
    assert len(tagged) == 1


def test_one_in_a_saved_part_is_still_reported(corpus, small_chunks, tagged):
    corpus.add("a.jsonl", "{\n" + '{"text": "A dog."}\n' * 6)
    tagged.stop_at = 2
    corpus.batch(status=130)
    corpus.batch(status=1)
    assert places(corpus) == ["a.jsonl, line 1"]


@pytest.mark.parametrize(("encoding", "bad"), [("utf-8", b"\xe9"), ("utf-16-le", b"\x00\xd8")])
@pytest.mark.parametrize(("split", "ids"), [("paragraph", [1, 3]), ("line", [1, 3, 6])])
def test_bad_bytes_cost_one_document_and_change_no_id(corpus, encoding, bad, split, ids):
    corpus.add("a.txt", "\ufeffOne.\n\nTwo\ncaf".encode(encoding) + bad + ".\n\nThree.".encode(encoding))
    corpus.batch("--split", split, status=1)
    assert places(corpus) == ["a.txt, line 4"]
    assert fields(corpus, "a.txt", "id") == ids


@pytest.mark.parametrize("line", ["a", "a" * 9_999 + "\n"], ids=["line", "paragraph"])
def test_a_document_over_the_limit(corpus, line):
    corpus.add("a.txt", "One.\n\n" + line * (MAX_DOCUMENT_CHARS // len(line) + 9) + "\n\nThree.")
    corpus.batch(status=1)
    assert places(corpus) == ["a.txt, line 3"]
    assert fields(corpus, "a.txt", "text") == ["One.", "Three."]


def test_a_bad_sentence_is_left_out_of_its_document(corpus):
    sentences = [
        WORD.format("dog"),
        f"# newdoc id = b\n{WORD.format('lost')}2 oops\n3 oops\n",
        WORD.format("cat"),
    ]
    corpus.add("a.conllu", "\n".join(sentences))
    corpus.batch(status=1)
    assert places(corpus) == ["a.conllu, line 5"]
    assert fields(corpus, "a.conllu", "text") == ["dog", "cat"]
    assert fields(corpus, "a.conllu", "id") == [None, "b"]


def test_a_truncated_gzip_gives_its_whole_lines(corpus):
    chance = random.Random(0)
    lines = [f"Dog {chance.random()}." for _ in range(200)]
    packed = gzip.compress("\n".join(lines).encode())
    corpus.add("a.txt.gz", packed[: len(packed) // 2])
    corpus.batch("--split", "line", status=1)
    kept = fields(corpus, "a.txt.gz", "text")
    assert len(kept) > 50 and kept == lines[: len(kept)]
    assert places(corpus) == [f"a.txt.gz, line {len(kept) + 1}"]


def test_an_unreadable_file_has_no_output_and_is_tried_again(corpus):
    corpus.add("a.txt.gz", "Not gzip.")
    corpus.add("b.parquet", "Not Parquet.")
    corpus.add("c.txt", "A dog.")
    assert "2 unreadable files" in corpus.batch(status=1)
    assert list(corpus.outputs()) == ["c.txt.jsonl"]
    corpus.add("a.txt.gz", gzip.compress(b"A cat."))
    (corpus.input / "b.parquet").unlink()
    corpus.batch()
    assert fields(corpus, "a.txt.gz", "text") == ["A cat."]
    assert "_polyseme/errors.txt" not in corpus.outputs(records=True)
