import pytest

from polyseme import InputError
from polyseme.text.inventory import Inventory, read_id_map


@pytest.fixture
def read(tmp_path, lexicon):
    def read(inventory, id_map="x:1\t02084071-n\nx:2\twn:02121620n\n", encoding="utf-8"):
        (tmp_path / "inventory").write_text(inventory, encoding, newline="")
        (tmp_path / "map").write_text(id_map, encoding, newline="")
        listed = Inventory(tmp_path / "inventory", lexicon, read_id_map(tmp_path / "map", lexicon))
        return [lexicon.synset_ids[synset] for synset in listed.synsets("bête", "n")]

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_as_a_spreadsheet_saves_them(read, encoding):
    inventory = 'My list;;\r\nlemma#POS;ids;\r\n;;\r\n"bête#NOUN";"x:1";"x:2"\r\nchat#NOUN;x:2;\r\n'
    id_map = 'theirs,ours\r\n"x:1","02084071-n"\r\n,\r\nx:2,wn:02121620n\r\n'
    assert read(inventory, id_map, encoding) == ["02084071-n", "02121620-n"]


@pytest.mark.parametrize(
    ("inventory", "message"),
    [
        ("x:1\tbête#NOUN\n", "line 1.*first column"),
        ("0\tbête#NOUN\tx:1\n", "line 1.*first column"),
        ("x:1,bête#NOUN\n", "lists no candidates"),
        ("bête#NOUN\tx:3\n", "line 1.*--id-map"),
    ],
)
def test_what_would_be_misread_is_refused(read, inventory, message):
    with pytest.raises(InputError, match=message):
        read(inventory)
