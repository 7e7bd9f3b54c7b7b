"""Precision, recall and F1, as the Senseval and SemEval all-words tasks define them."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from polyseme.errors import InputError, OptionError
from polyseme.storage.decoding import Source, name_of, read_lines

Key = Mapping[str, Collection[str]]
"""The senses of each instance."""


class Score(NamedTuple):
    """Precision, recall and F1 are percentages."""

    credit: float
    answered: int
    instances: int

    @property
    def precision(self) -> float:
        return 100 * self.credit / self.answered if self.answered else 0.0

    @property
    def recall(self) -> float:
        return 100 * self.credit / self.instances if self.instances else 0.0

    @property
    def f1(self) -> float:
        return 200 * self.credit / (self.answered + self.instances) if self.instances else 0.0


def read_key(source: Source, encoding: str | None = None) -> dict[str, set[str]]:
    """Lines of `id sense [sense ...]`. Lines with the same id add up."""
    key: dict[str, set[str]] = {}
    for number, line in enumerate(read_lines(source, encoding), 1):
        if not (fields := line.split()):
            continue
        if len(fields) == 1 or fields[0].startswith(("<", "{")):
            raise InputError(
                f"{name_of(source)}, line {number}: expected an id and its senses with spaces between, "
                f"found {line.strip()[:60]!r}."
            )
        key.setdefault(fields[0], set()).update(fields[1:])
    return key


def key_beside(file: Path) -> Path:
    """The gold key that goes with a file of Raganato XML."""
    name, found = re.subn(r"(?i)(\.data)?\.xml(\.gz)?$", ".gold.key.txt", file.name)
    if not found or not file.with_name(name).exists():
        beside = f" There is no {name} beside {file}." if found else ""
        raise OptionError(f"Name the gold key with --gold.{beside}")
    return file.with_name(name)


def credit(gold: Collection[str], answers: Collection[str]) -> float:
    """The share of an instance's distinct answers that are right."""
    distinct = set(answers)
    return len(distinct.intersection(gold)) / len(distinct) if distinct else 0.0


def score(gold: Key, answers: Key) -> Score:
    """Answers to instances that the gold lacks are ignored."""
    credits = [
        credit(senses, answers[instance]) for instance, senses in gold.items() if answers.get(instance)
    ]
    return Score(sum(credits), len(credits), len(gold))
