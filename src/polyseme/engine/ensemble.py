"""The learned methods' scorer: the voices' features, joined by a log-linear fusion."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from polyseme.fusion.loglinear import language_group, weigh, weigh_known
from polyseme.lexicon.glosses import Glosses
from polyseme.text.batch import Batch, Features
from polyseme.voices.graph_features import GraphFeatures
from polyseme.voices.lesk import Lesk
from polyseme.voices.priors import Priors
from polyseme.voices.provenance import Provenance


class Ensemble:
    """Computes features in two rounds. The second, of the graph and the glosses, starts from the first's posterior."""

    def __init__(self, priors: Priors, graph: GraphFeatures, weights: Mapping[str, Any]) -> None:
        self.priors = priors
        self.graph = graph
        self.weights = weights
        self._provenance = Provenance(priors.lexicon)
        self._lesk = Lesk(
            Glosses(priors.lexicon), 30, rarity=3.0, shared=True, see_document=graph.see_document
        )

    def __call__(self, batch: Batch) -> np.ndarray:
        return batch.softmax(
            weigh_known(self.features(batch), self.weights[language_group(batch.lang)]["all"])
        )

    def first_round(self, batch: Batch) -> Features:
        return self.priors.features(batch) | self._provenance(batch)

    def features(self, batch: Batch) -> Features:
        features = self.first_round(batch)
        posterior = batch.softmax(weigh_known(features, self.weights[language_group(batch.lang)]["prior"]))
        return features | self.second_round(batch, posterior)

    def second_round(self, batch: Batch, posterior: np.ndarray) -> Features:
        return self.graph.features(batch, posterior) | self._lesk.features(batch)

    def contributions(self, batch: Batch) -> Features:
        """What each voice adds to each candidate's log-odds, measured from the mean over the word's senses."""
        features, added = self.features(batch), Features()
        for name, weight in self.weights[language_group(batch.lang)]["all"].items():
            voice = name.partition(".")[0]
            added[voice] = added.get(voice, 0) + weigh(features, {name: weight})
        sizes = np.diff(batch.word_starts)
        return {voice: terms - (batch.total(terms) / sizes)[batch.word] for voice, terms in added.items()}
