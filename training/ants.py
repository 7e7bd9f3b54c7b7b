"""Searches for the ant colony's parameters on SemCor, then sets the length cap and the vote weights by POS."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from polyseme.errors import OptionError
from polyseme.fusion.votes import vote
from polyseme.lexicon.glosses import Glosses
from polyseme.lexicon.languages import MAIN_LANGUAGES
from polyseme.lexicon.store import POS, Lexicon
from polyseme.options import Settings
from polyseme.storage.progress import progress
from polyseme.voices.ants.voice import Ants, Caste
from training.cache import Cache, code_digest
from training.examples import Examples, examples
from training.semcor import SemCor

if TYPE_CHECKING:
    import optuna

TRIALS = 90
STEPS = 2_000
"""Each word's ants take about this many steps in a run. More is always better, so it is no part of the search."""
TEXTS_EVERY, STAGES = 6, 3
SPACE = {
    "life": (6, 40), "energy": (100.0, 1e5), "nest_energy": (1.0, 300.0), "bite": (10.0, 300.0),
    "load": (10.0, 300.0), "deposit": (1e-4, 0.3), "evaporation": (0.05, 0.95), "odour_slots": (1, 4),
    "odour_deposit": (0.05, 1.0), "scent": (1.0, 300.0), "bridges": (1, 4), "reluctance": (0.003, 3.0),
    "following": (0.01, 100.0), "gift": (0.5, 1.0), "upkeep": (1e-4, 0.1), "favour": (0.03, 2.0),
    "roaming": (0.1, 10.0), "territory": (700, 3_500), "rarity": (1.0, 5.0), "sharpness": (0.6, 2.0),
    "echo": (0.1, 1.2), "brevity": (0.2, 1.4),
}  # fmt: skip
"""Each range is searched on a logarithmic scale."""
START = {
    "life": 20, "energy": 1e5, "nest_energy": 10.0, "bite": 100.0, "load": 100.0, "deposit": 0.001,
    "evaporation": 0.4, "odour_slots": 1, "odour_deposit": 0.5, "scent": 30.0, "bridges": 2, "reluctance": 0.01,
    "following": 1.0, "gift": 1.0, "upkeep": 0.001, "favour": 0.1, "roaming": 1.0, "territory": 2_000,
    "rarity": 3.0, "sharpness": 1.0, "echo": 0.35, "brevity": 0.55,
}  # fmt: skip
CAPS = (25, 50, 100, 200, 400, 800, 1_600)
PAPERS_LANGUAGES = ("de", "en", "es", "fr")
LEAST_TRUST = 0.01


def coarsened(data: Examples, lexicon: Lexicon) -> np.ndarray:
    """Each candidate's credit. SemCor has no sense clusters, so the right supersense earns a half."""
    batch = data.batch
    supersense = batch.word * np.int64(len(lexicon.supersenses)) + lexicon.synset_supersense[batch.synset]
    return np.where(data.right, 1.0, 0.5 * np.isin(supersense, supersense[data.right]))


def earned(data: Examples, credit: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Each word's credit. Senses that tie share it, so their order can't leak."""
    best = scores == data.batch.top(scores)[data.batch.word]
    return data.batch.total(best * credit) / data.batch.total(best)


class Scorer:
    """Texts on which a colony is scored."""

    def __init__(self, data: Examples, glosses: Glosses) -> None:
        self.data, self._glosses = data, glosses
        self.credit = coarsened(data, glosses.lexicon)

    def run(self, colony: Mapping[str, Any], caste: Caste, seed: int = 0) -> np.ndarray:
        ants = Ants(self._glosses, colony, Settings("ants", (), "majority", "none", seed))
        return vote(self.data.batch, ants.ballots(self.data.batch, [caste], range(1)))

    def recall(self, scores: np.ndarray) -> float:
        return 100 * float(earned(self.data, self.credit, scores).sum()) / self.data.size


def colony_of(searched: Mapping[str, Any]) -> dict[str, Any]:
    rounded = {name: type(value)(float(f"{value:.3g}")) for name, value in searched.items()}
    return {"cycles": STEPS // rounded["life"], **rounded}


def search(stages: Sequence[Scorer], trials: Path) -> dict[str, Any]:
    """Resumes from the trials kept in the file `trials`. A trial that lags after a stage skips the rest."""
    try:
        import optuna
    except ImportError:
        raise OptionError('The search needs Optuna. In a clone, run: pip install ".[train]"') from None

    def objective(trial: "optuna.Trial") -> float:
        suggest: dict[type, Any] = {int: trial.suggest_int, float: trial.suggest_float}
        colony = colony_of(
            {name: suggest[type(low)](name, low, high, log=True) for name, (low, high) in SPACE.items()}
        )
        recalls = []
        for stage, scorer in enumerate(stages):
            recalls.append(scorer.recall(scorer.run(colony, Caste(("en",)), trial.number)))
            trial.report(float(np.mean(recalls)), stage)
            if stage + 1 < len(stages) and trial.should_prune():
                raise optuna.TrialPruned
        return float(np.mean(recalls))

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(
        storage=f"sqlite:///{trials}",
        study_name="ants",
        direction="maximize",
        sampler=optuna.samplers.TPESampler(seed=0),
        pruner=optuna.pruners.MedianPruner(),
        load_if_exists=True,
    )
    study.enqueue_trial(START, skip_if_exists=True)
    left = TRIALS - sum(trial.state.is_finished() for trial in study.trials)
    with progress("Searching for the colony's parameters", max(left, 1)) as advance:
        study.optimize(objective, max(left, 0), callbacks=[lambda *_: advance(1)])
    print(f"ants: {study.best_value:.2f} in trial {study.best_trial.number}", flush=True)
    return colony_of(study.best_params)


def trust(scorer: Scorer, scores: np.ndarray, pos: np.ndarray) -> dict[str, float]:
    """For each POS, how far a language's ballots get from chance towards always being right."""
    data, batch = scorer.data, scorer.data.batch
    won, by_chance = earned(data, scorer.credit, scores), earned(data, scorer.credit, np.zeros(len(scores)))
    cast = (batch.total(data.right) > 0) & (batch.total(scores) > 0)
    weights = {}
    for number, letter in enumerate(POS):
        words = cast & (pos[batch.word_starts[:-1]] == number)
        gain = (won - by_chance)[words].sum() / max((1 - by_chance)[words].sum(), 1)
        weights[letter] = round(max(float(gain), LEAST_TRUST), 3)
    return weights


def tune(semcor: SemCor, cache: Cache) -> dict[str, Any]:
    lexicon = semcor.lexicon
    glosses = Glosses(lexicon)
    texts = [text for text in semcor.training() if not text.verbs_only][::TEXTS_EVERY]
    stages = [Scorer(examples(texts[stage::STAGES], lexicon), glosses) for stage in range(STAGES)]
    colony = search(stages, cache.path("ants", lexicon.fingerprint, len(texts), code_digest()))

    scorer = stages[0]
    cap = max(CAPS, key=lambda cap: scorer.recall(scorer.run(colony, Caste(PAPERS_LANGUAGES, cap))))
    pos = lexicon.synset_pos[scorer.data.batch.synset]
    by_pos = {lang: trust(scorer, scorer.run(colony, Caste((lang,))), pos) for lang in MAIN_LANGUAGES}
    # A language outside the main ones has fewer words than any of them.
    by_pos["other"] = {letter: min(weights[letter] for weights in by_pos.values()) for letter in POS}
    return {"colony": colony, "cap": cap, "by_pos": by_pos}
