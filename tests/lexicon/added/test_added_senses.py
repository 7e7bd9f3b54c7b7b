"""An added sense of a common word, on top of the real default lexicon."""

import pickle
from functools import cache

import numpy as np
import pytest
from typer.testing import CliRunner

from polyseme import Tagger, add_lexicon
from polyseme.apps.cli import app
from polyseme.formats import registry
from polyseme.lexicon.added.edges import definition_links
from polyseme.lexicon.store import Edge
from polyseme.storage.home import data_home

TERMS = """id\tlang\tlemma\tdefinition
acme:train\ten\ttrain\ta fixed schedule on which software teams ship new versions of their code
acme:flurb\ten\tflurb\ta failed build of a program
"""
AT_WORK = "The software team ships the new version of the code on the next train."
ON_RAILS = "The passengers left the train at the railway station."


@pytest.fixture(scope="module")
def acme_home(lexicon, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "cache").mkdir()
    for store in (data_home() / "cache").glob("lexicon-*.safetensors"):
        (home / "cache" / store.name).symlink_to(store)
    (home / "acme.tsv").write_text(TERMS)
    add_lexicon(home / "acme.tsv", home=home)
    return home


@pytest.fixture(scope="module")
def acme(acme_home):
    return cache(lambda method: Tagger("en", method, lexicons="acme", home=acme_home))


def train(tagger, text):
    return next(word for word in tagger.tag(text).words if word.text == "train")


@pytest.mark.parametrize("method", ["graph", "plength", "joint"])
def test_it_wins_in_its_context_and_only_there(acme, method):
    assert train(acme(method), AT_WORK).sense.id == "acme:train"
    assert train(acme(method), ON_RAILS).sense.id == "04468005-n"


@pytest.mark.parametrize("method", ["random", "frequent", "degree", "lesk"])
def test_other_methods_weigh_it(acme, method):
    scores = {candidate.sense.id: candidate.score for candidate in train(acme(method), AT_WORK).candidates}
    assert scores["acme:train"] > 0


def test_words_that_it_doesnt_touch_keep_their_senses(acme, tagger_for):
    text = "She sat on the bank of the river and watched the fish."
    senses = [[word.sense for word in t.tag(text).words] for t in (acme("graph"), tagger_for("en", "graph"))]
    assert senses[0] == senses[1]


def test_a_definition_gets_the_links_that_wordnets_own_get(lexicon):
    synsets = range(0, len(lexicon), 97)
    linked = definition_links(lexicon, ((synset, "en", lexicon.definitions[synset]) for synset in synsets))
    own = np.column_stack(lexicon.edges(Edge.DEFINITION))
    assert linked.tolist() == own[own[:, 0] % 97 == 0].tolist()


def test_it_keeps_its_id_in_every_style(acme):
    tagger = acme("graph")
    sense = tagger.tag("Two flurbs.").words[-1].sense
    assert (sense.ili, sense.sensekey) == (None, None)
    assert {tagger.spell(sense, ids) for ids in ("synset", "sensekey", "ili", "nltk")} == {"acme:flurb"}


@pytest.mark.parametrize("format", registry.WRITERS)
def test_every_format_writes_it(acme_home, format):
    args = ["tag", "--lang", "en", "--method", "graph", "--lexicons", "acme", "--format", format, AT_WORK]
    result = CliRunner().invoke(app, args, env={"POLYSEME_HOME": str(acme_home)}, catch_exceptions=False)
    assert "acme:train" in result.stdout


def test_the_signature_names_it_and_a_pickle_keeps_it(acme, lexicon):
    tagger = pickle.loads(pickle.dumps(acme("frequent")))
    assert f"lexicons:default,acme@{tagger.lexicon.fingerprint[:8]}" in tagger.signature
    assert tagger.lexicon.fingerprint != lexicon.fingerprint
