import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme import InputError, OptionError
from polyseme.storage import decoding
from polyseme.storage.decoding import read_lines


class Trickle(io.BytesIO):
    def read1(self, size=-1):
        return super().read1(1)


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("café\n".encode(), None),
        ("café\n".encode("utf-8-sig"), None),
        ("café\n".encode("utf-16"), None),
        ("café\n".encode("utf-16"), "windows-1252"),
        ("café\n".encode("utf-16-be"), "utf-16be"),
        ("café\n".encode("latin-1"), "latin-1"),
        ("café\n".encode("cp850"), "cp850"),
    ],
)
def test_a_mark_or_the_option_names_the_encoding(content, encoding):
    assert list(read_lines(io.BytesIO(content), encoding)) == ["café\n"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"one\ncaf\xe9\n", "notes, line 2"),
        (b"caf\xc3", "notes, line 1"),
        ("bank".encode("utf-16-le"), "NUL"),
        ("bank".encode("utf-32"), "NUL"),
    ],
)
def test_other_bytes_are_refused(content, message):
    with pytest.raises(InputError, match=f"{message}.*--encoding"):
        list(read_lines(io.BytesIO(content), name="notes"))


@pytest.mark.parametrize("label", ["klingon", "hex"])
def test_an_unknown_encoding(label):
    with pytest.raises(OptionError, match=label):
        list(read_lines(io.BytesIO(b"a"), label))


@given(st.text("ab\r\n\u2028\f語"), st.sampled_from([io.BytesIO, Trickle]))
def test_lines_are_the_same_however_the_bytes_arrive(text, stream):
    assert list(read_lines(stream(text.encode()))) == list(io.StringIO(text, newline=""))


def test_gzip(tmp_path):
    path = tmp_path / "a.txt.GZ"
    path.write_bytes(gzip.compress(b"one\ntwo"))
    assert list(read_lines(path)) == ["one\n", "two"]
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match="Can't read"):
        list(read_lines(path))


@pytest.mark.parametrize("name", ["missing", "."])
def test_what_is_no_file(tmp_path, name):
    with pytest.raises(InputError, match="Can't read"):
        list(read_lines(tmp_path / name))


def test_a_long_line_is_refused_before_its_end():
    stream = io.BytesIO(b"a" * 10 + b"\n" + b"a" * 1_000_000)
    with pytest.raises(InputError, match=r"line 2.*limit of 10 "):
        list(decoding.read_lines(stream, limit=10))
    assert stream.tell() < 100_000
