import pytest

from polyseme.errors import InputError, OptionError
from polyseme.lexicon.builder import Builder
from polyseme.lexicon.ids import STYLES, find_synset, require_synset, spell
from polyseme.lexicon.store import Lexicon, Source

DAMP = "02548820-a"


@pytest.mark.parametrize(
    "id",
    [
        DAMP, "02548820-s", "2548820a", "wn:02548820a", "omw-en-02548820-s", "damp.s.01", "Damp.A.1",
        "damp%5:00:00:wet:01", "damp%3:00:00:wet:01", "DAMP%5:00:00:WET:01", " 02548820-A\n",
    ],
)  # fmt: skip
def test_every_spelling_finds_the_synset(lexicon, id):
    assert lexicon.synset_ids[find_synset(lexicon, id)] == DAMP


@pytest.mark.parametrize(
    ("id", "style", "spelled"),
    [
        (DAMP, "sensekey", "damp%5:00:00:wet:01"),
        (DAMP, "nltk", "damp.s.01"),
        (DAMP, "amuse", "2548820a"),
        ("bank.n.02", "synset", "08420278-n"),
        ("bank.n.02", "nltk", "depository_financial_institution.n.01"),
        ("st._louis.n.01", "nltk", "saint_louis.n.02"),
        ("00001740-a", "ili", "i1"),
        ("15300051-n", "ili", "i117659"),
    ],
)
def test_styles(lexicon, id, style, spelled):
    assert spell(lexicon, require_synset(lexicon, id), style) == spelled


@pytest.mark.parametrize("style", STYLES)
def test_each_style_reads_back(lexicon, style):
    for synset in range(0, lexicon.wordnet_size, 97):
        assert find_synset(lexicon, spell(lexicon, synset, style)) == synset


def test_a_sense_key_is_the_entrys_if_it_is_english(lexicon):
    synset = find_synset(lexicon, "08420278-n")
    bank = next(entry for entry in lexicon.entries_of(synset, "en") if lexicon.lemma(entry) == "bank")
    assert spell(lexicon, synset, "sensekey", bank) == "bank%1:14:00::"
    french = lexicon.entries_of(synset, "fr")[0]
    assert spell(lexicon, synset, "sensekey", french) == "depository_financial_institution%1:14:00::"


@pytest.mark.parametrize(
    ("id", "cause"),
    [
        ("bn:08420278n", "BabelNet"),
        ("oewn-08420278-n", "later English wordnet"),
        *((id, "no such id") for id in ("08420279-n", "i117660", "bank.n.00", "bank.n.99", "bank%1:99:00::")),
        *((id, "such as") for id in ("", "in", "i0", "bank", "\ud800", "i" + "9" * 5000, "٨٤٢٠٢٧٨n")),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_an_unknown_id_gets_its_cause(lexicon, id, cause):
    assert find_synset(lexicon, id) == -1
    with pytest.raises(InputError, match=cause):
        require_synset(lexicon, id)


def test_an_unknown_style_is_refused(lexicon):
    with pytest.raises(OptionError, match="sensekey"):
        spell(lexicon, 0, "babelnet")


def test_an_added_concept_keeps_its_own_id(lexicon):
    builder = Builder(lexicon)
    synset = builder.add_synset("Lab:Bank-1", "n", "", "a store of samples", "")
    builder.add_entry("en", "bank", synset, builder.add_source(Source("lab", "Lab", "", "", "")))
    extended = Lexicon(builder.finish())
    assert find_synset(extended, "Lab:Bank-1") == synset
    assert {spell(extended, synset, style) for style in STYLES} == {"Lab:Bank-1"}
    assert find_synset(extended, "bank.n.11") == find_synset(extended, f"i{synset + 1}") == -1
