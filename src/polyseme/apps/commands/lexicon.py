"""`polyseme lexicon`: what the lexicon covers, where it comes from, and what it says of a word or an id."""

import json
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

from polyseme.errors import InputError

if TYPE_CHECKING:
    from polyseme.lexicon.store import Lexicon

Record = dict[str, Any]

# Added lexicons are other people's files, and a terminal would obey these characters.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class _LookupByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not args or args[0] not in (*self.commands, *ctx.help_option_names):
            args = ["lookup", *args]
        return super().parse_args(ctx, args)


app = typer.Typer(cls=_LookupByDefault)


@app.callback()
def lexicon() -> None:
    """Show the lexicon's languages and sources, or look up a word or an id.

    `polyseme lexicon bank` is short for `polyseme lexicon lookup bank`.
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
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Look up a word or an id. With neither, show each language's coverage and each source's licence."""
    from polyseme.lexicon import ids
    from polyseme.lexicon.default import open_lexicon

    store = open_lexicon()
    code = None if lang is None else store.language(lang)
    lines: Callable[[Record], Iterator[str]]
    if word is None:
        record, lines = _overview(store, code), _overview_lines
    elif ids.find_synset(store, word) < 0 and (entries := _entries(store, word, code)):
        record, lines = {"senses": [_sense(store, entry) for entry in entries]}, _sense_lines
    elif ids.find_synset(store, word) >= 0 or ids.looks_like_id(word):
        record, lines = _synset(store, ids.require_synset(store, word), code), _synset_lines
    else:
        where = f"in {code}" if code else "in any language"
        raise InputError(
            f"The lexicon has no word {word!r} {where}. It lists dictionary forms; "
            "`polyseme tag` finds those of inflected words."
        )
    text = json.dumps(record, ensure_ascii=False) if as_json else "\n".join(lines(record))
    typer.echo(_CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text))


def _entries(store: "Lexicon", word: str, lang: str | None) -> list[int]:
    entries = store.lookup(word, lang or "en")
    if not entries and lang is None:
        entries = [entry for other in store.languages for entry in store.lookup(word, other)]
    return sorted(entries, key=lambda e: (store.entry_lang(e), store.synset_pos[store.entry_synset[e]]))


def _overview(store: "Lexicon", lang: str | None) -> Record:
    coverage = sorted(store.coverage().items(), key=lambda item: (-item[1][0], item[0]))
    return {
        "synsets": len(store),
        "languages": [
            {"lang": code, "synsets": synsets, "words": words}
            for code, (synsets, words) in coverage
            if lang in (None, code)
        ],
        "sources": [source._asdict() for source in store.sources],
    }


def _concept(store: "Lexicon", synset: int, entry: int = -1) -> Record:
    from polyseme.lexicon.ids import STYLES, spell
    from polyseme.lexicon.store import UPOS

    sense = store.sense(synset)
    styles = STYLES if synset < store.wordnet_size else ("synset",)
    return {style: spell(store, synset, style, entry) for style in styles} | {
        "pos": UPOS[store.synset_pos[synset]],
        "supersense": sense.supersense,
        "definition": sense.definition,
        "examples": store.examples[synset].splitlines(),
    }


def _sense(store: "Lexicon", entry: int) -> Record:
    synset, lang = int(store.entry_synset[entry]), store.entry_lang(entry)
    return {
        "lemma": store.lemma(entry),
        "lang": lang,
        **_concept(store, synset, entry),
        "count": int(store.entry_count[entry]),
        "synonyms": [store.lemma(other) for other in store.entries_of(synset, lang) if other != entry],
        "sources": [source.name for source in store.sources_of(entry)],
    }


def _synset(store: "Lexicon", synset: int, lang: str | None) -> Record:
    lemmas: dict[str, list[str]] = {}
    for entry in store.entries_of(synset, lang):
        lemmas.setdefault(store.entry_lang(entry), []).append(store.lemma(entry))
    english_first = sorted(lemmas, key=lambda code: (code != "en", code))
    return _concept(store, synset) | {"lemmas": {code: lemmas[code] for code in english_first}}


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
        yield f"\n{source['name']}: {source['title']} <{source['url']}>"
        yield f"  Licence: {source['licence']}"
        yield textwrap.fill(
            " ".join(source["citation"].split()), 100, initial_indent="  Cite: ", subsequent_indent="    "
        )


def _sense_lines(result: Record) -> Iterator[str]:
    for sense in result["senses"]:
        yield f"{sense['synset']}  {sense['lemma']} ({sense['lang']}, {sense['pos']})  {sense['definition']}"
        facts = _fields(sense, ("synonyms", "count", "sources"))
        yield "            " + "; ".join(f"{name}: {value}" for name, value in facts)


def _synset_lines(synset: Record) -> Iterator[str]:
    for name, value in _fields(synset, [name for name in synset if name not in ("examples", "lemmas")]):
        yield f"{name:<12}{value}"
    yield from (f"{'example':<12}{example}" for example in synset["examples"])
    yield ""
    yield from (f"{lang:<12}{lemmas}" for lang, lemmas in _fields(synset["lemmas"], synset["lemmas"]))


def _fields(record: Record, names: Iterable[str]) -> Iterator[tuple[str, str]]:
    for name in names:
        if value := record[name]:
            yield name, ", ".join(value) if isinstance(value, list) else str(value)
