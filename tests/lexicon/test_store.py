import pytest
from toys import toy_lexicon

from polyseme import OptionError
from polyseme.data.omw import clean_lemmas
from polyseme.data.wordnet import split_gloss
from polyseme.lexicon.builder import Builder
from polyseme.lexicon.languages import MAIN_LANGUAGES
from polyseme.lexicon.store import Edge, Lexicon, Source


def test_a_sense_has_its_ids_and_definition(lexicon):
    entry = lexicon.lookup("Dog", "en", "n")[0]
    sense = lexicon.sense(int(lexicon.entry_synset[entry]), entry)
    assert (sense.id, sense.ili, sense.supersense) == ("02084071-n", "i46360", "noun.animal")
    assert sense.sensekey == "dog%1:05:00::"
    assert "Canis" in sense.definition and '"' not in sense.definition
    assert lexicon.entry_count[entry] == 42


def test_the_main_languages_are_covered(lexicon):
    assert all(lexicon.coverage()[lang][0] > 3000 for lang in MAIN_LANGUAGES)


def test_lemmas_keep_their_spelling_and_sources(lexicon):
    entry = lexicon.lookup("STRASSE", "de")[0]
    assert lexicon.lemma(entry) == "Straße"
    assert [source.name for source in lexicon.sources_of(entry)] == ["polyseme", "wikt"]
    assert lexicon.lookup("cœur", "fr") == lexicon.lookup("coeur", "fr")


def test_every_kind_of_default_edge_is_there(lexicon):
    assert all(len(lexicon.edges(kind)[0]) > 3000 for kind in Edge if kind != Edge.ADDED)


@pytest.mark.parametrize("tag", ["pt", "PT", "pt-BR", "por", "pt_BR"])
def test_one_language_has_many_tags(lexicon, tag):
    assert lexicon.language(tag) == "pt"


@pytest.mark.parametrize("tag", ["xx", "klingon!", ""])
def test_an_unknown_language_is_refused(lexicon, tag):
    with pytest.raises(OptionError, match="no language"):
        lexicon.language(tag)


@pytest.mark.parametrize(
    ("lemma", "lang", "expected"),
    [
        ("快乐+的", "zh", ["快乐的", "快乐"]),
        ("C++", "ja", ["C++"]),
        ("|se| duce", "ro", ["duce"]),
        ("banco (dinheiro)", "pt", ["banco"]),
        ("GAP!", "it", []),
    ],
)
def test_marks_in_a_sources_lemmas(lemma, lang, expected):
    assert clean_lemmas(lemma, lang) == expected


def test_a_quotation_in_a_definition_is_no_example():
    assert split_gloss('say "cheese" to someone; "smile"; "grin" ') == (
        'say "cheese" to someone',
        ["smile", "grin"],
    )


def test_building_on_a_store_keeps_it_and_merges_repeats():
    base = toy_lexicon(2, {("en", "cat"): [1, 0], ("de", "Katze"): [1]}, [(0, 1)])
    builder = Builder(base)
    source = builder.add_source(Source("more", "", "", "", ""))
    new = builder.add_synset("x", "v", "", "to list a file")
    builder.add_entry("en", "cat", new, source, 3)
    builder.add_entry("en", "Cat", 1, source, 2)
    builder.add_edges(Edge.ADDED, [(new, 0)])
    merged = Lexicon(builder.finish())
    entries = merged.lookup("cat", "en")
    assert [(merged.entry_synset[e], merged.entry_count[e]) for e in entries] == [(1, 2), (0, 0), (2, 3)]
    assert [s.name for s in merged.sources_of(entries[0])] == ["toy", "more"]
    assert [merged.lemma(entry) for entry in merged.entries_of(1)] == ["cat", "Katze"]
    assert merged.sense(2) == ("x", None, "to list a file", None, None, None, None)
    assert len(merged.arrays["edge_kind"]) == 2
