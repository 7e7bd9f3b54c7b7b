from polyseme import Document, Passage, Sense, Word
from polyseme.display.rows import Style
from polyseme.formats import registry
from polyseme.formats.entry import Entry

SENSE = Sense("00000001-n", "i1", "a thing", None, None)


def written(format, *texts, id="d"):
    words = tuple(Word(text, 0, 1, "x", "NOUN", SENSE, 0.5, "test") for text in texts)
    results = [(Entry(Passage(""), 1), Document(id, "ja", "", "s", words))]
    return b"".join(registry.write(results, format, Style())).decode()


def test_wide_characters_take_two_columns():
    assert written("table", "銀行口座", "bank").splitlines() == [
        "# d (ja)",
        "word      lemma  pos   sense       score  definition",
        "銀行口座  x      NOUN  00000001-n  0.50   a thing",
        "bank      x      NOUN  00000001-n  0.50   a thing",
    ]


def test_no_control_character_reaches_the_terminal():
    table = written("table", "a\x1b[2J", "b\n\x9b\u202e\ud800", id="\x07")
    assert len(table.splitlines()) == 4
    assert table.replace("\n", "").isprintable()


def test_a_key_names_a_word_that_has_no_id():
    assert written("key", "a", id="my text") == "my_text.0-1 00000001-n\n"
