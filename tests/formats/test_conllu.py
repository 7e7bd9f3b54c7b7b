import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme import Document, InputError, Passage, Sense, Word
from polyseme.display.rows import Style
from polyseme.formats import conllu, registry
from polyseme.formats.entry import Entry

SENSE = Sense("00000001-n", "i1", "a thing", None, None)
OURS = "Synset=00000001-n|ILI=i1|SenseScore=0.5000"


def row(id, form, lemma="_", pos="_", misc="_"):
    return f"{id}\t{form}\t{lemma}\t{pos}\t_\t_\t_\t_\t_\t{misc}\n"


def read(text):
    return list(conllu.entries(io.BytesIO(text.encode()), name="a.conllu"))


def word(text, start, end, lemma="thing", spans=()):
    return Word(text[start:end], start, end, lemma, "NOUN", SENSE, 0.5, "test", spans=spans)


def every_token(passage):
    return [word(passage.text, token.start, token.end) for tokens in passage.sentences for token in tokens]


def written(entries, words_of):
    results = [
        (entry, Document(entry.passage.id, "en", entry.passage.text, "s", tuple(words_of(entry.passage))))
        for entry in entries
    ]
    return b"".join(registry.write(results, "conllu", Style())).decode()


SAMPLE = (
    "# newdoc id = d\n"
    + row("1-2", "Dámelo")
    + row(1, "Da", "dar", "VERB")
    + row(2, "melo", "yo", "PRON")
    + row("3-4", "don't", misc="SpaceAfter=No")
    + row(3, "do", "do", "AUX")
    + row(4, "n't", "not", "PART")
    + row("4.1", "is")
    + row(5, "!", "!", "PUNCT", "Note=x")
    + "\n"
)


def test_the_text_is_rebuilt_from_ranges_and_spacing():
    [(passage, _, _)] = read(SAMPLE)
    assert (passage.id, passage.text) == ("d", "Dámelo don't!")
    tokens = [(passage.text[start:end], lemma) for start, end, lemma, _ in passage.sentences[0]]
    assert tokens == [("Dámelo", "dar"), ("do", "do"), ("n't", "not"), ("!", "!")]


def test_senses_go_on_word_lines_only():
    lines = written(read(SAMPLE), every_token).splitlines()
    assert [line.split("\t")[0] for line in lines if OURS in line] == ["1", "3", "4", "5"]
    assert lines[-2].endswith(f"\tNote=x|{OURS}")


@given(
    st.sampled_from(["", "\ufeff", "\n"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.lists(st.sampled_from([SAMPLE, row(1, "#", misc="MWELemma=a|MWELen=2 ") + " \n\n"]), min_size=1),
    st.sampled_from(["", "# end", row(1, "a b").rstrip()]),
)
def test_nothing_else_changes_and_tagging_again_replaces_ours(start, ending, sentences, end):
    text = (start + "".join(sentences) + end).replace("\n", ending)
    tagged = written(read(text), every_token)
    assert OURS in tagged
    assert written(read(tagged), every_token) == tagged
    assert written(read(tagged), lambda _: []) == text


def test_a_split_multiword_is_marked_on_its_first_word():
    text = row(1, "gave") + row(2, "it") + row(3, "up")
    tagged = written(read(text), lambda passage: [word(passage.text, 0, 4, "give up", ((0, 4), (8, 10)))])
    assert tagged == row(1, "gave", misc=f"{OURS}|MWELemma=give <1> up|MWELen=3") + row(2, "it") + row(
        3, "up"
    )
    assert written(read(tagged), lambda _: []) == text


def test_documents_follow_the_marks_or_are_bounded():
    sentence = row(1, "a") + "\n"
    sizes = [len(entry.passage.sentences) for entry in read(sentence * 60 + "# newpar\n" + sentence * 60)]
    assert sizes == [conllu.UNMARKED_SENTENCES, 60 - conllu.UNMARKED_SENTENCES, 60]


@pytest.mark.parametrize(
    ("line", "message"), [("2 b _\n", "10 fields"), (row(1, "b"), "expected the ID 2"), (row(2, ""), "FORM")]
)
def test_errors_give_the_file_and_line(line, message):
    with pytest.raises(InputError, match=f"a.conllu, line 2: .*{message}"):
        read(row(1, "a") + line)


def test_raw_text_is_laid_out_in_sentences():
    text = "The stock\nmarket fell. Oh!"
    output = written([Entry(Passage(text), 1)], lambda _: [word(text, 4, 16, "stock market")])
    assert re.findall("# text = (.*)", output) == ["The stock market fell.", "Oh!"]
    assert row(2, "stock", misc=f"{OURS}|MWELemma=stock market|MWELen=2") in output
    assert row(4, "fell", misc="SpaceAfter=No") in output


@given(st.text("ab .#\t\n\r\x1c\u0301語"))
def test_any_text_laid_out_reads_back(text):
    output = written([Entry(Passage(text), 1)], lambda _: [])
    assert "".join(entry.passage.text for entry in read(output)).split() == text.split()
