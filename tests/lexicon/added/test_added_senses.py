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
from polyseme.storage.columns import starts_of
from polyseme.voices.pagerank import Profiles, laid_over

TERMS = """id\tlang\tlemma\tdefinition\tpos
acme:train\ten\ttrain\ta fixed schedule on which software teams ship new versions of their code
acme:flurb\ten\tflurb\ta failed build of a program
acme:hound\ten\tdog\t\tnoun
"""
AT_WORK = "The software team ships the new version of the code on the next train."
ON_RAILS = "The passengers left the train at the railway station."


@pytest.fixture(scope="module")
def acme_home(new_home):
    home = new_home()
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
    assert train(acme(method), ON_RAILS).sense.id != "acme:train"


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
    # The default definitions are linked to WordNet alone, and an added one may also name a modern sense.
    with_modern = linked[linked[:, 1] >= lexicon.wordnet_size, 0]
    assert len(with_modern) < len(synsets) / 50
    compared = np.setdiff1d(synsets, with_modern)
    assert linked[np.isin(linked[:, 0], compared)].tolist() == own[np.isin(own[:, 0], compared)].tolist()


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


@pytest.mark.parametrize("method", ["graph", "joint"])
def test_a_sense_of_which_nothing_is_known_does_not_win(acme, method):
    dog = acme(method).tag("The dog barked.").words[1]
    assert dog.sense.id == "02084071-n" and "acme:hound" in [each.sense.id for each in dog.candidates]


def test_a_small_lexicon_is_laid_over_the_default_and_leaves_other_words_alone(acme, tagger_for):
    text = "The committee met on Monday and voted to raise the price of bread."
    ours, theirs = (tagger.tag(text).words for tagger in (acme("graph"), tagger_for("en", "graph")))
    assert acme("graph").lexicon.is_small_addition()
    assert [word.sense for word in ours] == [word.sense for word in theirs]
    assert [word.score or 0 for word in ours] == pytest.approx([word.score or 0 for word in theirs], abs=0.01)


def test_profiles_that_are_laid_over_others_replace_them():
    draw = np.random.default_rng(0)

    def profiles(count):
        rows = [draw.integers(99, size=draw.integers(4)).astype(np.uint32) for _ in range(count)]
        return rows, Profiles(starts_of(list(map(len, rows))), np.concatenate(rows), np.concatenate(rows) + 1)

    (old_rows, old), (new_rows, new), synsets = profiles(20), profiles(5), np.array([0, 7, 8, 20, 21])
    expected = dict(enumerate(old_rows)) | dict(zip(synsets.tolist(), new_rows, strict=True))
    starts, nodes, weights = laid_over(old, new, synsets, 22)
    assert [row.tolist() for row in np.split(nodes, starts[1:-1])] == [
        expected[at].tolist() for at in range(22)
    ]
    assert np.array_equal(weights, nodes + 1)
