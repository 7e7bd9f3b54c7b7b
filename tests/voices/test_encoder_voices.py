"""The voices that read the encoder's vectors, against plain loops."""

import numpy as np
import pytest

from polyseme.engine.nearest import GOOD_FIT, KEPT, STRETCH, _best
from polyseme.storage.columns import rows_of
from polyseme.text.batch import Batch
from polyseme.text.candidates import MOST_PIVOTED, Guess
from polyseme.voices.context import COMPANY

TEXT = "Old cranes lift heavy steel beams over the busy dock, and cranes drop them on barges. Bats fly."


def encoded(tagger, text):
    pipeline = tagger.pipeline
    return pipeline.recipe.context, pipeline.batch([pipeline.analyse(text)])


@pytest.mark.parametrize("block", [3, 4096])
def test_company_matches_trying_each_neighbour(tagger_for, monkeypatch, block):
    monkeypatch.setattr("polyseme.voices.context.BLOCK_WORDS", block)
    context, batch = encoded(tagger_for("en", "joint"), TEXT)
    words, sentence = np.flatnonzero(batch.has_sense).tolist(), rows_of(batch.sentence_starts)
    total, best = np.zeros((2, len(batch.synset)))
    for candidate, (word, sense) in enumerate(
        zip(batch.word, context.sense_vectors(batch.synset), strict=True)
    ):
        for other in words if batch.needs_scoring[word] else ():
            distance = abs(words.index(other) - words.index(word))
            if (
                distance <= COMPANY
                and sentence[other] == sentence[word]
                and batch.lemma_pos_id[other] != batch.lemma_pos_id[word]
            ):
                fit = batch.embeddings[other, :-1].astype(float) @ sense * 0.8**distance / 10
                total[candidate] += fit
                best[candidate] = max(best[candidate], fit)
    features = context.company(batch)
    assert total.any()
    assert features["company.total"] == pytest.approx(total, abs=1e-4)
    assert features["company.best"] == pytest.approx(best, abs=1e-4)


def test_the_nearest_are_the_highest_of_the_wanted_pos():
    draw = np.random.default_rng(0)
    scores, pos = draw.normal(size=(50, 4 * STRETCH)).astype(np.float32), draw.integers(4, size=4 * STRETCH)
    wanted = draw.integers(-1, 4, size=len(scores))
    allowed = np.where((wanted[:, None] < 0) | (pos == wanted[:, None]), scores, -np.inf)
    assert np.array_equal(_best(scores, pos, wanted), np.argsort(-allowed)[:, :KEPT])


def test_a_full_lexicon_gets_few_guesses(tagger_for):
    context, batch = encoded(
        tagger_for("es", "joint"),
        "El gobierno aprobó ayer una ley sobre el agua, y los niños de la ciudad volvieron a la escuela.",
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
