import pytest
from typer.testing import CliRunner

from polyseme import Frequencies, InputError
from polyseme.apps.cli import app

COUNTS = [("street", "Straße", 1200), ("street", "Weg", 7)]
ENGLISH = "The dogs saw central banks .\nStreets\n\nthe saw\nmany dogs\n"
GERMAN = "Die Hunde sahen Zentralbanken .\nStraßen\n\ndie Säge\nviele Hunde\n"
LINKS = "0-0 1-0 1-1 2-2 3-3 4-3 5-4\n0-0\n\n0-0 1-1\n1-1 0p1\n"


def read(tmp_path, content):
    (tmp_path / "table.tsv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(Frequencies.read(tmp_path / "table.tsv"))


@pytest.mark.parametrize(
    "content",
    [
        "street\tWeg\t7\nstreet\tStraße\t1200",
        "street\tStraße\t1000\nstreet\tWeg\t7\nstreet\tStraße\t200\nstreet\tGasse\t0\n",
        '\ufeffWord\tTranslation\tCount\r\n"street"\t Straße \t"1,200"\t\r\n\t\t\t\r\nstreet\tWeg\t7.0\t\r\n',
        "street\tStraße\t1200\r\nstreet\tWeg\t7\r\n".encode("utf-16"),
        "Counts of 2026;;\n;;\nEnglisch;Deutsch;Anzahl\nstreet;Straße;1.200\nstreet;Weg;7\n",
        "count,note,word,translation\n1200,,street,Straße\n# checked\n7,rare,street,Weg\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content) == COUNTS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows of counts"),
        ("street Straße 3\n", "parted by tabs"),
        ("a\tb\t1\nstreet\tWeg\n", "line 2: a cell is empty or missing"),
        ("street\tWeg\na\tb\t1\n", "line 1: a cell is empty or missing"),
        ("street\tWeg\tNaN\na\tb\t1\n", "line 1: the count 'NaN'"),
        ("street\tWeg\t0.25\n", "line 1: the count '0.25'"),
        ("a\tb\t1\nstreet\tWeg\t-3\n", "line 2: the count '-3'"),
        ("street\tStraße\t3\n".encode("cp1252"), "--encoding"),
    ],
)
def test_a_faulty_table_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_a_written_table_reads_back(tmp_path):
    counts = [('"quoted" word', "a,b;c", 2), *COUNTS]
    assert read(tmp_path, Frequencies(counts).tsv()) == counts


@pytest.fixture
def counted(lexicon, tmp_path):
    def counted(source=ENGLISH, target=GERMAN, alignments=LINKS):
        arguments = ["frequencies", "--lang", "en", "--to", "de"]
        for name, text in {"source": source, "target": target, "alignments": alignments}.items():
            if text is not None:
                (tmp_path / name).write_text(text, encoding="utf-8")
                arguments += [f"--{name}", str(tmp_path / name)]
        return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout.splitlines()

    return counted


def test_aligned_words_are_counted_by_their_lemmas(counted):
    table = counted()
    wanted = {
        "dog\tHund\t2",
        "see\tsehen\t1",
        "saw\tSäge\t1",
        "street\tStraße\t1",
        "central bank\tZentralbank\t1",
    }
    assert wanted <= set(table)
    assert not [row for row in table if row.startswith(("the\t", "many\t", "."))]
    pairs = zip(ENGLISH.splitlines(), GERMAN.splitlines(), strict=True)
    assert counted("".join(f"{one} ||| {other}\n" for one, other in pairs), None) == table


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"alignments": "0-0\n"}, "alignments ends after line 1"),
        ({"alignments": "0-0\n1-1\n"}, "line 2: the link 1-1 points past sentences of 1 and 1 tokens"),
        ({"alignments": "0:0\n"}, "line 1: '0:0' is no link"),
        ({"target": None}, "line 1: .* --target"),
    ],
)
def test_files_that_dont_match_are_refused(counted, files, message):
    with pytest.raises(InputError, match=message):
        counted(**files)
