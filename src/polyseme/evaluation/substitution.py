"""Best, out of five and out of ten, as SemEval-2010's tasks 2 and 3 score translations in context."""

import re
import string
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from polyseme.errors import InputError
from polyseme.storage.decoding import Source, name_of, read_lines

_LINE = re.compile(r"(\S+) +(\S+) +:: ?(.*)")
_ENTRY = re.compile(r"(.+) ([0-9]{1,9})")
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


class Item(NamedTuple):
    word: str
    """`lemma.pos`."""
    credits: Mapping[str, float]
    """What each accepted answer earns."""


Gold = Mapping[str, Item]
"""By instance id, for the instances that count."""
Guesses = Mapping[str, Sequence[str]]


class Task(NamedTuple):
    """How a task's scorer differs from the other's."""

    ascii: bool
    """The gold has no accents, so answers lose theirs."""
    by_word: bool
    """Ids restart for each word, and the score is the mean over words."""
    zero_counts: int
    """What an entry with a count of 0 counts as."""

    def instance(self, word: str, number: str) -> str:
        return f"{word} {number}" if self.by_word else number

    def spelled(self, guess: str) -> str:
        if self.ascii:
            guess = unicodedata.normalize("NFD", guess).encode("ascii", "ignore").decode()
        return guess.translate(_ASCII_LOWER)


SUBSTITUTION = Task(ascii=True, by_word=False, zero_counts=0)
"""Task 2, cross-lingual lexical substitution."""
DISAMBIGUATION = Task(ascii=False, by_word=True, zero_counts=1)
"""Task 3, cross-lingual word sense disambiguation."""


def read_gold(source: Source, task: Task) -> dict[str, Item]:
    """Lines of `lemma.pos[.lang] id :: word count;word count;`."""
    gold = {}
    for number, line in enumerate(read_lines(source), 1):
        if not line.strip():
            continue
        if not (parts := _LINE.fullmatch(line.strip())):
            raise InputError(
                f"{name_of(source)}, line {number}: expected `lemma.pos id :: word count;word count;`, "
                f"found {line.strip()[:60]!r}."
            )
        # The organisers mark proper nouns as `pn`, and their scorer drops any entry that holds those letters.
        found = (_ENTRY.fullmatch(entry.strip()) for entry in parts[3].split(";") if "pn" not in entry)
        entries = [entry for entry in found if entry]
        # An entry that is repeated replaces the earlier one, in the total too.
        counts = {entry[1].replace("'", "", 1).translate(_ASCII_LOWER): int(entry[2]) for entry in entries}
        total = sum(counts.values())
        if total and (len(entries) > 1 or total > 1):
            credits = {answer: (count or task.zero_counts) / total for answer, count in counts.items()}
            spaced = {answer.replace("-", " "): credit for answer, credit in credits.items()}
            word = ".".join(parts[1].split(".")[:2])
            gold[task.instance(word, parts[2])] = Item(word, spaced | credits)
    return gold


def credits(gold: Gold, guesses: Guesses, task: Task, out_of: int | None = None) -> dict[str, float]:
    """What each instance earns: for *best*, the mean over its guesses; with `out_of`, the sum over that many."""
    earned = {}
    for instance, item in gold.items():
        answers = [item.credits.get(task.spelled(guess), 0.0) for guess in guesses.get(instance, ())[:out_of]]
        earned[instance] = sum(answers) / (1 if out_of else max(len(answers), 1))
    return earned


def recall(gold: Gold, guesses: Guesses, task: Task, out_of: int | None = None) -> float:
    """In percent. It equals precision when every instance is answered."""
    groups: defaultdict[str, list[float]] = defaultdict(list)
    for instance, credit in credits(gold, guesses, task, out_of).items():
        groups[gold[instance].word if task.by_word else ""].append(credit)
    return 100 * fmean(map(fmean, groups.values())) if groups else 0.0
