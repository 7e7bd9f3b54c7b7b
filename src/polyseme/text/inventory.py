"""A benchmark's own list of candidates, and the map from its ids to the lexicon's."""

from pathlib import Path

import xxhash

from polyseme.errors import InputError
from polyseme.lexicon.ids import find_synset
from polyseme.lexicon.spelling import fold
from polyseme.lexicon.store import POS, UPOS, Lexicon
from polyseme.storage.decoding import read_lines

_POS_LETTERS = dict(zip(UPOS, POS, strict=True)) | {letter.upper(): letter for letter in POS}


def _fields(line: str) -> list[str]:
    """Ids hold no separators, so any that a spreadsheet may have used will do."""
    return line.replace(",", " ").replace(";", " ").replace('"', " ").split()


def read_id_map(path: Path, lexicon: Lexicon) -> dict[str, int]:
    """From lines of a foreign id and a WordNet id. Lines that name no synset, such as a title, are skipped."""
    mapping: dict[str, int] = {}
    for line in read_lines(path):
        fields = _fields(line)
        if len(fields) > 1 and (synset := find_synset(lexicon, fields[1])) >= 0:
            mapping.setdefault(fields[0], synset)
    if not mapping:
        raise InputError(f"{path} maps nothing to WordNet 3.0. Each line needs an id, a tab and a synset id.")
    return mapping


class Inventory:
    """From lines of `lemma#POS`, a tab, and ids."""

    def __init__(self, path: Path, lexicon: Lexicon, id_map: dict[str, int]) -> None:
        self._synsets: dict[tuple[str, str], dict[int, None]] = {}
        self.spellings: dict[int, str] = {}
        for number, line in enumerate(read_lines(path), 1):
            lemma, mark, rest = line.rpartition("#")
            pos, *ids = _fields(rest) or [""]
            if not mark or pos.upper() not in _POS_LETTERS:
                if self._synsets and ids:
                    raise InputError(f"{path}, line {number}: expected `lemma#POS`, a tab and ids.")
                continue
            if "\t" in lemma.strip():
                raise InputError(
                    f"{path}, line {number}: `lemma#POS` must be the first column, before the ids."
                )
            listed = self._synsets.setdefault((fold(lemma.lstrip('"'), ""), _POS_LETTERS[pos.upper()]), {})
            for spelling in ids:
                synset = id_map[spelling] if spelling in id_map else find_synset(lexicon, spelling)
                if synset < 0:
                    raise InputError(
                        f"{path}, line {number}: {spelling!r} is not a WordNet 3.0 id. "
                        "Give a map that has it with --id-map."
                    )
                listed[synset] = None
                self.spellings.setdefault(synset, spelling)
        if not self.spellings:
            raise InputError(f"{path} lists no candidates. Each line needs `lemma#POS`, a tab and ids.")
        self.fingerprint = xxhash.xxh3_64_hexdigest(repr(self._synsets).encode())[:8]

    def synsets(self, lemma: str, pos: str) -> list[int]:
        key = fold(lemma, "")
        return [synset for letter in pos for synset in self._synsets.get((key, letter), ())]
