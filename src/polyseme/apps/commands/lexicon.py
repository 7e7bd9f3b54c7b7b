"""`polyseme lexicon`: what the lexicon covers, where it comes from, and what it says of a word or an id."""

import json
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from polyseme.apps.commands import added

Record = dict[str, Any]

# Added lexicons are other people's files, and a terminal would obey these characters.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class _LookupByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not args or args[0] not in (*self.commands, *ctx.help_option_names):
            args = ["lookup", *args]
        return super().parse_args(ctx, args)


app = typer.Typer(cls=_LookupByDefault)
app.command("add")(added.add)
app.command("list")(added.list_added)
app.command("remove")(added.remove)


@app.callback()
def lexicon() -> None:
    """Show the lexicon's languages and sources, look up a word or an id, or manage your own lexicons.

    `polyseme lexicon bank` is short for `polyseme lexicon lookup bank`. To look up add, list or remove,
    use the long form.
    """


@app.command()
def lookup(
    word: Annotated[
        str | None, typer.Argument(help="A dictionary form, or an id such as 08420278-n or bank.n.02.")
    ] = None,
    lang: Annotated[
        str | None,
        typer.Option(help="Only this language. By default a word is tried in English, then in all."),
    ] = None,
    lexicons: Annotated[
        str, typer.Option(metavar="NAME,...", help="Added lexicons to use.", show_default=False)
    ] = "",
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Look up a word or an id. With neither, show each language's coverage and each source's licence."""
    from polyseme.lexicon.default import open_lexicon
    from polyseme.lexicon.lookup import look_up, overview

    store = open_lexicon(lexicons=lexicons)
    code = None if lang is None else store.language(lang)
    lines: Callable[[Record], Iterator[str]]
    if word is None:
        record, lines = overview(store, code), _overview_lines
    else:
        record = look_up(store, word, code)
        lines = _sense_lines if "senses" in record else _synset_lines
    text = json.dumps(record, ensure_ascii=False) if as_json else "\n".join(lines(record))
    typer.echo(_CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text))


def _overview_lines(overview: Record) -> Iterator[str]:
    # A row for each of the hundreds of tiny languages would bury the rest.
    rows = [row for at, row in enumerate(overview["languages"]) if at == 0 or row["synsets"] >= 1000]
    yield f"{'lang':<5}{'synsets':>9}{'share':>7}{'words':>9}"
    for row in rows:
        share = row["synsets"] / overview["synsets"]
        yield f"{row['lang']:<5}{row['synsets']:>9,}{share:>7.0%}{row['words']:>9,}"
    if small := overview["languages"][len(rows) :]:
        yield "\nSmaller languages, with their numbers of synsets:"
        yield textwrap.fill(" ".join(f"{row['lang']}:{row['synsets']}" for row in small), 100)
    for source in overview["sources"]:
        yield f"\n{source['name']}: {source['title']}" + (f" <{source['url']}>" if source["url"] else "")
        yield f"  Licence: {source['licence'] or 'not stated'}"
        yield from textwrap.wrap(
            " ".join(source["citation"].split()), 100, initial_indent="  Cite: ", subsequent_indent="    "
        )


def _sense_lines(result: Record) -> Iterator[str]:
    for sense in result["senses"]:
        yield f"{sense['synset']}  {sense['lemma']} ({sense['lang']}, {sense['pos']})  {sense['definition']}"
        facts = _fields(sense, ("synonyms", "count", "sources"))
        yield "            " + "; ".join(f"{name}: {value}" for name, value in facts)
        yield from _example_lines(sense, lambda kind: f"{'':<12}{kind}: ")


def _example_lines(sense: Record, label: Callable[[str], str]) -> Iterator[str]:
    yield from (label("example") + example for example in sense["examples"])
    yield from (f"{label('example')}{example} (model-written)" for example in sense["written_examples"])


def _synset_lines(synset: Record) -> Iterator[str]:
    for name, value in _fields(
        synset,
        [name for name in synset if name not in ("examples", "written_examples", "lemmas", "relations")],
    ):
        yield f"{name:<12}{value}"
    yield from _example_lines(synset, lambda kind: f"{kind:<12}")
    yield from (f"{name:<11} {ids}" for name, ids in _fields(synset["relations"], synset["relations"]))
    yield ""
    yield from (f"{lang:<12}{lemmas}" for lang, lemmas in _fields(synset["lemmas"], synset["lemmas"]))


def _fields(record: Record, names: Iterable[str]) -> Iterator[tuple[str, str]]:
    for name in names:
        if value := record[name]:
            yield name, ", ".join(value) if isinstance(value, list) else str(value)
