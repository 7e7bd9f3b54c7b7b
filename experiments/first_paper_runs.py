"""Each method's answers on the first paper's three test sets, kept on disk so that the experiment resumes."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from benchmarks.gold import english
from polyseme import Passage, Tagger
from polyseme.evaluation.answers import by_pos
from polyseme.evaluation.cross_lingual import LANGUAGES, Task2, Task3
from polyseme.evaluation.scoring import Key
from polyseme.storage.files import replacing
from polyseme.storage.progress import progress
from polyseme.translation.requests import Translators

JOINS = {"one language": "none", "the paper's six": "ca,de,es,fr,it", "all languages": "all"}
PAPER_METHODS = {"degree": "Degree", "plength": "PLength"}
THRESHOLDS = [step / 10 for step in range(11)]
Answers = dict[str, list[str]]
"""By instance, best first."""


class Runs:
    def __init__(self, gold: Path, work: Path) -> None:
        self.task17 = english(gold, "semeval2010-task17")
        self.task2, self.task3 = Task2(gold), Task3(gold)
        self._work = work

    @cached_property
    def nouns(self) -> Key:
        return by_pos(self.task17.gold(Tagger("en", "frequent")))["NOUN"]

    def forget(self, methods: Iterable[str]) -> None:
        for method in methods:
            for path in self._work.glob(f"{method}.*.json"):
                path.unlink()

    def senses(self, method: str, join: str = "all", **options: Any) -> Answers:
        """On task 17. Back-off pools over the whole set, as in the paper."""

        def run() -> Answers:
            tagger = Tagger(method=method, join=join, pool="input", top=0, wordnet_only=True, **options)
            return self.task17.answers(list(tagger.tag_many(self.task17.passages)))

        return self._kept(method, ["task17", join, *options.values()], run)

    def translations(self, method: str, join: str = "all", ranking: str | None = None) -> dict[str, Answers]:
        """For `task2`, and for each language of task 3 with the organisers' ranks and, as `LANG alone`, without."""

        def run() -> dict[str, Answers]:
            tagger = Tagger("en", method, join=join, pool="input", wordnet_only=True)
            ranked = {lang: (lang, self.task3.ranks(lang)) for lang in LANGUAGES}
            alone = {f"{lang} alone": (lang, None) for lang in LANGUAGES}
            nouns = [passage for passage in self.task2.passages() if passage.targets[0].pos == "NOUN"]
            return _translated(tagger, nouns, {"task2": ("es", None)}, ranking) | _translated(
                tagger, self.task3.passages(), ranked | alone, ranking
            )

        return self._kept(method, ["translations", join, ranking or "default"], run)

    def limits(self) -> dict[str, Answers]:
        """Answers to task 17 that show how far back-off could go. Those that read the gold key say so."""
        return self._kept("plength", ["limits"], self._limits)

    def _limits(self) -> dict[str, Answers]:
        documents = Tagger(method="plength", backoff="none").tag_many(self.task17.passages)
        words = [word for document in documents for word in document.words if word.id in self.nouns]
        summed, right = defaultdict(Counter), defaultdict(Counter)
        for word in words:
            summed[word.lemma].update({each.sense.id: each.score for each in word.candidates})
            right[word.lemma].update(
                each.sense.id for each in word.candidates if each.sense.id in self.nouns[word.id]
            )
        first, paths = self.senses("frequent"), self.senses("plength", backoff="type")

        def commonest(counts: dict[str, Counter[str]]) -> Answers:
            return {word.id: [sense for sense, _ in counts[word.lemma].most_common(1)] for word in words}

        def any_right(offered: Callable[[Any], list[str]]) -> Answers:
            return {
                w.id: sorted(offered(w), key=lambda sense: sense not in self.nouns[w.id])[:1] for w in words
            }

        return {
            "PLength's scores summed over each noun's uses": commonest(summed),
            "oracle: the better of PLength and the first sense": any_right(
                lambda word: first.get(word.id, []) + paths.get(word.id, [])
            ),
            "oracle: each noun's commonest sense in this set": commonest(right),
            "oracle: any candidate (the ceiling)": any_right(
                lambda word: [c.sense.id for c in word.candidates]
            ),
        }

    def by_threshold(self) -> dict[str, Answers]:
        def run() -> dict[str, Answers]:
            taggers = (
                Tagger(
                    method="plength",
                    backoff="threshold",
                    pool="input",
                    top=0,
                    params={"threshold": threshold},
                )
                for threshold in THRESHOLDS
            )
            answers = (self.task17.answers(list(tagger.tag_many(self.task17.passages))) for tagger in taggers)
            return dict(zip(map(str, THRESHOLDS), answers, strict=True))

        return self._kept("plength", ["thresholds"], run)

    def _kept(self, method: str, details: list[str], run: Callable[[], Any]) -> Any:
        path = self._work / f"{'.'.join([method, *details])}.json"
        if not path.exists():
            self._work.mkdir(parents=True, exist_ok=True)
            with progress(f"Running {path.stem}"), replacing(path) as scratch:
                scratch.write_text(json.dumps(run()))
        return json.loads(path.read_text())


def _translated(
    tagger: Tagger, passages: list[Passage], into: dict[str, tuple[str, Path | None]], ranking: str | None
) -> dict[str, Answers]:
    """As `translate_many` would for each language, but the text is tagged once."""
    pipeline = tagger.pipeline
    batch = pipeline.batch([pipeline.analyse(passage) for passage in passages])
    decision, translators = pipeline.decide(batch), Translators(pipeline)
    targets = {passages[batch.document[word]].id: word for word in batch.is_target.nonzero()[0]}
    answers = {}
    for name, (to, table) in into.items():
        translations = translators.request(to, table, ranking, 10)(batch, decision)
        answers[name] = {id: list(translations[word][0]) for id, word in targets.items()}
    return answers
