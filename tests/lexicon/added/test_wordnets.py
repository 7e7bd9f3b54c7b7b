import gzip
import lzma
import sys

import pytest

from polyseme import InputError, OptionError, add_lexicon
from polyseme.lexicon.added.summary import Tally
from polyseme.lexicon.default import open_lexicon
from polyseme.lexicon.store import Edge

HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
"""
GERMAN = f"""{HEAD}<Lexicon id="toy" label="Spielnetz" language="de" email="" license="CC0" version="1">
<LexicalEntry id="w1"><Lemma writtenForm="Bank" partOfSpeech="n"/>
  <Sense id="s1" synset="toy-1"><Count>7</Count></Sense>
  <Sense id="s2" synset="toy-2"><SenseRelation relType="also" target="s3"/></Sense>
</LexicalEntry>
<LexicalEntry id="w2"><Lemma writtenForm="Brücke" partOfSpeech="n"/><Sense id="s3" synset="toy-3"/></LexicalEntry>
<LexicalEntry id="w3"><Lemma writtenForm="Steg" partOfSpeech="n"/><Sense id="s4" synset="toy-4"/></LexicalEntry>
<LexicalEntry id="w4"><Lemma writtenForm="App" partOfSpeech="n"/><Sense id="s5" synset="toy-5"/></LexicalEntry>
<Synset id="toy-1" ili="i2" partOfSpeech="n"><Definition>ein Haus für Geld</Definition></Synset>
<Synset id="toy-2" ili="" partOfSpeech="n">
  <Definition>ein Sitz</Definition><Definition language="en">a seat &amp; rest</Definition>
  <SynsetRelation relType="also" target="toy-1"/>
</Synset>
<Synset id="toy-3" ili="in" partOfSpeech="n"/>
<Synset id="toy-4" ili="in" partOfSpeech="n"/>
<Synset id="toy-5" ili="i900" partOfSpeech="n"/>
</Lexicon></LexicalResource>
"""
EXTENSION = f"""{HEAD}<LexiconExtension id="more" label="Mehr" language="de" email="" license="CC0" version="1">
<Extends id="toy" version="1"/>
<ExternalLexicalEntry id="w2"><Sense id="s9" synset="more-1"/></ExternalLexicalEntry>
<ExternalSynset id="toy-1"/>
<Synset id="more-1" ili="" partOfSpeech="n"><SynsetRelation relType="also" target="toy-1"/></Synset>
</LexiconExtension></LexicalResource>
"""
TAB = """# Joguina\tcat\thttps://example.org\tCC0
00000010-n\tcat:lemma\triu
00000010-n\tcat:lemma\triu
00000010-n\tcat:def\t0\t"un ""corrent"" d'aigua"
00000020-n\tcat:def\t0\t
00000050-s\tlemma\thumit\ta note
00000020-n\tcat:lemma\tGAP!
00000099-n\tcat:lemma\tfantasma
"""


@pytest.mark.parametrize(
    ("content", "file"),
    [
        (GERMAN, "mine.xml"),
        (GERMAN.replace("UTF-8", "utf-8").encode("utf-8-sig"), "mine.xml"),
        (GERMAN.replace("UTF-8", "ISO-8859-1").encode("latin-1"), "mine.xml"),
        (GERMAN.encode("utf-16"), "mine.xml"),
        (gzip.compress(GERMAN.encode()), "mine.xml.gz"),
        (lzma.compress(GERMAN.encode()), "mine.xml.xz"),
    ],
    ids=["plain", "bom", "latin-1", "utf-16", "gz", "xz"],
)
def test_lmf_joins_by_ili_and_never_on_an_empty_or_proposed_one(add, meanings, edges, content, file):
    added = add(content, file)
    assert (added.title, added.licence, added.concepts) == ("Spielnetz", "CC0", Tally(new=4, known=1))
    assert meanings("Bank", "de") == ["00000020-n", "toy-2"]
    assert meanings("Brücke", "de") + meanings("Steg", "de") == ["toy-3", "toy-4"]
    assert {("toy-2", "toy-3"), ("toy-2", "00000020-n")} < set(edges(Edge.ADDED))
    store = open_lexicon(lexicons="mine")
    assert store.entry_count[store.lookup("Bank", "de")[0]] == 7
    assert store.definitions[store.synset_ids.find("toy-2")] == "a seat & rest"
    assert store.definitions[1] == "a firm that keeps money"


def test_two_wordnets_share_an_ili_that_wordnet_3_lacks(add, meanings):
    add(GERMAN, "de.xml")
    add(GERMAN.replace("toy-", "jouet-").replace('"de"', '"fr"'), "fr.xml")
    assert meanings("App", "fr", "de,fr") == ["toy-5"]
    assert meanings("Steg", "fr", "de,fr") == ["jouet-4"]


def test_an_id_that_looks_like_wordnets_joins_nothing(add, meanings):
    add(GERMAN.replace("toy-4", "i1"), "mine.xml")
    assert meanings("Steg", "de") == ["mine:i1"]


def test_lmf_counts_what_dangles_or_repeats(add):
    twice = '<Synset id="toy-3" ili="in" partOfSpeech="n"/>'
    content = GERMAN.replace(twice, twice * 2).replace(
        '"toy-4" ili="in" partOfSpeech="n"', '"toy-4" partOfSpeech="c"'
    )
    added = add(content.replace('target="s3"', 'target="s99"'), "mine.xml")
    assert (added.concepts.duplicate, added.lemmas.dangling, added.edges.dangling) == (1, 1, 1)
    assert added.ignored == {"synsets that are no noun, verb, adjective or adverb": 1}


@pytest.mark.parametrize(
    ("content", "file", "message"),
    [
        ('<!DOCTYPE a [<!ENTITY e "x">]><LexicalResource>&e;</LexicalResource>', "a.xml", "entities"),
        (GERMAN.replace("ein Sitz", "&outside;"), "a.xml", "entities"),
        (GERMAN[:-30], "a.xml", "malformed XML"),
        ("<corpus/>", "a.xml", "not WN-LMF"),
        (GERMAN.replace(' synset="toy-3"', ""), "a.xml", "line 9: <Sense> has no synset"),
        (GERMAN.replace("ein Sitz", "x" * 100_001), "a.xml", "over the limit"),
        (lzma.compress(GERMAN.encode())[:-20], "a.xml.xz", "Can't read"),
        (GERMAN, "a.xml.xz", "Can't read"),
        (TAB.replace("\t", ","), "a.tab", "line 2: a row of an OMW file"),
    ],
    ids=range(9),
)
def test_a_bad_wordnet_is_refused(add, content, file, message):
    with pytest.raises(InputError, match=message):
        add(content, file)


def test_lexicons_installed_by_wn_with_their_extensions(home, tmp_path, meanings, edges):
    import wn

    before, wn.config.data_directory = wn.config.data_directory, tmp_path / "wn"
    try:
        for content in (GERMAN, EXTENSION):
            (tmp_path / "a.xml").write_text(content, encoding="utf-8")
            wn.add(tmp_path / "a.xml", progress_handler=None)
        assert add_lexicon(wn="toy:1,more").name == "toy"
        with pytest.raises(OptionError, match="no lexicon 'odenet'; it has toy:1, more:1"):
            add_lexicon(wn="odenet")
    finally:
        wn.config.data_directory = before
    assert meanings("Bank", "de", "toy") == ["00000020-n", "toy-2"]
    assert meanings("Brücke", "de", "toy") == ["toy-3", "more-1"]
    assert ("more-1", "00000020-n") in edges(Edge.ADDED, "toy")


def test_without_wn_the_error_names_the_extra(home, monkeypatch):
    monkeypatch.setitem(sys.modules, "wn", None)
    with pytest.raises(OptionError, match=r"\[wn\]"):
        add_lexicon(wn="odenet")


def test_an_omw_file_raises_coverage(add, meanings):
    added = add(TAB, "mine.tab")
    assert (added.title, added.licence, added.languages) == ("Joguina", "CC0", ("ca",))
    assert added.lemmas == Tally(new=2, duplicate=1, dangling=1)
    store = open_lexicon(lexicons="mine")
    assert store.coverage()["ca"] == (2, 2) and "ca" not in open_lexicon().coverage()
    assert list(store.native_definitions("ca")) == [(0, 'un "corrent" d\'aigua')]
    assert meanings("humit", "ca") == ["00000050-a"]
