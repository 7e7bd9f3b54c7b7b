from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from toys import toy_batch

from polyseme import OptionError, Tagger
from polyseme.lexicon.glosses import Glosses
from polyseme.model.folder import SHIPPED, Model
from polyseme.options import Settings
from polyseme.text.batch import Batch
from polyseme.text.candidates import candidate_set
from polyseme.voices.ants.colony import live
from polyseme.voices.ants.habitat import NOWHERE, found
from polyseme.voices.ants.voice import LIMITS, Ants, Caste, territories

SETTINGS = Settings("ants", (), "majority", "none")
ENGLISH = [Caste(("en",))]
TEXT = [["bank", "river", "fish", "shore"], [], ["bass", "bank", "swim"], ["water"]]
RULES = st.fixed_dictionaries(
    {
        name: st.integers(low, low + 8) if isinstance(low, int) else st.floats(low, min(high, 40))
        for name, (low, high) in LIMITS.items()
        if name != "territory"
    }
)


@pytest.fixture(scope="module")
def ants(lexicon):
    glosses = Glosses(lexicon)
    return lambda settings=SETTINGS, **changes: Ants(
        glosses, Model.load(SHIPPED / "joint").parameters("ants")["colony"] | changes, settings
    )


@pytest.fixture(scope="module")
def batch(lexicon):
    return toy_batch(lexicon, TEXT)


def lived(voice, batch, castes=ENGLISH):
    ((_, _, habitat),) = voice.habitats(batch, castes)
    colony = found(habitat, voice.rules, 1)
    before = colony.energy.sum()
    live(habitat, voice.rules, colony)
    return habitat, colony, before


@given(RULES)
def test_the_invariants_hold_under_any_rules(ants, batch, rules):
    habitat, colony, before = lived(ants(**rules), batch)
    assert colony.energy.sum() + colony.ants["load"].sum() == pytest.approx(before, rel=1e-12)
    assert (colony.energy >= 0).all()
    assert (colony.ants["load"] >= 0).all() and (colony.ants["load"] <= rules["load"] + 1e-9).all()
    assert (colony.pheromone >= 0).all() and (colony.pheromone <= 1).all()
    nest, slot = np.nonzero(colony.bridge_pheromone)
    assert (habitat.kind[nest] != habitat.kind[colony.bridge_end[nest, slot]]).all()


def test_bridges_join_only_related_senses_of_different_words(ants, batch):
    habitat, colony, _ = lived(ants(evaporation=0.01), batch)
    nest, slot = np.nonzero(colony.bridge_pheromone)
    end = colony.bridge_end[nest, slot]
    assert len(nest) > len(batch)
    assert (habitat.parent[nest] != habitat.parent[end]).all()
    assert (habitat.similarity[0, habitat.gloss[nest], habitat.gloss[end]] > 0).all()


def test_bridges_fall_when_their_pheromone_is_gone(ants, batch):
    _, colony, _ = lived(ants(evaporation=1.0), batch)
    assert colony.befriended.any() and not colony.bridge_pheromone.any()


def test_a_mixed_colony_has_ants_of_each_language(ants, batch):
    _, colony, _ = lived(ants(), batch, [Caste(("en",)), Caste(("fr",))])
    assert set(colony.ants["language"][colony.ants["mother"] != NOWHERE]) == {0, 1}


def test_scents_are_the_attractions_below_each_node(ants, batch):
    habitat, _, _ = lived(ants(cycles=1), batch)
    attraction = habitat.similarity[0][np.ix_(habitat.gloss, habitat.gloss)] * habitat.appeal[0]
    attraction *= habitat.kind[:, None] != habitat.kind
    words = np.add.reduceat(attraction, batch.word_starts[:-1], axis=1)
    words /= words.mean(axis=0)
    sentences = np.add.reduceat(words, [0, 4, 7], axis=1)
    expected = np.column_stack([words, sentences, sentences.mean(axis=1)])
    assert habitat.scent[0] == pytest.approx(expected, rel=1e-4)


def test_the_order_of_senses_changes_nothing(ants, batch):
    def turned(slot):
        senses = zip(slot.candidates.rows[::-1], slot.candidates.lemmas[::-1], strict=True)
        return slot._replace(candidates=candidate_set((row._replace(rank=0), lemma) for row, lemma in senses))

    (analysis,) = batch.analyses
    other = Batch([analysis._replace(sentences=[list(map(turned, s)) for s in analysis.sentences])])
    one, two = (ants().ballots(given, ENGLISH, range(3)) for given in (batch, other))
    assert (batch.synset[one.choice] == other.synset[two.choice]).all()
    assert (one.strength == two.strength).all()


def test_a_run_depends_on_its_seed_and_number_and_not_on_threads(ants, batch):
    def energies(runs=range(3), **changes):
        return ants(replace(SETTINGS, **changes)).ballots(batch, ENGLISH, runs).strength.tolist()

    assert energies() == energies(threads=3) != energies(seed=1)
    assert energies([2]) == energies()[2:] != energies([1])


def test_territories_cover_a_long_text_and_do_not_grow_with_it(lexicon):
    batch = toy_batch(lexicon, TEXT * 200, [], TEXT)
    cut = list(territories(batch, 300, see_document=True))
    assert [sentences[0] for sentences in cut] + [len(batch)] == [0] + [sentences[-1] for sentences in cut]
    assert set(batch.document_words) <= {edge for sentences in cut for edge in sentences[[0, -1]]}
    longest_sentence = np.diff(batch.word_starts[batch.sentence_starts]).max()
    assert max(np.ptp(batch.word_starts[sentences]) for sentences in cut) <= 300 + longest_sentence


def test_a_sentence_without_end_is_cut(lexicon):
    batch = toy_batch(lexicon, [["bank"] * 50, ["fish"] * 60, ["swim"]])
    (sentences,) = territories(batch, 20_000, see_document=True)
    assert np.diff(sentences).tolist() == [50, 16, 16, 16, 12, 1]


def bank_in(tagger, text):
    return next(word for word in tagger.tag(text).words if word.text == "bank")


@pytest.mark.parametrize(
    ("text", "synset"),
    [
        ("We moored the canoe by the bank, on the slope beside the river's water.", "09213565-n"),
        ("The bank lent money for the mortgage, and took deposits from savers.", "08420278-n"),
    ],
)
def test_the_context_decides(tagger_for, text, synset):
    assert bank_in(tagger_for("en", "ants"), text).sense.id == synset


@pytest.mark.parametrize("method", ["ants", "lesk"])
def test_a_word_alone_in_its_context_has_no_evidence(tagger_for, method):
    text = "A bank. The river has a slope beside its water."
    assert bank_in(tagger_for("en", method, backoff="none"), text).sense
    assert not bank_in(tagger_for("en", method, backoff="none", context="sentence"), text).sense


@pytest.mark.parametrize(
    ("method", "params", "message"),
    [
        ("ants", {"gift": 2}, "from 0.0 to 1.0"),
        ("ants", {"energy": "nan"}, "energy is nan"),
        ("ants", {"life": 2.5}, "a whole number"),
        ("ants", {"window": 3}, "Choose from: cycles"),
        ("ants", {"own_glosses": "skip"}, "--join"),
        ("lesk", {"window": 0}, "from 1 to"),
    ],
)
def test_bad_parameters_name_their_remedy(lexicon, method, params, message):
    with pytest.raises(OptionError, match=message):
        Tagger("en", method, params=params)
