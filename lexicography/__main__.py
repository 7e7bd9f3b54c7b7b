"""Maintains `dictionary/`. Its README describes the round of work."""

import argparse
from pathlib import Path

from lexicography.drafts import Merger
from lexicography.files import LANGUAGES, Dictionary
from lexicography.lists import WorkLists
from polyseme.lexicon.default import open_lexicon

PARTS = ("senses", "modern", "multiwords", "names", "entries", "examples", "phrases")


def write_lists(arguments: argparse.Namespace) -> None:
    lists = WorkLists(Dictionary(), open_lexicon(), arguments.corpora)
    (arguments.work / "lists").mkdir(parents=True, exist_ok=True)
    (arguments.work / "drafts").mkdir(exist_ok=True)
    for lang in arguments.languages or ["en"]:
        stem = f"{lang}-{arguments.part}"
        # A draft is read against its own list, so a list's name is never used again.
        first = 1 + max(
            (int(path.stem[len(stem) + 1 :]) for path in arguments.work.glob(f"lists/{stem}-*")), default=0
        )
        for number, text in enumerate(getattr(lists, arguments.part)(lang), first):
            path = arguments.work / "lists" / f"{stem}-{number:02}.txt"
            path.write_text(text, "utf-8")
            print(path)


def merge(arguments: argparse.Namespace) -> None:
    merger = Merger(Dictionary(), open_lexicon(), arguments.work)
    for lang in arguments.languages or ("en", *LANGUAGES):
        merger.merge(lang)
    print("Lines or sentences left out:", dict(merger.dropped))


def main() -> None:
    parser = argparse.ArgumentParser("python -m lexicography", description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("work/dictionary"), help="holds lists/ and drafts/")
    commands = parser.add_subparsers(required=True)
    for name, run, purpose in (
        ("lists", write_lists, "write work lists for what is left of one part"),
        ("merge", merge, "read the drafts into the dictionary"),
    ):
        command = commands.add_parser(name, help=purpose)
        command.set_defaults(run=run)
        if name == "lists":
            command.add_argument("part", choices=PARTS)
            command.add_argument("--corpora", type=Path, default=Path("corpora"), help="has ntrex/ and ud/")
        command.add_argument("languages", nargs="*")
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
