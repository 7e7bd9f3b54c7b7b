"""Trains `joint` and `joint-large`, each as a model folder. It is seeded, and a second run resumes the first."""

import argparse
import sys
from pathlib import Path

from polyseme.errors import PolysemeError
from training import recipe
from training.run import STEPS, train


def main() -> None:
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    parser.add_argument("gold", type=Path, nargs="?", help="the public sets, on whose dev sets it reports")
    parser.add_argument(
        "--corpora", type=Path, help="open corpora: its ud/ and ntrex/ teach the other languages"
    )
    parser.add_argument("--output", type=Path, required=True, help="gets the folders joint and joint-large")
    parser.add_argument(
        "--recipe", type=Path, default=recipe.SHIPPED, help="the encoders and the data, as TOML"
    )
    parser.add_argument("--work", type=Path, default=Path("work/training"), help="for caches; about 6 GB")
    parser.add_argument("--only", nargs="+", choices=STEPS, help="the steps to run, in place of the recipe's")
    parser.add_argument("--start", type=Path, help="an earlier output, for the files of the other steps")
    arguments = parser.parse_args()
    try:
        chosen = recipe.Recipe.read(arguments.recipe)
        chosen = chosen._replace(steps=arguments.only or chosen.steps)
        train(chosen, arguments.output, arguments.work, arguments.gold, arguments.start, arguments.corpora)
    except PolysemeError as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
