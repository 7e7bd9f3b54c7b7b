"""CPU time and peak memory of importing a large generated lexicon, and of first opening it.

    python -m benchmarks.import_lexicon [--concepts 1000000] [--edges 10000000] [--tag graph]

It works in a temporary data folder, and each step is a process of its own.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.clocks import command_cost
from polyseme.lexicon.default import open_lexicon
from polyseme.storage.home import data_home

DEFINITION_WORDS = 10
BLOCK = 100_000


def generate(path: Path, concepts: int, edges: int) -> None:
    """Each concept has an English definition and lemmas in two languages. Edges also reach WordNet's synsets."""
    random, lexicon = np.random.default_rng(0), open_lexicon()
    words = [key for _, key in lexicon.words("en") if key.isalpha()]
    ids = [f"x:{number:08}n" for number in range(concepts)] + list(lexicon.synset_ids)
    with path.open("w", encoding="utf-8") as file:
        file.write("id\trelated\tpos\tlang\tlemma\tdefinition\n")
        for number in range(concepts):
            first, second, *text = (
                words[at] for at in random.integers(len(words), size=DEFINITION_WORDS + 2)
            )
            file.write(f"{ids[number]}\t\tn\ten\t{first} {second}\t{' '.join(text)}\n")
            file.write(f"{ids[number]}\t\t\tde\t{first.title()}{second}\n")
        for start in range(0, edges, BLOCK):
            pairs = random.integers(len(ids), size=(min(BLOCK, edges - start), 2)).tolist()
            file.writelines(f"{ids[one]}\t{ids[other]}\n" for one, other in pairs)


def measure(step: str, home: Path, *arguments: str) -> None:
    seconds, cpu, peak = command_cost(*arguments, POLYSEME_HOME=str(home))
    print(f"{step}: {cpu:.0f} s of CPU, {seconds:.0f} s in all, {peak / 1000:.2f} GB at the peak", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--concepts", type=int, default=1_000_000)
    parser.add_argument("--edges", type=int, default=10_000_000)
    parser.add_argument("--tag", metavar="METHOD", help="Also measure the first sentence with this method.")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        home, table = Path(folder), Path(folder) / "large.tsv"
        generate(table, options.concepts, options.edges)
        print(f"table: {table.stat().st_size / 1e6:.0f} MB", flush=True)
        (home / "cache").mkdir()
        for store in (data_home() / "cache").glob("lexicon-*.safetensors"):
            (home / "cache" / store.name).symlink_to(store)
        measure("import", home, "lexicon", "add", str(table))
        measure("first open", home, "lexicon", "--lexicons", "large", "x:00000000n")
        measure("later open", home, "lexicon", "--lexicons", "large", "x:00000000n")
        if options.tag:
            sentence = "The bank raised its interest rate."
            tag = ("tag", "--lexicons", "large", "--lang", "en", "--method", options.tag, sentence)
            measure(f"first sentence with {options.tag}", home, *tag)


if __name__ == "__main__":
    main()
