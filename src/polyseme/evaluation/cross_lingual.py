"""The test sets of SemEval-2010's tasks 2 and 3, in a gold folder."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from polyseme.document import Passage, Target
from polyseme.evaluation.substitution import DISAMBIGUATION, SUBSTITUTION, Item, Task, read_gold
from polyseme.storage.decoding import read_lines

TRIAL_NOUNS = ("bank", "movement", "occupation", "passage", "plant")
"""Task 3's dev set."""
LANGUAGES = ("fr", "de", "it", "es")
"""Those of the first paper."""
_UPOS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
# The organisers' files are not all well-formed XML.
_PARTS = re.compile(r'<lexelt item="([^"]+)"|<instance id="([^"]+)"|<context>(.*?)</context>', re.DOTALL)
_HEAD = re.compile(r"</?head>")


def read_contexts(path: Path, task: Task) -> Iterator[Passage]:
    """One passage for each instance, whose target is its first head."""
    item = number = ""
    for match in _PARTS.finditer("".join(read_lines(path))):
        item, number = match[1] or item, match[2] or number
        if match[3]:
            before, head, *after = map(html.unescape, _HEAD.split(match[3]))
            lemma, *_, pos = item.split(".")
            target = Target(len(before), len(before + head), lemma, _UPOS[pos])
            yield Passage("".join([before, head, *after]), task.instance(item, number), "en", (target,))


class Task2:
    def __init__(self, gold: Path) -> None:
        self._folder = gold / "semeval2010-task2"

    def passages(self) -> list[Passage]:
        return list(read_contexts(self._folder / "clls.test.data", SUBSTITUTION))

    def gold(self) -> dict[str, Item]:
        return read_gold(self._folder / "clls.test.gold", SUBSTITUTION)


class Task3:
    def __init__(self, gold: Path, trial: bool = False) -> None:
        self._folder = gold / "semeval2010-task3"
        # `iterdir` fails for a missing folder, where `glob` would give an empty test set.
        nouns = sorted(path.stem for path in (self._folder / "input").iterdir() if path.suffix == ".data")
        self.nouns = [noun for noun in nouns if (noun in TRIAL_NOUNS) == trial]

    def passages(self) -> list[Passage]:
        paths = (self._folder / "input" / f"{noun}.data" for noun in self.nouns)
        return [passage for path in paths for passage in read_contexts(path, DISAMBIGUATION)]

    def gold(self, lang: str) -> dict[str, Item]:
        paths = (self._folder / "gold" / f"{noun}.gold.{lang}" for noun in self.nouns)
        return {id: item for path in paths for id, item in read_gold(path, DISAMBIGUATION).items()}

    def ranks(self, lang: str) -> Path:
        return self._folder / f"ranks.{lang}.tsv"
