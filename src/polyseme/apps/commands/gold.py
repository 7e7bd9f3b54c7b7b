"""What `eval` and `compare` share: the gold key, answers in its terms, and the table of figures."""

import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Annotated

from polyseme.apps.options import option
from polyseme.errors import InputError
from polyseme.evaluation.answers import respell
from polyseme.evaluation.scoring import Key, read_key

SynsetId = Callable[[str], str | None]
Samples = Annotated[int, option("N", "How many times to resample.", min=100, max=1_000_000)]


def read_gold(path: Path, encoding: str | None) -> Key:
    if not (key := read_key(path, encoding)):
        raise InputError(f"{path} has no instances, so there is nothing to score against.")
    return key


def default_synset_id(id_map: Path | None) -> SynsetId:
    """Reads an id in any spelling, without the cost of a tagger."""
    from polyseme.lexicon.default import open_lexicon
    from polyseme.lexicon.ids import find_synset
    from polyseme.text.inventory import read_id_map

    lexicon = open_lexicon()
    mapped = read_id_map(id_map, lexicon) if id_map else {}

    def synset_id(spelling: str) -> str | None:
        synset = mapped[spelling] if spelling in mapped else find_synset(lexicon, spelling)
        return lexicon.synset_ids[synset] if synset >= 0 else None

    return synset_id


class Gold:
    """A gold key in synset ids. It refuses answers whose spelling alone would make them score 0."""

    def __init__(self, path: Path, key: Key, synset_id: SynsetId) -> None:
        self._path, self._synset_id = path, synset_id
        self._respelled = respell(key, synset_id)
        self.key = self._respelled.key
        self._noted: set[Path] = set()

    def require_wordnet(self) -> None:
        """Fail before a long run, whose answers will all be WordNet's."""
        if not self._respelled.known:
            raise _foreign(self._path, self._respelled.unknown[0])

    def align(self, answers: Key, name: Path) -> Key:
        kept = {instance: senses for instance, senses in answers.items() if instance in self.key}
        if answers and not kept:
            print(
                f"Note: no id of {name} (such as {next(iter(answers))!r}) is in {self._path} "
                f"(such as {next(iter(self.key))!r}).",
                file=sys.stderr,
            )
        gold, system = self._respelled, respell(kept, self._synset_id)
        for one, other, path in ((gold, system, self._path), (system, gold, name)):
            if one.unknown and not one.known and other.known and not set(one.unknown) & set(other.unknown):
                raise _foreign(path, one.unknown[0])
            if one.unknown and one.known and path not in self._noted:
                self._noted.add(path)
                print(
                    f"Note: WordNet 3.0 lacks {len(one.unknown):,} of the senses in {path}, such as "
                    f"{one.unknown[0]!r}. They are compared as they are spelled.",
                    file=sys.stderr,
                )
        return system.key


def _foreign(path: Path, sense: str) -> InputError:
    return InputError(
        f"The senses in {path}, such as {sense!r}, are not WordNet 3.0's. "
        "Give a map from them to WordNet with --id-map."
    )


def print_rows(rows: Iterable[Sequence[str]]) -> None:
    rows = list(rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *figures in rows:
        print(name.ljust(widths[0]), *map(str.rjust, figures, widths[1:]), sep="  ")
