"""The second paper's ways to join languages: the three that it tests (5), and the three that it proposes (6, 7)."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from polyseme.errors import OptionError
from polyseme.fusion.mixture import Mixture
from polyseme.fusion.votes import Ballots, ballot, vote
from polyseme.lexicon.glosses import Glosses
from polyseme.lexicon.languages import MAIN_LANGUAGES
from polyseme.lexicon.store import POS, Lexicon
from polyseme.model.folder import Model
from polyseme.options import MIXTURES, Settings, one_of, within
from polyseme.text.batch import Batch, Voice
from polyseme.voices.ants.voice import Ants, Caste
from polyseme.voices.chance import chance
from polyseme.voices.lesk import Lesk

LATE = ("majority", "weighted", "pos")
SHARED = {"own_glosses": "use", "threshold": 0.5}
"""Parameters of both methods."""
RUNS_AT_ONCE = 120
"""Bounds the memory that their energies take."""


def voters(fusion: str, languages: Sequence[str], cap: int) -> list[list[Caste]]:
    """The kinds of colony that vote, each as the castes that live in it."""
    if fusion in LATE:
        return [[Caste((lang,))] for lang in languages]
    if fusion == "mixed":
        return [[Caste((lang,)) for lang in languages]]
    return [[Caste(tuple(languages), cap if fusion == "capped" else None)]]


def ballot_weights(
    fusion: str, ballots: Ballots, pos: np.ndarray, lang: str, by_pos: Mapping[str, Mapping[str, float]]
) -> np.ndarray:
    """What each of one language's ballots counts. `pos` is each candidate's place in `POS`."""
    if fusion == "weighted":
        return ballots.strength
    if fusion == "pos":
        trust = by_pos.get(lang, by_pos["other"])
        return np.array([trust[letter] for letter in POS])[pos[ballots.choice]]
    return np.ones(ballots.choice.shape)


class Strategy:
    """What `lesk` and `ants` share: the glosses, the languages to join, and the checked parameters."""

    def __init__(
        self, lexicon: Lexicon, model: Model, settings: Settings, defaults: Mapping[str, Any]
    ) -> None:
        self._tuned = model.parameters("ants")
        self._chosen = chosen = settings.parameters({**defaults, "cap": self._tuned["cap"], **SHARED})
        self.threshold: float = within("threshold", chosen["threshold"], 0, 1)
        self._cap = within("cap", chosen["cap"], 1, 1_000_000, whole=True)
        self._own = one_of("value of own_glosses", chosen["own_glosses"], ("use", "skip")) == "use"
        self._lexicon, self._settings, self._fusion = lexicon, settings, str(settings.fusion)
        self._glosses = Glosses(lexicon)
        # The other thousand languages have too few words to fill a gloss.
        main = tuple(lang for lang in MAIN_LANGUAGES if lang in lexicon.languages)
        self._joined = main if settings.join is None else settings.join
        if not self._own and not self._joined:
            raise OptionError("own_glosses=skip leaves no glosses. Name their languages with --join.")

    def languages(self, batch: Batch) -> list[str]:
        return sorted({*self._joined, batch.lang} if self._own else self._joined)


class AntStrategy(Strategy):
    def __init__(self, lexicon: Lexicon, model: Model, settings: Settings) -> None:
        super().__init__(lexicon, model, settings, model.parameters("ants")["colony"])
        self._ants = Ants(self._glosses, self._chosen, settings)

    def __call__(self, batch: Batch) -> np.ndarray:
        colonies = voters(self._fusion, self.languages(batch), self._cap)
        runs = range(-(-self._settings.runs // len(colonies)))  # Rounded up, for each to have an equal say.
        pos, totals = self._lexicon.synset_pos[batch.synset], np.zeros(len(batch.synset))
        for castes in colonies:
            for first in runs[::RUNS_AT_ONCE]:
                ballots = self._ants.ballots(batch, castes, runs[first : first + RUNS_AT_ONCE])
                lang = castes[0].languages[0]
                weights = ballot_weights(self._fusion, ballots, pos, lang, self._tuned["by_pos"])
                totals += vote(batch, ballots, weights)
        return totals


class LeskStrategy(Strategy):
    def __init__(self, lexicon: Lexicon, model: Model, settings: Settings) -> None:
        super().__init__(lexicon, model, settings, {"window": 10, "rarity": 0.0, "senses": "each"})
        self._lesk = Lesk(
            self._glosses,
            within("window", self._chosen["window"], 1, 1_000, whole=True),
            within("rarity", self._chosen["rarity"], 0, 5),
            one_of("way to count senses", self._chosen["senses"], ("each", "shared")) == "shared",
            settings.context == "document",
        )
        self._mixture: Voice | None = None
        if self._fusion in MIXTURES:
            if not self._own:
                raise OptionError("own_glosses=skip needs --fusion early, capped or majority.")
            quality = model.parameters("paths")["quality"]
            self._mixture = Mixture(lexicon, self._lesk, settings.join, self._fusion == "weighted", quality)

    def __call__(self, batch: Batch) -> np.ndarray:
        if self._mixture:
            return self._mixture(batch)
        colonies = voters(self._fusion, self.languages(batch), self._cap)
        scores = [self._lesk.joined(batch, *caste) for (caste,) in colonies]
        if self._fusion != "majority":
            return scores[0]
        ties = chance(batch, self._settings.seed)
        return vote(batch, Ballots.of([ballot(batch, own, ties) for own in scores]))
