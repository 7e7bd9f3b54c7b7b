import io

import pytest

from polyseme import InputError, OptionError
from polyseme.formats import registry
from polyseme.limits import MAX_DOCUMENT_CHARS

TEXT = "\nOne\r\ntwo.\r\n \r\n\r\n Three.\n"


@pytest.mark.parametrize(
    ("split", "expected"),
    [
        (None, [(1, "One\r\ntwo.", 2), (2, " Three.", 6)]),
        ("line", [(2, "One", 2), (3, "two.", 3), (6, " Three.", 6)]),
        ("file", [(1, TEXT, 1)]),
    ],
)
def test_splits(split, expected):
    entries = registry.read(io.BytesIO(TEXT.encode()), split=split)
    assert [(passage.id, passage.text, line) for passage, line, _ in entries] == expected


@pytest.mark.parametrize("format", registry.READERS)
@pytest.mark.parametrize("content", [b"", b"\n \n", b"\xef\xbb\xbf"])
def test_empty_input(format, content):
    assert list(registry.read(io.BytesIO(content), format)) == []


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("A.TXT", "text"),
        ("README", "text"),
        ("a.b.JsonL.gz", "jsonl"),
        ("a.data.xml", "xml"),
        ("a.foo", None),
    ],
)
def test_extensions(name, format):
    assert registry.format_of(name, registry.READERS) == format


def test_an_unknown_extension_names_the_option():
    with pytest.raises(OptionError, match="--input-format"):
        registry.read("a.foo")


def test_an_endless_paragraph_is_refused_at_the_limit():
    stream = io.BytesIO((b"a" * 999 + b"\n") * (MAX_DOCUMENT_CHARS // 500))
    with pytest.raises(InputError, match="--split line"):
        list(registry.read(stream))
    assert stream.tell() < MAX_DOCUMENT_CHARS * 1.1
