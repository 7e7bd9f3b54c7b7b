"""Print `src/polyseme/lexicon/stretches.toml` for the conda archive that `packages.toml` names.

Run it after a change to a package's pattern: python tools/index_archive.py ARCHIVE.tar.bz2
"""

import sys
import tarfile
from bisect import bisect
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryFile

from polyseme.lexicon.packages import Catalogue, Stretch
from polyseme.lexicon.remote import unpack_blocks

BLOCK, END = 0x314159265359, 0x177245385090


def positions(archive: bytes, magic: int) -> list[int]:
    """The bits at which a 48-bit marker starts."""
    found = []
    for shift in range(8):
        whole_bytes = (magic << 8 - shift).to_bytes(7)[1:6]
        at = 0
        while (at := archive.find(whole_bytes, at + 1)) > 0:
            if int.from_bytes(archive[at - 1 : at + 6]) >> 8 - shift & (1 << 48) - 1 == magic:
                found.append((at - 1) * 8 + shift)
    return sorted(found)


def stretches(archive: bytes, catalogue: Catalogue) -> dict[str, list[Stretch]]:
    bits = [*positions(archive, BLOCK), positions(archive, END)[-1]]
    offsets = [0]
    with TemporaryFile() as tar:
        for first, end in pairwise(bits):
            tar.write(unpack_blocks(archive[first // 8 : (end + 7) // 8], first % 8, end - first))
            offsets.append(tar.tell())
        tar.seek(0)
        with tarfile.open(fileobj=tar) as unpacked:
            members = unpacked.getmembers()

    def block(offset: int) -> int:
        return bisect(offsets, offset) - 1

    result = {}
    for name, package in catalogue.packages.items():
        runs: list[list[int]] = []
        for member in members:
            if package.path_of(member.name, catalogue.conda_folder):
                if not runs or block(member.offset) > block(runs[-1][1] - 1) + 1:
                    runs.append([member.offset, 0])
                runs[-1][1] = member.offset_data + member.size
        result[name] = [
            Stretch(bits[block(start)], bits[block(end - 1) + 1], start - offsets[block(start)], end - start)
            for start, end in runs
        ]
    return result


if __name__ == "__main__":
    print("# Where each package lies in the conda archive, as `polyseme.lexicon.packages.Stretch`es.")
    print("# Written by tools/index_archive.py.")
    for name, rows in stretches(Path(sys.argv[1]).read_bytes(), Catalogue.shipped()).items():
        print(f'\n"{name}" = [', *(f"    {list(row)}," for row in rows), "]", sep="\n")
