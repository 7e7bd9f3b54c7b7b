"""`polyseme compare`: whether two outputs differ by more than chance."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from polyseme.apps.commands.gold import Gold, Samples, default_synset_id, print_rows, read_gold
from polyseme.apps.commands.options import AsJson, Encoding, IdMap, Seed, option
from polyseme.evaluation.answers import read_answers
from polyseme.formats.table import printable


def compare(
    first: Annotated[Path, typer.Argument(metavar="A", help="An output: a key or JSON Lines.")],
    second: Annotated[Path, typer.Argument(metavar="B", help="Another, for the same test set.")],
    gold: Annotated[Path, option("FILE", "The gold key.")],
    id_map: IdMap = None,
    encoding: Encoding = None,
    samples: Samples = 10_000,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Test whether two outputs' F1 differs by more than chance."""
    from polyseme.evaluation.report import comparison

    key = read_gold(gold, encoding)
    one, other = read_answers(first, encoding), read_answers(second, encoding)
    reference = Gold(gold, key, default_synset_id(id_map))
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
