"""A log-linear fusion, with one set of learned weights for English and one for the other languages."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from polyseme.batch import Batch
from polyseme.lexicon.glosses import Glosses
from polyseme.voices.lesk import Lesk
from polyseme.voices.network import Network
from polyseme.voices.priors import Priors, Signals
from polyseme.voices.provenance import Provenance


def weigh(signals: Signals, weights: Mapping[str, float]) -> np.ndarray:
    return sum((weight * signals[name].astype(np.float64) for name, weight in weights.items()), np.zeros(1))


def language_group(lang: str) -> str:
    """Only English has sense counts, so it needs weights of its own."""
    return "en" if lang == "en" else "other"


class Ensemble:
    """Hears the voices in two rounds: the graph spreads from the context's senses as the first round rates them."""

    def __init__(self, priors: Priors, network: Network, weights: Mapping[str, Any]) -> None:
        self.priors = priors
        self.network = network
        self.weights = weights
        self._provenance = Provenance(priors.lexicon)
        self._lesk = Lesk(
            Glosses(priors.lexicon), 30, rarity=3.0, shared=True, see_document=network.see_document
        )

    def __call__(self, batch: Batch) -> np.ndarray:
        return batch.softmax(weigh(self.signals(batch), self.weights[language_group(batch.lang)]["all"]))

    def first_round(self, batch: Batch) -> Signals:
        return self.priors.signals(batch) | self._provenance(batch)

    def signals(self, batch: Batch) -> Signals:
        signals = self.first_round(batch)
        belief = batch.softmax(weigh(signals, self.weights[language_group(batch.lang)]["prior"]))
        return signals | self.second_round(batch, belief)

    def second_round(self, batch: Batch, belief: np.ndarray) -> Signals:
        return self.network.signals(batch, belief) | self._lesk.signals(batch)

    def voices(self, batch: Batch) -> Signals:
        """What each voice adds to each candidate's log-odds, measured from the mean over the word's senses."""
        signals, added = self.signals(batch), Signals()
        for name, weight in self.weights[language_group(batch.lang)]["all"].items():
            voice = name.partition(".")[0]
            added[voice] = added.get(voice, 0) + weigh(signals, {name: weight})
        sizes = np.diff(batch.word_starts)
        return {voice: terms - (batch.total(terms) / sizes)[batch.word] for voice, terms in added.items()}
