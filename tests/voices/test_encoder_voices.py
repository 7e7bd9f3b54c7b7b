"""The voices that read the encoder's vectors, against plain loops."""

import numpy as np
import pytest

from polyseme.data.dictionary import unbracketed
from polyseme.engine.nearest import GOOD_FIT, KEPT, STRETCH, _best
from polyseme.text.batch import Batch
from polyseme.text.candidates import MOST_PIVOTED, Guess
from polyseme.voices.examples import Examples

TEXT = "Old cranes lift heavy steel beams over the busy dock, and cranes drop them on barges. Bats fly."


def encoded(tagger, text):
    pipeline = tagger.pipeline
    return pipeline.recipe.context, pipeline.batch([pipeline.analyse(text)])


@pytest.mark.parametrize("block", [3, 4096])
def test_a_fit_is_the_product_of_two_vectors(tagger_for, monkeypatch, block):
    monkeypatch.setattr("polyseme.voices.context.BLOCK_WORDS", block)
    context, batch = encoded(tagger_for("en", "joint"), f"{TEXT} She read his tweet in an app.")
    products = batch.embeddings[batch.word, :-1].astype(float) * context.sense_vectors(batch.synset)
    assert batch.fit == pytest.approx(products.sum(axis=1), abs=1e-3)


def test_likeness_is_the_cosine_with_the_mean_of_a_senses_examples(tagger_for, lexicon):
    context, batch = encoded(tagger_for("en", "joint"), "They play by the book.")
    likeness, sizes = Examples(lexicon, context).likeness("en", batch.states, batch.word, batch.entry)
    assert sizes.any()
    for at, entry in enumerate(batch.entry.tolist()):
        sentences = [unbracketed(sentence) for sentence in lexicon.written_examples(entry)]
        assert sizes[at] == len(sentences)
        if sentences:
            mean = sum(
                context.read([(text, (), spans[:1])]).states[0].astype(float) for text, spans in sentences
            )
            own = batch.states[batch.word[at]].astype(float)
            assert likeness[at] == pytest.approx(
                own @ mean / np.linalg.norm(own) / np.linalg.norm(mean), abs=0.02
            )


def test_the_nearest_are_the_highest_of_the_wanted_pos():
    draw = np.random.default_rng(0)
    scores, pos = draw.normal(size=(50, 4 * STRETCH)).astype(np.float32), draw.integers(4, size=4 * STRETCH)
    wanted = draw.integers(-1, 4, size=len(scores))
    allowed = np.where((wanted[:, None] < 0) | (pos == wanted[:, None]), scores, -np.inf)
    assert np.array_equal(_best(scores, pos, wanted), np.argsort(-allowed)[:, :KEPT])


def test_a_full_lexicon_gets_few_guesses(tagger_for):
    context, batch = encoded(
        tagger_for("es", "joint"),
        "El gobierno aprobó ayer una ley sobre el agua, y los niños de la ciudad volvieron a la escuela. "
        "El fontanero desatascó el sifón del fregadero con una ventosa.",
    )
    fit = context.fit(batch.embeddings, batch.word_starts, batch.synset)
    settled = batch.total((fit >= GOOD_FIT) & (batch.guess != Guess.NEAREST)) > 0
    searched = batch.total(batch.guess == Guess.NEAREST) > 0
    assert settled.any() and searched.any() and not (settled & searched).any()
    assert batch.total(batch.guess == Guess.PIVOT).max() == MOST_PIVOTED["full"]


def test_no_stage_and_no_scorer_changes_the_batch_that_it_is_given(tagger_for):
    pipeline = tagger_for("de", "joint").pipeline
    batch = Batch([pipeline.analyse("Herr Koch hat den Kabelsalat hinter der Bank entdeckt.")])
    for step in (*pipeline.recipe.stages, pipeline.recipe.score):
        before = {name: value.copy() for name, value in vars(batch).items() if isinstance(value, np.ndarray)}
        result = step(batch)
        assert all(np.array_equal(getattr(batch, name), value) for name, value in before.items())
        batch = result
