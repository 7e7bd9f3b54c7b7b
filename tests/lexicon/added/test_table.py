import csv
import gzip
import io
import lzma
import unicodedata

import pytest

from polyseme import InputError
from polyseme.lexicon.added.summary import Tally
from polyseme.lexicon.default import open_lexicon
from polyseme.lexicon.store import Edge

ROWS = [
    ["id", "pos", "lang", "lemma", "definition", "related", "count"],
    ["my:bank", "noun", "de", "Zellbank", "ein Gestell für Zellen", "", ""],
    ["my:bank", "", "en", "bank|cell bank", '"rack" of cells, by a river; damp', "i3 00000040-v", "1200"],
    ["00000010-n", "", "fr", "rivière", "", "", ""],
]
TYPED = "".join("\t".join(row).rstrip() + "\n" for row in ROWS)


def saved(rows=ROWS, delimiter="\t", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return text.getvalue()


def test_a_table_gives_concepts_lemmas_definitions_edges_and_counts(add, meanings, edges):
    add(TYPED)
    assert meanings("bank") == ["00000020-n", "my:bank"]
    assert meanings("Cell_Bank") == meanings("zellbank", "de") == ["my:bank"]
    assert meanings("rivière", "fr") == ["00000010-n"]
    store = open_lexicon(lexicons="mine")
    entry = store.lookup("bank", "en")[1]
    assert (store.entry_count[entry], [s.name for s in store.sources_of(entry)]) == (1200, ["+mine"])
    assert store.sense(5, entry) == ("my:bank", None, ROWS[2][4], None, None, None, None)
    assert list(store.native_definitions("de")) == [(5, ROWS[1][4])]
    assert edges(Edge.ADDED) == [
        ("00000030-n", "my:bank"), ("00000040-v", "my:bank"), ("my:bank", "00000030-n"), ("my:bank", "00000040-v"),
    ]  # fmt: skip
    assert edges(Edge.DEFINITION) == [("my:bank", "00000010-n"), ("my:bank", "00000050-a")]


@pytest.mark.parametrize(
    ("content", "file", "encoding"),
    [
        (saved().encode("utf-8-sig"), "b.tsv", None),
        (saved().encode("utf-16"), "b.txt", None),
        (saved().encode("cp1252"), "b.txt", "windows-1252"),
        (saved(lineterminator="\r"), "b.tsv", None),
        (saved(quoting=csv.QUOTE_ALL), "b.tsv", None),
        (saved(delimiter=","), "b.csv", None),
        ("sep=;\n" + saved(delimiter=";"), "b.CSV", None),
        (saved([["Our terms", ""], [], *([*row, "", ""] for row in ROWS), [""] * 9]), "b.tsv", None),
        (saved([["notes", *row[::-1]] for row in ROWS]), "b.tsv", None),
        (saved([[f" {cell.upper()} " for cell in ROWS[0]], *ROWS[1:]]), "b.tsv", None),
        (saved([[cell.replace(", by", ",\nby") for cell in row] for row in ROWS]), "b.tsv", None),
        (saved().replace("1200", "1,200"), "b.tsv", None),
        (saved().replace("1200", "1.2E+03"), "b.tsv", None),
        (saved().replace("1200", "1200.00"), "b.tsv", None),
        (unicodedata.normalize("NFD", TYPED), "b.tsv", None),
        (gzip.compress(TYPED.encode()), "b.tsv.gz", None),
        (lzma.compress(TYPED.encode()), "b.tsv.xz", None),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 15 else "",
)
def test_a_saved_table_loads_as_the_typed_one(add, content, file, encoding):
    add(TYPED, "a.tsv")
    add(content, file, encoding=encoding)
    typed, other = (open_lexicon(lexicons=name).arrays for name in "ab")
    assert {k: v.tolist() for k, v in typed.items()} == {k: v.tolist() for k, v in other.items()}


def test_duplicates_and_dangling_rows_are_counted(add, meanings):
    added = add(
        "id\tlemma\trelated\tdefinition\n"
        "my:1\tcoin\ti3 i3 nowhere my:1\ta disc\n"
        "my:1\tcoin\t\ta disc\n"
        "i2\tbank\t00000030-n\n"
        "00000020-n\tbank\n"
        "99999999-n\tghost\t\tfrom another WordNet\n",
        lang="en",
    )
    assert added.concepts == Tally(new=1, known=2, dangling=2)
    assert added.lemmas == Tally(new=1, known=1, duplicate=2, dangling=1)
    assert added.definitions == Tally(new=1, duplicate=1, dangling=1)
    assert added.edges == Tally(new=1, known=1, duplicate=1, dangling=1)
    assert added.dangling_ids == ("nowhere", "99999999-n")
    assert added.ignored == {"edges from a concept to itself": 1}
    assert meanings("ghost") == []


def test_an_export_joins_wordnet_and_another_lexicon_may_use_its_ids(add, meanings, edges):
    add(
        "id\twordnet\tpos\tlang\tlemma\nbn:1n\t00000020-n\tn\tit\tbanca\nbn:2n\t\tn\tit\tbitcoin\n",
        "export.tsv",
    )
    add("id\trelated\nbn:1n\tbn:2n\ni1\ti2\n", "pairs.tsv")
    assert meanings("banca", "it", "export") == ["00000020-n"]
    assert ("00000020-n", "bn:2n") in edges(Edge.ADDED, "pairs,export")
    assert len(edges(Edge.ADDED, "pairs")) == 2


def test_a_definition_in_another_language_serves_if_there_is_no_english_one(add, edges):
    add("id\tlang\tlemma\tdefinition\nmy:1\tde\tKasse\tein Kasten für Geld\n")
    assert open_lexicon(lexicons="mine").definitions[5] == "ein Kasten für Geld"
    assert edges(Edge.DEFINITION) == [("my:1", "00000030-n")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no header"),
        ("my:1\tn\ten\tcoin\n", "has no header"),
        ("id\tlemma\n", "no lemma, definition or edge"),
        ("id\tlang\tlemma\nmy:1\ten\tcoin\n", "such as 'my:1'.*pos or a definition"),
        ("id\tlemma\tLemmas\n", "two columns are named lemma"),
        ("id\tlemma\ni1\tcoin\n", "line 2: no language.*--lang"),
        ("id\tlang\tlemma\n\ni1\tKlingonish\tcoin\n", "line 3: 'Klingonish' is no language"),
        ("id\tpos\nmy:1\tthing\n", "line 2: 'thing' is no part of speech"),
        ("id\tpos\nmy:1\tn\nmy:1\tv\n", "line 3: .*both the parts of speech"),
        ("id\twordnet\nmy:1\ti1\nmy:1\ti2\n", "line 3: .*joined to both"),
        ("id\tpos\nmy term\tn\n", "line 2: 'my term' can't be an id"),
        ("id\tpos\n\tn\n", "line 2: the row has no id"),
        ("id,definition\nmy:1,a disc, flat\n", "line 2: .*more cells than the header"),
        ('id\tdefinition\nmy:1\t"a disc\nmy:2\tflat\n', "line 2: .*quotation mark"),
        ("id\tcount\ni1\t3\n", "line 2: .*count but no lemma"),
        *((f"id\tlemma\tcount\ni1\tx\t{count}\n", "line 2: the count") for count in ("-1", "1.5", "2.000")),
        ("id\tlemma\ni1\trivière\n".encode("cp1252"), "line 2: .*--encoding"),
    ],
)
def test_a_bad_table_is_refused_and_leaves_nothing(add, home, content, message):
    with pytest.raises(InputError, match=message):
        add(content)
    assert not (home / "lexicons").exists()
