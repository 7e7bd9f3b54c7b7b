"""Fits the default ranking of translations to the choices of Europarl's translators."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

import numpy as np

from polyseme import Frequencies, Passage, Tagger
from polyseme.data import europarl
from polyseme.engine.methods import priors
from polyseme.evaluation.cross_lingual import Task2, Task3
from polyseme.fusion.loglinear import weigh_known
from polyseme.lexicon.spelling import fold
from polyseme.lexicon.store import Lexicon
from polyseme.model.folder import Model
from polyseme.storage.columns import gather, rows_of, starts_of
from polyseme.text.batch import Batch, Features
from polyseme.translation.aligned import Aligned
from polyseme.translation.offers import unweighed
from polyseme.translation.pairs import Pairs
from polyseme.translation.vocabulary import Vocabulary
from polyseme.translation.weighed import TranslationFeatures, posteriors, weights_name
from training.bitext import Side, bitext, link_counts
from training.cache import Cache
from training.fitting import likeliest

ENGLISH_SENTENCES = 600
FOREIGN_SENTENCES = 100
RICH_SHARE, RICH_WEIGHT = 0.3, 5.0
"""Four days of debates list few words' rarer translations. Those words count more, as a real table lists most."""
LEAST_POSTERIOR = 0.01
"""Less likely senses are left out, to save memory."""

Answers = Callable[[int], list[tuple[set[str], float]]]
"""For a word of the batch, its right answers as folded lemmas, in sets that each have a weight."""


class Dataset(NamedTuple):
    """A row for each pair of a sense and a translation, for each answer."""

    features: Features
    right: np.ndarray
    sizes: np.ndarray
    weight: np.ndarray
    posterior: np.ndarray
    """The log of the sense's probability."""
    option: np.ndarray

    def accuracy(self, weights: Mapping[str, float]) -> float:
        """How often the first translation is right, in percent of the answers that are on offer."""
        word = rows_of(starts_of(self.sizes))
        _, first, choice = np.unique(word * np.int64(self.option.max() + 1) + self.option, True, True)
        order = np.lexsort(
            (-np.bincount(choice, np.exp(self.posterior + weigh_known(self.features, weights))), word[first])
        )
        best = order[np.searchsorted(word[first], np.arange(len(self.sizes)))]
        return 100 * float(np.average(self.right[first[best]], weights=self.weight))


class DatasetBuilder:
    def __init__(self, method: str, model: Model) -> None:
        self._pipeline = pipeline = Tagger(method=method, model=model).pipeline
        self.lexicon, self.context = pipeline.lexicon, pipeline.recipe.context
        prior = priors(self.lexicon, model)
        self._features = cache(
            lambda to: TranslationFeatures(prior, self.context, Vocabulary(self.lexicon, to))
        )
        self._offers = cache(lambda to: unweighed(prior, self._features(to).target))

    def tagged(self, passages: Sequence[Passage]) -> tuple[Batch, np.ndarray]:
        batch = self._pipeline.batch([self._pipeline.analyse(passage) for passage in passages])
        return batch, self._pipeline.recipe.score(batch)

    def dataset(
        self, batch: Batch, scores: np.ndarray, to: str, table: Frequencies | None, answers: Answers
    ) -> Dataset:
        lexicon, target = self.lexicon, self._features(to).target
        offers, by_offer = self._offers(to)
        aligned = Aligned(table, lexicon, target, batch.lang) if table else None
        pairs = Pairs(batch, offers, aligned, lexicon.lemma)
        texts, which = pairs.spell(pairs.option_pair)
        keys = [fold(texts[at], to) for at in which.tolist()]
        asked = [(at, *answer) for at, word in enumerate(pairs.words.tolist()) for answer in answers(word)]
        word = np.array([at for at, _, _ in asked])
        starts, places = gather(pairs.pair_starts, pairs.word_set[word])
        row, pair = rows_of(starts), pairs.order[places]
        offer, candidate = pairs.offer[pair], batch.word_starts[pairs.words[word[row]]] + pairs.sense[pair]
        posterior = np.where(
            offer >= 0, *(each[candidate] for each in posteriors(pairs, batch.shares(scores)))
        )
        likely = np.flatnonzero(posterior > LEAST_POSTERIOR)
        right = np.zeros(len(row), bool)
        named = zip(row[likely].tolist(), pairs.option[pair[likely]].tolist(), strict=True)
        right[likely] = [keys[option] in asked[at][1] for at, option in named]
        answerable = np.bincount(row, right, len(word)) > 0
        kept = likely[answerable[row[likely]]]
        row, pair = row[kept], pair[kept]
        option = pairs.option[pair]
        choice = (pairs.choices[0][:-1] - pairs.option_starts[pairs.word_set])[word[row]] + option
        levels = zip(self._features(to)(pairs, by_offer), (pair, option, choice), strict=True)
        features = {name: values[at] for level, at in levels for name, values in level.items()}
        weight = np.array([weight for _, _, weight in asked])[answerable]
        if table:
            rich = np.bincount(row, pairs.shares[1][option] < RICH_SHARE, len(word)) > 0
            weight *= np.where(rich[answerable], RICH_WEIGHT, 1)
        features = {name: values.astype(np.float32) for name, values in features.items() if values.any()}
        return Dataset(
            features,
            right[kept],
            np.bincount(row, minlength=len(word))[answerable],
            weight,
            np.log(posterior[kept]),
            option,
        )


def rendered(batch: Batch, pairs: Sequence[tuple[Side, Side] | None], unused: set[str]) -> Answers:
    """A word's answer is the word linked to it or, if there is none, any of the translation's that has no link."""
    uses = Counter(batch.candidate_set_id.tolist())

    def answers(word: int) -> list[tuple[set[str], float]]:
        pair, start = pairs[batch.document[word]], batch.slots[word].mention.start
        unit = pair and next((unit for unit in pair[0].units if unit.start == start), None)
        if not pair or not unit or unused.intersection(unit.keys):
            return []
        theirs = [pair[1].units[unit.link]] if unit.link >= 0 else [u for u in pair[1].units if u.link < 0]
        # Otherwise the chamber's pet words would be most of the dataset.
        return [
            ({key for each in theirs for key in each.keys}, uses[int(batch.candidate_set_id[word])] ** -0.5)
        ]

    return answers


def tables_of(pairs: Sequence[tuple[Side, Side]]) -> tuple[Frequencies, Frequencies]:
    """Real counts, and each word's top five as ranks from 5 to 1, since users have either."""
    counts = Frequencies((*pair, count) for pair, count in link_counts(pairs).items())
    ranks: defaultdict[str, Iterator[int]] = defaultdict(lambda: iter(range(5, 0, -1)))
    return counts, Frequencies((word, translation, next(ranks[word], 0)) for word, translation, _ in counts)


def europarl_datasets(
    builder: DatasetBuilder, kept: Cache, unused: set[str]
) -> Iterator[tuple[str, bool, Dataset]]:
    """Each with its target language and whether it has a table. A table never counts the dataset's own sentences."""
    texts = {lang: bitext(builder.lexicon, lang, kept) for lang in europarl.LANGUAGES if lang != "en"}
    shared = Counter(ours.text for pairs in texts.values() for ours, _ in pairs)
    english = spread([text for text, count in shared.items() if count >= len(texts) / 2], ENGLISH_SENTENCES)
    tagged_english = builder.tagged([Passage(text, lang="en") for text in english])
    for number, (lang, pairs) in enumerate(texts.items()):
        backwards = [(theirs, ours) for ours, theirs in pairs]
        foreign = spread([ours.text for ours, _ in backwards], FOREIGN_SENTENCES)
        tagged_foreign = builder.tagged([Passage(text, lang=lang) for text in foreign])
        for to, sides, chosen, tagged in (
            (lang, pairs, english, tagged_english),
            ("en", backwards, foreign, tagged_foreign),
        ):
            rest = {pair[0].text: pair for pair in sides}
            answers = rendered(tagged[0], [rest.pop(text, None) for text in chosen], unused)
            yield to, False, builder.dataset(*tagged, to, None, answers)
            yield to, True, builder.dataset(*tagged, to, tables_of(list(rest.values()))[number % 2], answers)


def spread(texts: list[str], count: int) -> list[str]:
    return texts[:: len(texts) // count][:count]


def fitted(datasets: Sequence[Dataset]) -> dict[str, float]:
    names = sorted({name for dataset in datasets for name in dataset.features})
    table = np.concatenate(
        [
            np.column_stack([features.get(name, 0 * right) for name in names])
            for features, right, *_ in datasets
        ]
    )
    right, sizes, weight, posterior = (
        np.concatenate(part) for part in list(zip(*datasets, strict=True))[1:5]
    )
    starts = starts_of(sizes)
    # Whitened columns take a tenth of the steps. The added variance shrinks the weights of rare features.
    table -= np.repeat(np.add.reduceat(table, starts[:-1]) / sizes[:, None], sizes, axis=0)
    whiten = np.linalg.inv(np.linalg.cholesky(table.T @ table / len(table) + 0.01 * np.eye(len(names)))).T
    theta = whiten @ likeliest(table @ whiten, right, starts, weight, 5.0, posterior)
    return dict(zip(names, theta.round(3).tolist(), strict=True))


def with_unseen_sources(weights: dict[str, float], lexicon: Lexicon) -> dict[str, float]:
    """The wordnets of languages that Europarl lacks, and users' lexicons, count as a middling one of the rest."""
    middling = median_low(weight for name, weight in weights.items() if name.startswith("wordnet."))
    names = [*(source.name for source in lexicon.sources if source.name != "wikt"), "added"]
    return weights | {f"wordnet.{name}": weights.get(f"wordnet.{name}", middling) for name in names}


def held_back_words(gold: Path) -> set[str]:
    """Europarl's uses of these are left out, so that the test sets' words are never seen."""
    passages = [*Task2(gold).passages(), *Task3(gold).passages()]
    return {str(target.lemma) for passage in passages for target in passage.targets or ()}


def weights_of(method: str, model: Model, gold: Path, kept: Cache) -> dict[str, dict[str, float]]:
    builder, cases = DatasetBuilder(method, model), defaultdict(list)
    for to, has_table, dataset in europarl_datasets(builder, kept, held_back_words(gold)):
        cases[weights_name(to, builder.context is not None, has_table)].append(dataset)
    weights = {
        name: with_unseen_sources(fitted(datasets), builder.lexicon) for name, datasets in cases.items()
    }
    for name, datasets in cases.items():
        print(
            f"{name}: {np.mean([dataset.accuracy(weights[name]) for dataset in datasets]):.1f} right at first"
        )
    return weights


def tune(model: Model, gold: Path, kept: Cache) -> dict[str, dict[str, float]]:
    return weights_of("graph", model, gold, kept) | weights_of("joint", model, gold, kept)
