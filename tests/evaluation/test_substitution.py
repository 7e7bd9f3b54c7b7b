import io

import pytest

from polyseme import InputError
from polyseme.evaluation.cross_lingual import read_contexts
from polyseme.evaluation.substitution import DISAMBIGUATION, SUBSTITUTION, credits, read_gold, recall


def gold(text, task):
    return read_gold(io.BytesIO(text.encode()), task)


@pytest.mark.parametrize(
    ("task", "entries", "guesses", "out_of", "credit"),
    [
        (SUBSTITUTION, "nino 3; chico 1;", ["Niño"], None, 3 / 4),
        (SUBSTITUTION, "nino 3;chico 1;", ["niño", "perro", "chico"], None, 1 / 3),
        (SUBSTITUTION, "nino 3;chico 1;", ["niño", "perro", "chico"], 10, 1),
        (SUBSTITUTION, "nino 3;chico 1;", ["niño", "perro", "chico"], 2, 3 / 4),
        (SUBSTITUTION, "nino 3;chico 1;", [], None, 0),
        (SUBSTITUTION, "nino 2;pn 5;", ["nino"], None, 1),
        (DISAMBIGUATION, "rive 5;bord 1;rive 3;", ["rive"], None, 3 / 4),
        (DISAMBIGUATION, "rive 1;rive 1;", ["rive"], None, 1),
        (DISAMBIGUATION, "rive 4;bord 0;", ["bord"], None, 1 / 4),
        (DISAMBIGUATION, "west-bank 1;ufer 1;", ["West Bank", "West-Bank"], 5, 1),
        (DISAMBIGUATION, "main d'oeuvre 2;", ["main doeuvre"], None, 1),
        (DISAMBIGUATION, "übergang 2;", ["Übergang"], None, 0),  # The organisers fold only ASCII's case.
    ],
)
def test_credit(task, entries, guesses, out_of, credit):
    items = gold(f"word.n 1 :: {entries}\r\n", task)
    assert [*credits(items, dict.fromkeys(items, guesses), task, out_of).values()] == [pytest.approx(credit)]


def test_an_item_needs_two_votes():
    assert list(gold("a.n 1 :: x 1;\na.n 2 :: x 1;pn 3;\na.n 3 :: x 2;\na.n 4 :: \n", SUBSTITUTION)) == ["3"]


def test_task_3_averages_over_nouns_and_task_2_over_instances():
    lines = "a.n.de 1 :: x 2;\na.n.de 2 :: x 2;\na.n.de 3 :: x 2;\nb.n.de 4 :: x 2;\n"
    assert recall(gold(lines, DISAMBIGUATION), {"b.n 4": ["x"]}, DISAMBIGUATION) == 50
    assert recall(gold(lines, SUBSTITUTION), {"4": ["x"]}, SUBSTITUTION) == 25


def test_another_kind_of_file_is_refused():
    with pytest.raises(InputError, match="line 1: expected"):
        gold("d001.t1 bank%1:14:00::\n", SUBSTITUTION)


def test_contexts_need_not_be_well_formed(tmp_path):
    context = "R & D &amp; <head>Banks</head> or <head>bank</head>"
    text = f'\ufeff<lexelt item="bank.n">\r\n<instance id="7"><context>{context}</context></instance>'
    (tmp_path / "bank.data").write_bytes(text.encode())
    (passage,) = read_contexts(tmp_path / "bank.data", DISAMBIGUATION)
    assert (passage.id, passage.text) == ("bank.n 7", "R & D & Banks or bank")
    assert passage.targets[0][:4] == (8, 13, "bank", "NOUN")
