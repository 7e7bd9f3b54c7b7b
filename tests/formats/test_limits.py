import io

import pytest

from polyseme import InputError
from polyseme.formats import registry
from polyseme.limits import MAX_DOCUMENT_LINES, MAX_SENTENCE_PARTS

TWICE = 2 * MAX_SENTENCE_PARTS


@pytest.mark.parametrize(
    ("format", "content", "limit"),
    [
        ("text", lambda: "a\n" * 2 * MAX_DOCUMENT_LINES, "1,000,000 lines"),
        ("conllu", lambda: "#\n" * TWICE, "100,000 lines"),
        ("conllu", lambda: "".join(f"{n + 1}\ta" + "\t_" * 8 + "\n" for n in range(TWICE)), "100,000 lines"),
        ("xml", lambda: "<corpus><text><sentence>" + "<wf>a</wf>" * TWICE, "100,000 tokens"),
    ],
)
def test_many_tiny_parts_are_refused_without_reading_them_all(format, content, limit):
    stream = io.BytesIO(content().encode())
    with pytest.raises(InputError, match=f"^f, line 1: the .* is over the limit of {limit}"):
        list(registry.read(stream, format, name="f"))
    assert stream.read()
