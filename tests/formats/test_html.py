import unicodedata
from html.parser import HTMLParser

import pytest
from typer.testing import CliRunner

from polyseme import Document, Passage, Sense, Target, Word
from polyseme.apps.cli import app
from polyseme.display.rows import Style
from polyseme.formats import html

MARKUP = "\"'><script>alert(1)</script>&amp;"


class Parsed(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.words, self.text, self._inside = set(), [], "", False
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self._inside |= ("class", "polyseme-text") in attributes
        if self._inside and tag == "span" and "title" in dict(attributes):
            self.words.append(dict(attributes))

    def handle_endtag(self, tag):
        self._inside &= tag != "p"

    def handle_data(self, data):
        self.text += data * self._inside


def report(document):
    return b"".join(html.write([(None, document)], Style())).decode()


def document_of(text, *scores):
    sense = Sense(text, None, text, None, None)
    words = [
        Word(text, at, at + 1, text, text, sense, s, text, translations=(text,))
        for at, s in enumerate(scores)
    ]
    return Document(text, text, text, text, tuple(words))


@pytest.mark.parametrize("render", [report, Document._repr_html_])
def test_markup_stays_text_in_every_field(render):
    parsed = Parsed(render(document_of(MARKUP, 0.9)))
    assert parsed.text == MARKUP and "script" not in parsed.tags
    assert parsed.words[0]["title"].count(MARKUP) == 5


def test_nothing_that_a_terminal_obeys_is_written():
    written = report(document_of("a\x1b[2J\x9b\x00\r\u202e\ud800", 0.9))
    assert {char for char in written if unicodedata.category(char) in ("Cc", "Cf")} == {"\n"}
    assert Parsed(written).text == "a\\x1b[2J\\x9b\\x00\\r\u202e\\ud800"


def test_the_underline_follows_the_score():
    words = Parsed(report(document_of("abcd", 0.8, 0.79, 0.5, 0.0))).words
    assert [word["class"].removeprefix("polyseme-") for word in words] == [
        "sure",
        "likely",
        "likely",
        "unsure",
    ]


def test_overlapping_targets_leave_the_text_whole(tagger_for):
    document = tagger_for("en", "frequent").tag(Passage("a hot dog", targets=(Target(6, 9), Target(2, 9))))
    parsed = Parsed(document._repr_html_())
    assert (parsed.text, len(parsed.words)) == ("a hot dog", 1)
    assert all(word.sense.id in document._repr_html_() for word in document.words)


def test_the_extension_chooses_a_self_contained_report(tmp_path):
    arguments = ["tag", "A dog.\n\nIt gave it up.", "-l", "en", "-m", "frequent", "--ids", "nltk"]
    CliRunner().invoke(app, [*arguments, "-o", str(tmp_path / "out.html")], catch_exceptions=False)
    written = (tmp_path / "out.html").read_text("utf-8")
    parsed = Parsed(written)
    assert parsed.text == "A dog.It gave it up." and "dog.n.01" in parsed.words[0]["title"]
    assert parsed.words[1] == parsed.words[2]
    assert not parsed.tags & {"script", "link", "img"} and "url(" not in written
