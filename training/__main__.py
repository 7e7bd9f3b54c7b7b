"""Remakes everything in `src/polyseme/weights`. It is seeded, and a second run goes on where the first stopped."""

import argparse
from collections.abc import Callable
from functools import cache
from pathlib import Path

from training import ants, graph, joint, mining, paths, translation
from training.models import Models
from training.semcor import SemCor


def steps(gold: Path, work: Path) -> dict[str, Callable[[], None]]:
    semcor = SemCor(work)
    models = cache(lambda: Models(semcor, gold, work))

    return {
        "sources": lambda: paths.tune(semcor, mined=False),
        "large": lambda: models().ship_large(),
        "small": lambda: models().ship_small(),
        "large-definitions": lambda: joint.add_definition_reader("joint-large", semcor),
        "small-definitions": lambda: joint.add_definition_reader("joint", semcor),
        "first-fusion": lambda: joint.Fitting("joint", semcor, gold, graph.UNMINED).ship(),
        "mining": lambda: mining.mine(semcor, work),
        "paths": lambda: paths.tune(semcor, mined=True),
        "graph": lambda: graph.tune(semcor, gold),
        "fusion": lambda: joint.Fitting("joint", semcor, gold, graph.NETWORK).ship(),
        "large-fusion": lambda: joint.Fitting("joint-large", semcor, gold, graph.NETWORK).ship(),
        "ants": lambda: ants.tune(semcor, work),
        "translation": lambda: translation.tune(gold, work),
    }


def main() -> None:
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    parser.add_argument(
        "gold", type=Path, help="the folder of public sets, of which only the dev sets are read"
    )
    parser.add_argument("--work", type=Path, default=Path("work"), help="for what the steps keep; about 6 GB")
    parser.add_argument(
        "--only", nargs="+", choices=list(steps(Path(), Path())), help="run these, done or not"
    )
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    for name, step in steps(arguments.gold, arguments.work).items():
        done = arguments.work / f"{name}.done"
        if name in arguments.only if arguments.only else not done.exists():
            print(f"== {name}", flush=True)
            step()
            done.touch()


if __name__ == "__main__":
    main()
