"""`polyseme compare`: whether two outputs, or groups of runs, differ by more than chance."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from polyseme.apps.commands.gold import Gold, Samples, default_synset_id, print_rows, read_gold
from polyseme.apps.options import AsJson, Encoding, IdMap, Seed, option
from polyseme.display.rows import printable
from polyseme.errors import InputError, OptionError
from polyseme.evaluation.answers import read_answers
from polyseme.evaluation.scoring import score


def compare(
    outputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="A B...", help="Two outputs (keys or JSON Lines), or folders with one for each run."
        ),
    ],
    gold: Annotated[Path, option("FILE", "The gold key.")],
    plot: Annotated[Path | None, option("FILE", "Draw the folders' box plot, as .png, .svg or .pdf.")] = None,
    baseline: Annotated[Path | None, option("FILE", "An output whose F1 is the plot's dashed line.")] = None,
    id_map: IdMap = None,
    encoding: Encoding = None,
    samples: Samples = 10_000,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Test whether the F1 of two outputs, or of groups of runs, differs by more than chance."""
    folders = [path.is_dir() for path in outputs]
    if len(outputs) < 2 or not (all(folders) or (len(outputs) == 2 and not any(folders))):
        raise OptionError("Give two outputs, or two or more folders that each hold a group of runs.")
    if (plot or baseline) and not any(folders):
        raise OptionError("--plot and --baseline are for groups of runs. Give folders of outputs.")
    reference = Gold(gold, read_gold(gold, encoding), default_synset_id(id_map))
    if any(folders):
        _groups(outputs, reference, encoding, plot, baseline, as_json)
    else:
        _pair(outputs[0], outputs[1], reference, encoding, samples, seed, as_json)


def _groups(
    folders: list[Path],
    reference: Gold,
    encoding: str | None,
    plot: Path | None,
    baseline: Path | None,
    as_json: bool,
) -> None:
    from polyseme.evaluation.plots import box_plots
    from polyseme.evaluation.variance import analyse

    def f1(path: Path) -> float:
        return score(reference.key, reference.align(read_answers(path, encoding).key, path)).f1

    if len(set(folders)) < len(folders):
        raise InputError("A folder is named twice. Give each group once.")
    groups = {
        str(folder): [f1(run) for run in sorted(folder.iterdir()) if run.is_file() and run.name[0] != "."]
        for folder in folders
    }
    lines = {baseline.stem: f1(baseline)} if baseline else {}
    report: dict[str, Any] = analyse(groups) | {"baselines": lines}
    if plot:
        box_plots({"": groups}, lines, plot)
    if as_json:
        print(json.dumps(report))
        return
    described = [
        (
            printable(name),
            str(g["runs"]),
            f"{g['mean']:.2f}",
            f"{g['deviation']:.2f}",
            _figure(g["normality"]),
        )
        for name, g in report["groups"].items()
    ]
    print_rows([("", "runs", "mean F1", "deviation", "normality r"), *described])
    for label, name in (("ANOVA", "anova"), ("Levene's test", "levene")):
        print(f"{label}: F {_figure(report[name]['statistic'])}, p {_figure(report[name]['p_value'])}")
    pairs = [
        (
            printable(f"{pair['second']} - {pair['first']}"),
            f"{pair['difference']:+.2f}",
            "{:+.2f} to {:+.2f}".format(*pair["interval"]),
            _figure(pair["p_value"]),
        )
        for pair in report["tukey"]
    ]
    print_rows([("Tukey's HSD", "difference", "95% interval", "p"), *pairs])
    for name, value in lines.items():
        print(printable(f"{name}: {value:.2f}"))


def _figure(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.4g}"


def _pair(
    first: Path, second: Path, reference: Gold, encoding: str | None, samples: int, seed: int, as_json: bool
) -> None:
    from polyseme.evaluation.report import comparison

    one, other = read_answers(first, encoding), read_answers(second, encoding)
    aligned = reference.align(one.key, first), reference.align(other.key, second)
    report = comparison(reference.key, *aligned, samples, seed)
    report["first_signature"] = " ".join(one.signatures) or None
    report["second_signature"] = " ".join(other.signatures) or None
    if as_json:
        print(json.dumps(report))
        return
    header = ("", "instances", "A F1", "B F1", "B - A", "95% interval", "A better", "B better", "p")
    print_rows([header, *(_row(name, part) for name, part in {"all": report, **report["by_pos"]}.items())])
    for label, path, answers in (("A", first, one), ("B", second, other)):
        print(printable(" ".join([f"{label}: {path}", *answers.signatures])))
    print(f"scorer: {report['scorer']}")


def _row(name: str, part: dict[str, Any]) -> tuple[str, ...]:
    low, high = part["interval"]
    return (
        name,
        str(part["instances"]),
        f"{part['first_f1']:.1f}",
        f"{part['second_f1']:.1f}",
        f"{part['difference']:+.1f}",
        f"{low:+.1f} to {high:+.1f}",
        str(part["first_better"]),
        str(part["second_better"]),
        f"{part['p_value']:.4f}" if part["p_value"] >= 0.00005 else f"{part['p_value']:.0e}",
    )
