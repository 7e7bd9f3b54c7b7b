"""Maintains `dictionary/`. Its README describes the round of work."""

import argparse
from pathlib import Path

from lexicography import audit, status
from lexicography.drafts import Merger
from lexicography.files import LANGUAGES, Editor
from lexicography.lists import WorkLists
from polyseme.data.dictionary import FOLDER
from polyseme.lexicon.default import open_lexicon

PARTS = ("senses", "modern", "multiwords", "names", "entries", "examples", "phrases")


def write_lists(arguments: argparse.Namespace) -> None:
    lists = WorkLists(Editor(arguments.folder), open_lexicon(), arguments.corpora)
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
    merger = Merger(Editor(arguments.folder), open_lexicon(), arguments.work)
    for lang in arguments.languages or ("en", *LANGUAGES):
        merger.merge(lang)
    print("Lines or sentences left out:", dict(merger.dropped))


def align(arguments: argparse.Namespace) -> None:
    from lexicography.alignment import Aligner

    dictionary = Editor(arguments.folder)
    aligner = Aligner(dictionary, open_lexicon(), arguments.work / "embeddings.db")
    for lang in arguments.languages or ("en", *dictionary.languages()):
        print(lang, aligner.align(lang), flush=True)


def show_status(arguments: argparse.Namespace) -> None:
    dictionary, lexicon = Editor(arguments.folder), open_lexicon()
    print(*status.table(dictionary, lexicon, WorkLists(dictionary, lexicon, Path())), sep="\n")


def show_sample(arguments: argparse.Namespace) -> None:
    dictionary, lexicon = Editor(arguments.folder), open_lexicon()
    for lang in arguments.languages or dictionary.languages():
        print(*audit.sample(dictionary, lexicon, arguments.kind, lang, arguments.seed), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser("python -m lexicography", description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("work/dictionary"), help="holds lists/ and drafts/")
    parser.add_argument("--folder", type=Path, default=FOLDER, help="the dictionary")
    commands = parser.add_subparsers(required=True)
    for name, run, purpose in (
        ("lists", write_lists, "write work lists for what is left of one part"),
        ("align", align, "find the synsets of new meanings, and the hypernyms of new modern senses"),
        ("merge", merge, "read the drafts into the dictionary"),
        ("status", show_status, "count what is written"),
        ("audit", show_sample, "print a random sample to judge"),
    ):
        command = commands.add_parser(name, help=purpose)
        command.set_defaults(run=run)
        if name == "lists":
            command.add_argument("part", choices=PARTS)
            command.add_argument("--corpora", type=Path, default=Path("corpora"), help="has ntrex/ and ud/")
        if name == "audit":
            command.add_argument("kind", choices=audit.SIZES)
            command.add_argument("--seed", type=int, default=0)
        command.add_argument("languages", nargs="*")
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
