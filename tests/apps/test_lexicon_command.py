import json

import pytest
import typer
from typer.testing import CliRunner

import polyseme
from polyseme.apps.commands.download import download
from polyseme.apps.commands.lexicon import app as lexicon_app
from polyseme.errors import InputError, OptionError
from polyseme.lexicon import default
from polyseme.lexicon.builder import Builder
from polyseme.lexicon.languages import MAIN_LANGUAGES
from polyseme.lexicon.store import Lexicon, Source

pytestmark = pytest.mark.usefixtures("lexicon")

app = typer.Typer()
app.add_typer(lexicon_app, name="lexicon")
app.command()(download)


def run(*args):
    result = CliRunner().invoke(app, args, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_alone_it_shows_coverage_licences_and_citations():
    shown = run("lexicon")
    assert set(MAIN_LANGUAGES) <= {line.split()[0] for line in shown.splitlines() if "%" in line}
    for part in ("model-written", "Licence: CeCILL-C", "Fellbaum"):
        assert part in shown


def test_the_overview_as_json():
    overview = json.loads(run("lexicon", "--json", "--lang", "pt-BR"))
    assert [row["lang"] for row in overview["languages"]] == ["pt"]
    assert all(source["licence"] and source["citation"] for source in overview["sources"])


def test_a_words_senses_are_in_wordnets_order():
    senses = json.loads(run("lexicon", "Bank", "--json"))["senses"]
    assert [sense["sensekey"] for sense in senses[:2]] == ["bank%1:17:01::", "bank%1:14:00::"]
    assert {sense["lang"] for sense in senses} == {"en"}


@pytest.mark.parametrize("args", [("Straße", "--lang", "de"), ("--lang", "deu", "STRASSE"), ("Straße",)])
def test_a_word_of_another_language(args):
    assert "04334599-n  Straße (de, NOUN)" in run("lexicon", *args)


@pytest.mark.parametrize("id", ["08420278-n", "bank.n.02", "bank%1:14:00::", "wn:08420278n"])
def test_an_id_shows_its_spellings_and_words(id):
    shown = run("lexicon", id, "--lang", "fr")
    for part in ("08420278-n", "depository_financial_institution.n.01", "banque"):
        assert part in shown


def test_a_subcommands_name_can_be_looked_up():
    assert "lookup (en, NOUN)" in run("lexicon", "lookup", "lookup")


@pytest.mark.parametrize(
    ("args", "error", "message"),
    [
        (["xyzzyq"], InputError, "no word 'xyzzyq'"),
        ([""], InputError, "no word"),
        (["bn:00008364n"], InputError, "BabelNet"),
        (["bank", "--lang", "nonesuch"], OptionError, "no language"),
    ],
)
def test_what_is_unknown_is_an_error(args, error, message):
    with pytest.raises(error, match=message):
        run("lexicon", *args)


def test_a_lexicons_text_stays_text(monkeypatch):
    definition = "[bold]loud[/bold] \x1b]0;title\x07 \x9b2J"
    builder = Builder()
    builder.add_synset("00000001-n", "n", "noun.act", definition, "")
    builder.add_entry("en", "shout", 0, builder.add_source(Source("toy", "Toy", "", "", "")))
    store = builder.finish()
    toy = Lexicon(store._replace(meta={**store.meta, "wordnet_size": 0}))
    monkeypatch.setattr(default, "open_lexicon", lambda lexicons: toy)
    assert r"[bold]loud[/bold] \u001b]0;title\u0007 \u009b2J" in run("lexicon", "shout")
    assert json.loads(run("lexicon", "shout", "--json"))["senses"][0]["definition"] == definition


def test_download_warms_each_language_with_each_method(monkeypatch):
    tagged = []

    class Recorder:
        def __init__(self, lang, method, model, encoder):
            self.translate = lambda text, to, frequencies: tagged.append((lang, method, bool(text)))

    monkeypatch.setitem(vars(polyseme), "Tagger", Recorder)
    assert (
        run("download", "--lang", "por,pt", "--lang", "de", "--method", "graph", "--method", "degree") == ""
    )
    assert list(dict.fromkeys(tagged)) == [
        (lang, method, True) for lang in ("pt", "de") for method in ("graph", "degree")
    ]
