import pytest

from polyseme import InputError

ROWS = [
    ("canary", "a new version that runs on a few servers"),
    ("release train", "a fixed schedule for shipping"),
]


@pytest.mark.parametrize("header", ["", "Term{0}Definition\n", "Our terms\n\nWORD{0}Meaning\n"])
@pytest.mark.parametrize("separator", "\t,;")
def test_two_columns_are_terms_and_definitions(add, meanings, header, separator):
    added = add(header.format(separator) + "".join(f"{separator.join(row)}\r\n" for row in ROWS), lang="en")
    assert (added.concepts.new, added.definitions.new) == (2, 2)
    assert meanings("release train") == ["mine:release_train"]


def test_a_term_with_two_definitions_has_two_senses(add, meanings):
    add("term\tdefinition\ncanary\ta trial version\ncanary\ta value that guards the stack\n", lang="en")
    assert meanings("canary") == ["mine:canary", "mine:canary-2"]


def test_a_definition_without_its_term_names_its_line(add):
    with pytest.raises(InputError, match=r"line 3.*no term"):
        add("term\tdefinition\ncanary\ta trial version\n\ta stray one\n", lang="en")
