from collections import Counter

import numpy as np
import pytest
from toys import toy_batch

from experiments.ant_colony import TITLES, plan
from experiments.ant_runs import Job, Runs, alternating, f1, shuffled, windows
from polyseme.lexicon.glosses import Glosses
from polyseme.model.folder import SHIPPED, Model
from polyseme.voices.ants.voice import Ants, Caste
from training.examples import Examples


@pytest.fixture
def data(lexicon):
    batch = toy_batch(lexicon, [["bank", "river"], ["fish"]], [["loan", "interest"]])
    return Examples(batch, batch.rank + lexicon.synset_pos[batch.synset] == 0, len(batch))


@pytest.mark.parametrize("fusion", TITLES)
def test_each_group_size_has_120_different_runs(fusion):
    cells = {languages: jobs for (name, languages), jobs in plan(120, 120, 50).items() if name == fusion}
    runs = [
        (len(chosen), job.castes, run)
        for chosen, jobs in cells.items()
        for job, rows in jobs
        for run in job.runs[rows]
    ]
    assert len(cells) == 15 and len(runs) == len(set(runs))
    assert Counter(size for size, _, _ in runs) == dict.fromkeys((1, 2, 3, 4), 120)


def test_each_sliding_vote_hears_the_languages_equally():
    language = alternating([np.full((10, 1), number) for number in range(3)])[:, 0]
    assert [np.bincount(language[rows]).tolist() for rows in windows(30, 12)] == [[4, 4, 4]] * 30


def test_shuffling_moves_the_answers_with_their_words(data):
    dealt = shuffled(data)
    assert dealt.batch.synset.tolist() != data.batch.synset.tolist()
    assert sorted(dealt.batch.synset[dealt.right]) == sorted(data.batch.synset[data.right])


def test_unanswered_words_cost_recall_only(data):
    assert f1(data, data.right * 1.0) == 100
    assert f1(data, data.right * (data.batch.word > 0) * 1.0) == pytest.approx(200 * 4 / (4 + 5))


def test_runs_resume_unless_the_parameters_changed(lexicon, data, tmp_path, monkeypatch):
    def runs(**changes):
        colony = Model.load(SHIPPED / "joint").parameters("ants")["colony"] | changes
        return Runs(data, Glosses(lexicon), colony, tmp_path, 1)[Job((Caste(("en",)),), range(2))]

    first = runs()
    assert (runs(cycles=3).strength != first.strength).any()
    monkeypatch.delattr(Ants, "ballots")
    assert (runs().strength == first.strength).all()
