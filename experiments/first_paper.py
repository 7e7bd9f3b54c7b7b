"""Tables 1 to 4 of Navigli and Ponzetto (2012), in Markdown. Run it again to resume.

python -m experiments.first_paper GOLD [--work FOLDER] [--methods graph joint] [--redo joint ...]
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy.stats import permutation_test

from experiments.first_paper_runs import JOINS, PAPER_METHODS, Answers, Runs
from polyseme import Frequencies
from polyseme.evaluation.cross_lingual import LANGUAGES
from polyseme.evaluation.scoring import Key, score
from polyseme.evaluation.significance import SAMPLES, bootstrap_interval, paired_test
from polyseme.evaluation.substitution import DISAMBIGUATION, SUBSTITUTION, Gold, Task, credits, recall

OURS = ("graph", "joint", "joint-large")
FIRST, RANDOM, TOP_RANKED = "first sense", "random", "top-ranked translation"
PUBLISHED: dict[int, dict[str, str]] = {
    1: {
        "Degree, one language": "47.7", "PLength, one language": "49.1",
        "Degree, the paper's six": "51.1", "PLength, the paper's six": "52.2", FIRST: "51.5", RANDOM: "25.3",
    },
    2: {
        "Degree, one language": "51.6", "PLength, one language": "54.6",
        "Degree, the paper's six": "60.5", "PLength, the paper's six": "61.4", "CFILT": "60.4", "IIITH": "55.8",
    },
    3: {
        "Degree, one language": "30.52", "PLength, one language": "30.64",
        "Degree, the paper's six": "32.21", "PLength, the paper's six": "32.47",
        "an online dictionary's first translation": "23.80", "UBA-T": "32.17",
    },
    4: {
        "Degree, one language": "22.94, 17.15, 18.03, 22.48", "PLength, one language": "23.42, 17.72, 18.19, 22.76",
        "Degree, the paper's six": "24.02, 18.07, 18.93, 23.51",
        "PLength, the paper's six": "24.61, 18.26, 19.05, 23.65",
        TOP_RANKED: "21.25, 13.16, 15.18, 19.74",
        "UvT-v": "-, -, -, 23.39", "Parasense": "24.54, 16.88, 18.03, 22.80",
    },
}  # fmt: skip
"""As the paper prints them: F1 in Tables 1 and 2, and best in 3 and 4."""
Row = Sequence[str]


def systems(ours: Iterable[str]) -> Iterator[tuple[str, str, str, str | None]]:
    """Each row's title, method and joined languages, and the row that it is tested against."""
    for title, join in JOINS.items():
        for method, name in PAPER_METHODS.items():
            yield f"{name}, {title}", method, join, None if join == "none" else f"{name}, one language"
    for method in ours:
        yield f"`{method}`", method, "all", "PLength, all languages"


def markdown(title: str, header: Row, rows: Iterable[Row], published: dict[str, str] | None = None) -> str:
    """With a last column of the published figures, and a row for each system that can only be quoted."""
    cells = {name: figures for name, *figures in rows}
    if published:
        blank, header = [""] * (len(header) - 1), [*header, "paper"]
        cells = {name: [*cells.get(name, blank), published.get(name, "")] for name in cells | published}
    lines = [header, ["---"] * len(header), *([name, *figures] for name, figures in cells.items())]
    return f"### {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def sense_row(name: str, gold: Key, answers: Answers, rival: Answers | None) -> Row:
    result = score(gold, answers)
    # With every instance answered, F1 is the recall, on which the paper puts its interval.
    low, high = bootstrap_interval(gold, {instance: answers.get(instance) or ["none"] for instance in gold})
    figures = (f"{figure:.1f}" for figure in (result.precision, result.recall, result.f1))
    return (
        name,
        *figures,
        f"{low:.1f} to {high:.1f}",
        p_value(paired_test(gold, rival, answers).p_value) if rival else "",
    )


def sense_table(runs: Runs, number: int, ours: Sequence[str]) -> str:
    backoff = "type" if number == 1 else "threshold"
    answers, rows = {}, []
    for name, method, join, rival in systems(ours):
        answers[name] = runs.senses(method, join, **({"backoff": backoff} if method in PAPER_METHODS else {}))
        rows.append(sense_row(name, runs.nouns, answers[name], answers.get(rival)))
    if number == 1:
        rows += [
            sense_row(n, runs.nouns, runs.senses(m), None)
            for n, m in ((FIRST, "frequent"), (RANDOM, "random"))
        ]
    header = ("", "P", "R", "F1", "R, 95% interval", "p")
    return markdown(
        f"Table {number}: task 17's nouns, `--backoff {backoff}`", header, rows, PUBLISHED[number]
    )


def limits_table(runs: Runs) -> str:
    best = max(runs.by_threshold().values(), key=lambda answers: score(runs.nouns, answers).f1)
    answers = {"oracle: the best threshold for this set": best} | runs.limits()
    scores = sorted((score(runs.nouns, each).f1, name) for name, each in answers.items())
    rows = [(name, f"{f1:.1f}") for f1, name in scores]
    return markdown("How far back-off could take PLength with all languages", ("", "F1"), rows)


def firsts(answers: Answers) -> Answers:
    return {instance: guesses[:1] for instance, guesses in answers.items()}


def sign_flip(ones: Sequence[float], others: Sequence[float] | None) -> str:
    """The p-value of a paired randomisation test of the mean credit."""
    if others is None:
        return ""
    test = permutation_test(
        [np.subtract(ones, others)],
        np.mean,
        permutation_type="samples",
        n_resamples=SAMPLES,
        batch=500,
        rng=0,
    )
    return p_value(test.pvalue)


def translation_rows(
    runs: Runs, ours: Sequence[str], golds: dict[str, Gold], task: Task, out_of: int
) -> Iterator[Row]:
    earned = {}
    rows = [(name, runs.translations(method, join), rival) for name, method, join, rival in systems(ours)]
    rows.append(
        (
            "PLength, all languages, `--ranking weighed`",
            runs.translations("plength", "all", "weighed"),
            rows[5][0],
        )
    )
    rows.append(("first sense, `--ranking weighed`", runs.translations("frequent"), None))
    for name, answers, rival in rows:
        earned[name] = [
            c for key, gold in golds.items() for c in credits(gold, firsts(answers[key]), task).values()
        ]
        yield name, *figures(golds, answers, task, out_of), sign_flip(earned[name], earned.get(rival))


def figures(golds: dict[str, Gold], answers: dict[str, Answers], task: Task, out_of: int) -> list[str]:
    """Best for each set, their mean if there are several, and the mean of the longer lists' scores."""
    best = [recall(gold, firsts(answers[key]), task) for key, gold in golds.items()]
    longer = fmean(recall(gold, answers[key], task, out_of) for key, gold in golds.items())
    return [f"{figure:.2f}" for figure in (*best, *[fmean(best)] * (len(best) > 1), longer)]


def ceiling(golds: dict[str, Gold], task: Task, out_of: int) -> Row:
    answers = {
        key: {id: sorted(item.credits, key=item.credits.get, reverse=True) for id, item in gold.items()}
        for key, gold in golds.items()
    }
    return "oracle: the top gold answer", *figures(golds, answers, task, out_of)[:-1], "", ""


def substitution_table(runs: Runs, ours: Sequence[str]) -> str:
    golds = {"task2": {id: item for id, item in runs.task2.gold().items() if item.word.endswith(".n")}}
    rows = [*translation_rows(runs, ours, golds, SUBSTITUTION, 10), ceiling(golds, SUBSTITUTION, 10)]
    return markdown(
        "Table 3: task 2's nouns, into Spanish", ("", "best", "out of ten", "p"), rows, PUBLISHED[3]
    )


def disambiguation_table(runs: Runs, ours: Sequence[str]) -> str:
    golds = {lang: runs.task3.gold(lang) for lang in LANGUAGES}
    rows = list(translation_rows(runs, ours, golds, DISAMBIGUATION, 5))
    for method in ours:
        alone = {lang: runs.translations(method)[f"{lang} alone"] for lang in LANGUAGES}
        rows.append((f"`{method}` without the ranks", *figures(golds, alone, DISAMBIGUATION, 5), ""))
    ranked = {}
    for lang, gold in golds.items():
        listed = defaultdict(list)
        for word, translation, _ in Frequencies.read(runs.task3.ranks(lang)):
            listed[f"{word}.n"].append(translation)
        ranked[lang] = {id: listed[item.word] for id, item in gold.items()}
    rows += [(TOP_RANKED, *figures(golds, ranked, DISAMBIGUATION, 5), ""), ceiling(golds, DISAMBIGUATION, 5)]
    header = ("", *LANGUAGES, "mean", "out of five", "p")
    return markdown("Table 4: task 3, with the organisers' ranks as frequencies", header, rows, PUBLISHED[4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--work", type=Path, default=Path("work/first-paper"), help="where answers are kept")
    parser.add_argument("--methods", nargs="*", default=OURS, choices=OURS, help="ours, beside the paper's")
    everything = ("random", "frequent", *PAPER_METHODS, *OURS)
    parser.add_argument(
        "--redo", nargs="+", default=(), choices=everything, help="forget these methods' answers"
    )
    arguments = parser.parse_args()
    runs, ours = Runs(arguments.gold, arguments.work), arguments.methods
    runs.forget(arguments.redo)
    print(sense_table(runs, 1, []), sense_table(runs, 2, ours), limits_table(runs), sep="\n", flush=True)
    print(substitution_table(runs, ours), disambiguation_table(runs, ours), sep="\n")


if __name__ == "__main__":
    main()
