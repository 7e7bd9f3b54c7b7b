"""`polyseme learn`: labelled text in, an added lexicon out."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from polyseme.apps.options import AsJson, Encoding, option
from polyseme.display.rows import printable
from polyseme.options import DEFAULT_METHOD, LEARNED_METHODS

_SHOWN_SENSES = 20


def learn(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...", help="JSON Lines, CoNLL-U, Raganato XML, or a table with examples."
        ),
    ],
    name: Annotated[str, option("NAME", "For --lexicons. A lexicon that exists is added to.", "--name")],
    lang: Annotated[
        str | None, option("CODE", "Of texts that state none. Default: identified.", "--lang", "-l")
    ] = None,
    method: Annotated[
        str | None,
        option(LEARNED_METHODS, f"The one to cross-validate. Default: {DEFAULT_METHOD}.", "--method", "-m"),
    ] = None,
    gold: Annotated[
        Path | None, option("FILE", "The XML's key. Default: NAME.gold.key.txt beside it.")
    ] = None,
    encoding: Encoding = None,
    replace: Annotated[bool, typer.Option("--replace", help="Start the lexicon afresh.")] = False,
    as_json: AsJson = False,
) -> None:
    """Learn senses from labelled examples, in seconds."""
    import polyseme

    learned = polyseme.learn(
        *files, name=name, lang=lang, method=method, gold=gold, encoding=encoding, replace=replace
    )
    if as_json:
        print(json.dumps(asdict(learned)))
        return
    print(f"Read {learned.added:,} labelled uses. {name} now has {learned.uses:,}.")
    if senses := learned.new_senses:
        more = ", ..." * (len(senses) > _SHOWN_SENSES)
        print(printable(f"New senses of your own: {', '.join(senses[:_SHOWN_SENSES])}{more}"))
    for what, count in learned.unused.items():
        print(f"Not used: {count:,} {what}.")
    print(
        f"Right, on {learned.tested:,} uses: {learned.before:.1f}% before, and {learned.after:.1f}% after "
        "learning from the other sentences."
    )
    print(f"Use it with --lexicons {name}")
