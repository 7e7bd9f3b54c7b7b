"""Fits the `graph` method's fusion: for English on held-out SemCor, and for the rest on the dev sets too."""

from collections.abc import Callable, Sequence
from pathlib import Path

from polyseme.batch import Batch
from polyseme.fusion.learned import weigh
from polyseme.lexicon.store import Lexicon
from polyseme.voices.network import Network
from polyseme.voices.priors import Priors, Signals
from polyseme.weights import parameters
from training.examples import Examples, dev_sets, examples
from training.fitting import Heard, fit, ship
from training.semcor import SemCor, without_hints, word_by_word

NETWORK = {
    "damping": 0.85,
    "tolerance": 0.0003,
    "size": 64,
    "edges": {"POINTER": 1, "HYPERNYM": 1, "DOMAIN": 1, "DEFINITION": 1, "SEMCOR": 1, "ADDED": 1},
}
TRANSLATED = ("de", "es", "fr", "it", "nl", "pl", "pt", "ru", "sv")
Sets = dict[str, tuple[Examples, float]]
"""By name, with the weight of each example."""


def english_sets(semcor: SemCor) -> Sets:
    texts = semcor.held_out()
    return {
        "held out": (examples(texts, semcor.lexicon), 1.0),
        "held out, raw": (examples(without_hints(texts), semcor.lexicon), 0.5),
    }


def other_sets(semcor: SemCor, gold: Path) -> Sets:
    """The dev sets are small and nearly all nouns, so SemCor translated word by word fills in."""
    lexicon: Lexicon = semcor.lexicon
    sets = {name: (dev, 1.0) for name, dev in dev_sets(gold, lexicon)}
    translated = list(word_by_word(semcor.held_out(), lexicon, TRANSLATED))
    for lang in TRANSLATED:
        texts = [text for text in translated if text.passage.lang == lang]
        sets[f"{lang} word by word"] = examples(texts, lexicon), 0.1
    return sets


def fit_rounds(
    sets: Sets, first_round: Callable[[Batch], Signals], network: Network, unused: Sequence[str] = ()
) -> dict[str, dict[str, float]]:
    """The weights of both of `Ensemble`'s rounds, without the signals whose names start as in `unused`."""

    def weights(heard: list[Heard]) -> dict[str, float]:
        return fit(heard, [name for name in heard[0].signals if not name.startswith(tuple(unused))])

    heard = [Heard(data, first_round(data.batch), weight) for data, weight in sets.values()]
    prior = weights(heard)
    for (batch, _, _), signals, _ in heard:
        signals |= network.signals(batch, batch.softmax(weigh(signals, prior)))
    everything = weights(heard)
    for name, (data, signals, _) in zip(sets, heard, strict=True):
        recalls = (data.recall(weigh(signals, prior)), data.recall(weigh(signals, everything)))
        print(f"{name}: {recalls[0]:.2f} before the graph, {recalls[1]:.2f} with it", flush=True)
    return {"prior": prior, "all": everything}


def tune(semcor: SemCor, gold: Path) -> None:
    priors = Priors(semcor.lexicon, None, parameters("paths")["quality"])
    network = Network(semcor.lexicon, NETWORK)
    english = fit_rounds(english_sets(semcor), priors.signals, network)
    other = fit_rounds(other_sets(semcor, gold), priors.signals, network)
    ship("graph", {"network": NETWORK, "en": english, "other": other})
