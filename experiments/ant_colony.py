"""The experiment of Tchechmedjiev, Goulian and Schwab (6) on SemEval-2007 task 7. Run it again to resume."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from experiments.ant_runs import Job, Runs, alternating, f1, read_test_set, windows
from polyseme.engine.methods import priors
from polyseme.engine.strategies import LATE, ballot_weights, voters
from polyseme.evaluation.plots import box_plots
from polyseme.evaluation.variance import Groups, analyse
from polyseme.fusion.votes import Ballots, vote
from polyseme.lexicon.default import open_lexicon
from polyseme.lexicon.glosses import Glosses
from polyseme.model.folder import SHIPPED, Model
from polyseme.options import Settings, usable_cores
from polyseme.storage.progress import progress
from polyseme.voices.ants.voice import Caste
from polyseme.voices.lesk import Lesk
from training.examples import Examples

LANGUAGES = ("de", "en", "es", "fr")
VOTERS = 12
TITLES = {
    "early": "early fusion", "majority": "majority vote", "weighted": "weighted vote",
    "capped": "early fusion with a cap", "mixed": "one mixed colony", "pos": "vote weighted by POS",
}  # fmt: skip
CONTROL_RUNS = 3
CONTROLS: dict[str, dict[str, float]] = {
    "a shared word counts 1": {"rarity": 0.0},
    "no discount for length": {"brevity": 0.0},
    "no echo": {"echo": 0.0},
    "no scent": {"scent": 0.0},
    "no gift": {"gift": 0.0},
    "no odour left": {"odour_deposit": 0.0},
    "no pheromone or lasting bridges": {"deposit": 0.0},
}
Cells = dict[tuple[str, tuple[str, ...]], list[tuple[Job, slice]]]
"""By fusion and combination of languages: the jobs whose runs it scores, and which of their runs."""


def plan(voting: int, single: int, cap: int) -> Cells:
    """Each group size gets that many runs, shared equally among its combinations and their languages.

    Every vote draws on the same monolingual runs, and at each group size a run serves one combination.
    """
    cells: Cells = {}
    for fusion, size in product(TITLES, range(1, len(LANGUAGES) + 1)):
        chosen, used = list(combinations(LANGUAGES, size)), Counter[tuple[Caste, ...]]()
        for languages in chosen:
            colonies = [tuple(castes) for castes in voters(fusion, languages, cap)]
            each = (voting if fusion in LATE else single) // len(chosen) // len(colonies)
            for castes in colonies:
                job = Job(castes, range(voting // len(LANGUAGES) if fusion in LATE else each))
                cells.setdefault((fusion, languages), []).append(
                    (job, slice(used[castes], used[castes] + each))
                )
                used[castes] += each
    return cells


def controls(cells: Cells) -> dict[str, Job]:
    """English alone: all its runs, one vote's worth without context, and a few with each rule taken away."""
    ((english, _),) = cells["majority", ("en",)]
    return {
        "ants": english,
        "shuffled context": english._replace(runs=range(VOTERS), shuffled=True),
        **{
            name: english._replace(runs=range(CONTROL_RUNS), changes=tuple(changes.items()))
            for name, changes in CONTROLS.items()
        },
    }


def tallies(data: Examples, ballots: Ballots, weights: np.ndarray, voters: int) -> list[float]:
    """The F1 of each sliding vote. A vote of one is a single run."""
    return [
        f1(data, vote(data.batch, Ballots(*(part[rows] for part in ballots)), weights[rows]), seed)
        for seed, rows in enumerate(windows(len(weights), voters))
    ]


def cell_scores(
    runs: Runs, fusion: str, jobs: Sequence[tuple[Job, slice]], pos: np.ndarray, by_pos: Any
) -> list[float]:
    cast = [Ballots(*(part[rows] for part in runs[job])) for job, rows in jobs]
    weights = [
        ballot_weights(fusion, ballots, pos, job.castes[0].languages[0], by_pos)
        for (job, _), ballots in zip(jobs, cast, strict=True)
    ]
    ballots = Ballots(*map(alternating, zip(*cast, strict=True)))
    return tallies(runs.data[False], ballots, alternating(weights), VOTERS if fusion in LATE else 1)


def control_scores(runs: Runs, job: Job) -> list[float]:
    """The mean F1 of single runs, and of votes if there are enough runs."""
    data, ballots = runs.data[job.shuffled], runs[job]
    sizes = (size for size in (1, VOTERS) if size <= len(job.runs))
    return [float(np.mean(tallies(data, ballots, np.ones(ballots.choice.shape), size))) for size in sizes]


def baselines(data: Examples, glosses: Glosses) -> dict[str, float]:
    batch = data.batch
    voices = {
        "first sense": priors(glosses.lexicon, Settings("frequent", (), None, None)).frequent(batch),
        "Lesk, no ants": Lesk(glosses)(batch),
        "longest gloss": glosses.extended("en", batch.synset).sum(axis=1),
        "random": np.ones(len(batch.synset)),
    }
    return {name: np.mean([f1(data, s, seed) for seed in range(VOTERS)]) for name, s in voices.items()}


def by_size(scores: Mapping[tuple[str, tuple[str, ...]], list[float]], fusion: str) -> Groups:
    groups: dict[str, list[float]] = {}
    for (name, languages), values in scores.items():
        if name == fusion:
            groups.setdefault(str(len(languages)), []).extend(values)
    return groups


def table(header: Sequence[str], rows: Mapping[str, Sequence[str | float]]) -> Iterator[str]:
    yield f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|"
    for name, cells in rows.items():
        yield f"| {name} | {' | '.join(c if isinstance(c, str) else f'{c:.2f}' for c in cells)} |"


def tables(results: Mapping[str, Any]) -> Iterator[str]:
    yield from table(["English", "one run", f"vote of {VOTERS}"], results["english"])
    yield from table(["baseline", "F1"], {name: [value] for name, value in results["baselines"].items()})
    means, tests = {}, {}
    for fusion, report in results["fusions"].items():
        groups = report["groups"].values()
        means[TITLES[fusion]] = [f"{group['mean']:.2f} ± {group['deviation']:.2f}" for group in groups]
        alike = [f"{p['first']} and {p['second']}" for p in report["tukey"] if p["p_value"] >= 0.05]
        tests[TITLES[fusion]] = [
            *(f"{report[test]['p_value']:.1g}" for test in ("anova", "levene")),
            ", ".join(alike) or "none",
            f"{min(group['normality'] or 0 for group in groups):.3f}",
        ]
    yield from table(["F1", "1 language", "2", "3", "4"], means)
    yield from table(["", "ANOVA p", "Levene p", "sizes that Tukey can't part", "lowest normality r"], tests)
    yield from table(["mean F1", *TITLES], results["combinations"])


def main(
    gold: Annotated[Path, typer.Argument(help="The folder that holds english/semeval2007-task7.*.")],
    work: Annotated[Path, typer.Option(help="For the runs, results.json and the plot.")] = Path("work/ants"),
    runs: Annotated[int, typer.Option(min=72, help="For each group size of the votes.")] = 120,
    single_runs: Annotated[int, typer.Option(min=12, help="For each group size of the other fusions.")] = 120,
    threads: Annotated[int | None, typer.Option(min=1)] = None,
) -> None:
    """Print the tables as Markdown."""
    if runs % VOTERS or single_runs % VOTERS:
        raise typer.BadParameter("Give a multiple of 12 runs, so that all languages get as many.")
    lexicon, tuned = open_lexicon(), Model.load(SHIPPED / "joint").parameters("ants")
    stem = gold / "english" / "semeval2007-task7"
    data = read_test_set(Path(f"{stem}.data.xml"), Path(f"{stem}.gold.key.txt"), lexicon)
    glosses = Glosses(lexicon)
    for lang in LANGUAGES:
        glosses[lang]  # Compiled now, since that has a progress bar of its own.
    kept = Runs(data, glosses, tuned["colony"], work / "runs", threads or usable_cores())
    cells = plan(runs, single_runs, tuned["cap"])
    english = controls(cells)
    jobs = dict.fromkeys([*english.values(), *(job for listed in cells.values() for job, _ in listed)])
    with progress("Running the colonies", sum(len(job.runs) for job in jobs)) as advance:
        for job in jobs:
            advance(len(kept[job].choice))

    pos = lexicon.synset_pos[data.batch.synset]
    scores = {
        cell: cell_scores(kept, cell[0], listed, pos, tuned["by_pos"]) for cell, listed in cells.items()
    }
    results = {
        "english": {name: control_scores(kept, job) for name, job in english.items()},
        "baselines": baselines(data, glosses),
        "fusions": {fusion: analyse(by_size(scores, fusion)) for fusion in TITLES},
        "combinations": {
            ",".join(languages): [np.mean(scores[fusion, languages]) for fusion in TITLES]
            for _, languages in cells
        },
    }
    (work / "results.json").write_text(json.dumps(results, indent=1) + "\n")
    lines = {name: value for name, value in results["baselines"].items() if name != "random"}
    panels = {title: by_size(scores, fusion) for fusion, title in TITLES.items()}
    box_plots(panels, lines, work / "ant-colony.png", "languages")
    print(*tables(results), sep="\n")


if __name__ == "__main__":
    typer.run(main)
