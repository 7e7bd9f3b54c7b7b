"""`polyseme lexicon add`, `list` and `remove`."""

import json
from collections.abc import Iterator
from dataclasses import asdict, astuple, fields
from pathlib import Path
from typing import Annotated

import typer

from polyseme.apps.options import AsJson, Encoding, option
from polyseme.display.rows import printable
from polyseme.lexicon.added.summary import KINDS, AddedLexicon, Tally
from polyseme.options import LEXICON_FORMATS


def add(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Tables (.tsv, .csv), WN-LMF (.xml) or OMW files (.tab)."),
    ] = None,
    name: Annotated[
        str | None, option("NAME", "For --lexicons. Default: the first file's.", "--name")
    ] = None,
    wn: Annotated[
        str, option("ID,...", "Lexicons that the wn package has installed.", show_default=False)
    ] = "",
    format: Annotated[str | None, option(LEXICON_FORMATS, "Where the extension doesn't say.")] = None,
    lang: Annotated[str | None, option("L", "The language of rows that state none.")] = None,
    encoding: Encoding = None,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite a lexicon of this name.")] = False,
    as_json: AsJson = False,
) -> None:
    """Import files as one lexicon, which counts wherever --lexicons names it."""
    from polyseme import add_lexicon

    added = add_lexicon(
        *files or (), name=name, wn=wn, format=format, lang=lang, encoding=encoding, replace=replace
    )
    print(json.dumps(asdict(added)) if as_json else "\n".join(map(printable, _report(added))))


def list_added(as_json: AsJson = False) -> None:
    """List the added lexicons, with what each adds."""
    from polyseme import list_lexicons

    lexicons = list_lexicons()
    if as_json:
        print(json.dumps({"lexicons": [asdict(added) for added in lexicons]}))
        return
    if not lexicons:
        typer.echo("No lexicon has been added. `polyseme lexicon add` adds one.", err=True)
    width = max((len(added.name) for added in lexicons), default=0)
    for added in lexicons:
        sizes = ", ".join(f"{kind}: {getattr(added, kind).new:,}" for kind in KINDS)
        sizes += f", labelled uses: {added.uses:,}" if added.uses else ""
        facts = added.problem or f"{sizes}, languages: {' '.join(added.languages) or 'none'}  {added.title}"
        print(printable(f"{added.name:<{width}}  {facts}".rstrip()))


def remove(name: Annotated[str, typer.Argument(help="As `polyseme lexicon list` shows it.")]) -> None:
    """Delete an added lexicon. The files that it came from are left alone."""
    from polyseme import remove_lexicon

    remove_lexicon(name)
    typer.echo(f"Removed {name}.", err=True)


def _report(added: AddedLexicon) -> Iterator[str]:
    yield " " * 11 + "".join(f"{column.name:>12}" for column in fields(Tally))
    for kind in KINDS:
        yield f"{kind:<11}" + "".join(f"{count:>12,}" for count in astuple(getattr(added, kind)))
    if added.dangling_ids:
        more = ", ..." if added.concepts.dangling > len(added.dangling_ids) else ""
        yield f"Neither in WordNet 3.0 nor given a pos or a definition: {', '.join(added.dangling_ids)}{more}"
    yield from (f"Ignored {what}: {count:,}" for what, count in added.ignored.items())
    yield f"Added {added.name}. Use it with --lexicons {added.name}"
