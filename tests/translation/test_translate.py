import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat

import pytest
from toys import toy_lexicon
from typer.testing import CliRunner

from polyseme import Frequencies, InputError, OptionError, Passage, Tagger, Target, add_lexicon
from polyseme.apps.cli import app
from polyseme.lexicon.default import compiled_path
from polyseme.options import DEFAULT_METHOD, METHODS
from polyseme.storage import bundle

TEXTS = ["The dog runs down the street.", "", "She paid money into the bank.", "of the", "Dogs saw a river."]
SHORE, FIRM = "09213565-n", "08420278-n"


def pinned(word, synset):
    return Passage(word, targets=(Target(0, len(word), synset=synset),))


def firsts(document):
    return {word.text: word.translations[0] for word in document.words if word.translations}


@pytest.fixture
def tagger(tagger_for):
    return tagger_for("en", "graph")


@pytest.mark.parametrize("method", [method for method in METHODS if method != "joint-large"])
def test_every_method_translates_and_tags_as_before(tagger_for, method):
    tagger = tagger_for("en", method)
    document = tagger.translate("The oxygen", "de")
    assert firsts(document) == {"oxygen": "Sauerstoff"}
    assert [word._replace(translations=None, translation_scores=None) for word in document.words] == list(
        tagger.tag("The oxygen").words
    )


def test_words_are_written_as_their_language_writes_them(tagger, tagger_for):
    assert firsts(tagger.translate(TEXTS[0], "de"))["street"] == "Straße"
    assert firsts(tagger_for("de", "graph").translate("Der Hund", "en")) == {"Hund": "dog"}


def test_the_sense_decides(tagger):
    assert firsts(tagger.translate(pinned("bank", SHORE), "de")) == {"bank": "Ufer"}
    assert firsts(tagger.translate(pinned("bank", FIRM), "de")) == {"bank": "Bank"}


def test_the_default_method_reads_the_context(tagger_for):
    texts = ["We sat on the bank of the river and fished.", "The bank raised its interest rates on loans."]
    documents = tagger_for("en", DEFAULT_METHOD).translate_many(texts, "de")
    assert [firsts(document)["bank"] for document in documents] == ["Ufer", "Bank"]


def test_a_language_without_word_frequencies_works(tagger):
    assert firsts(tagger.translate("oxygen", "eu")) == {"oxygen": "oxigeno"}


def test_a_sense_without_a_word_borrows_one(tagger, lexicon):
    word = tagger.translate("Schipperke", "de").words[0]
    assert not lexicon.entries_of(lexicon.synset_ids.find(word.sense.id), "de")
    assert any("hund" in translation.lower() for translation in word.translations)


def test_results_depend_on_neither_batch_nor_top_nor_thread(tagger):
    together = list(tagger.translate_many(TEXTS, "de"))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(pickle.loads(pickle.dumps(tagger)).translate, TEXTS, repeat("de"))) == together
    bare = tagger.with_top(0).translate_many(TEXTS, "de", limit=2)
    assert [w.translations for d in bare for w in d.words] == [
        w.translations[:2] for d in together for w in d.words
    ]


def test_it_is_lazy(tagger):
    assert firsts(next(tagger.translate_many(repeat("A dog."), "de"))) == {"dog": "Hund"}


def test_a_tables_word_is_offered_though_the_lexicon_lacks_it(tagger, tmp_path):
    table = tmp_path / "table.tsv"
    for name in ("Wauwaulein", "Kläffkamerad"):  # The file is read again once it has changed.
        table.write_text(f"Dog\t{name}\t500\ncat\tMieze\t9\n", encoding="utf-8")
        assert name in tagger.translate("dogs", "de", frequencies=table).words[0].translations[:2]


def test_the_papers_methods_default_to_the_papers_rankings(tagger_for):
    plength, table = tagger_for("en", "plength"), Frequencies([("dog", "Hund", 1)])
    assert plength.translate("dog", "DE").signature.endswith("|to:de|ranking:synsets")
    assert "|ranking:alignments|frequencies:" in plength.translate("dog", "de", frequencies=table).signature


def test_words_of_added_lexicons_count(tmp_path):
    toy = toy_lexicon(2, {("eu", "kale"): [0], ("gl", "rúa"): [0], ("eu", "ibai"): [1], ("en", "river"): [1]})
    (tmp_path / "cache").mkdir()
    bundle.save(compiled_path(tmp_path), bundle.Bundle(toy.arrays, toy.meta))
    terms = "id\tlang\tlemma\tdefinition\nx:1\teu\tgiltza\ta key\nx:1\tgl\tChave Única\t\ns1\tgl\trío\t\n"
    (tmp_path / "terms.tsv").write_text(terms, encoding="utf-8")
    add_lexicon(tmp_path / "terms.tsv", home=tmp_path)
    taggers = (Tagger("eu", "frequent", lexicons=names, home=tmp_path) for names in ("", "terms"))
    without, added = (firsts(tagger.translate("kale ibai giltza", "gl")) for tagger in taggers)
    assert without == {"kale": "rúa"}
    assert added == without | {"ibai": "río", "giltza": "Chave Única"}


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"to": "xx"}, OptionError, "no language 'xx'"),
        ({"to": None}, OptionError, "Give a code"),
        ({"limit": 0}, OptionError, "whole number from 1"),
        ({"ranking": "best"}, OptionError, "Choose from: weighed"),
        ({"ranking": "alignments"}, OptionError, "Give --frequencies"),
        ({"ranking": "synsets", "frequencies": "a.tsv"}, OptionError, "no use of --frequencies"),
        ({"frequencies": {"dog": "Hund"}}, OptionError, "not dict"),
        ({"frequencies": "missing.tsv"}, InputError, "Can't read missing.tsv"),
        ({"texts": "one text"}, InputError, "call translate"),
    ],
)
def test_bad_arguments_are_refused_at_the_call(tagger, options, error, message):
    with pytest.raises(error, match=message):
        tagger.translate_many(**{"texts": [], "to": "de"} | options)


def test_the_command(lexicon, tmp_path):
    def run(*arguments):
        command = ["translate", "The street", "-l", "en", "-m", "graph", "--to", "de", *map(str, arguments)]
        return CliRunner().invoke(app, command, catch_exceptions=False).stdout

    assert [word["translations"] for word in json.loads(run("-f", "jsonl", "--limit", 1))["words"]] == [
        [],
        ["Straße"],
    ]
    assert "[Straße" in run()
    (table := tmp_path / "table.tsv").write_text("street\tWeg\t3\n")
    with pytest.raises(OptionError, match="overwrite an input"):
        run("--frequencies", table, "--output", table)
    with pytest.raises(OptionError, match="no place for translations"):
        run("--format", "key")
