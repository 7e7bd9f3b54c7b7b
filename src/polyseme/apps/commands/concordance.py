"""`polyseme concordance`: every use of a word, by meaning and sense."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from polyseme.apps.commands.groups import with_groups
from polyseme.apps.options import (
    Column,
    Encoding,
    Ids,
    InputOptions,
    OutputOptions,
    Split,
    TaggerOptions,
    note,
    option,
)
from polyseme.errors import OptionError
from polyseme.options import one_of

FORMATS = ("table", "jsonl", "csv", "html")


@with_groups
def concordance(
    word: Annotated[str, typer.Argument(metavar="WORD", help="A dictionary form, such as bank or give up.")],
    settings: TaggerOptions,
    input: Annotated[
        list[Path] | None,
        option(
            "PATH",
            "A file, a folder, or batch's output. Repeatable. Default: standard input.",
            "--input",
            "-i",
        ),
    ] = None,
    against: Annotated[
        list[Path] | None, option("PATH", "A second corpus, to compare its senses. Repeatable.")
    ] = None,
    input_format: Annotated[str | None, option("NAME", "For every file, in place of its extension.")] = None,
    encoding: Encoding = None,
    split: Split = None,
    column: Column = None,
    output: Annotated[Path | None, option("FILE", "Default: standard output.", "--output", "-o")] = None,
    format: Annotated[
        str | None, option(FORMATS, "Default: by --output's extension, or table.", "--format", "-f")
    ] = None,
    ids: Ids = "synset",
) -> None:
    """Find every use of a word in a corpus, grouped by meaning and sense."""
    from polyseme.concordance import corpus, groups, search, writers

    if not any(map(str.isalnum, word)):
        raise OptionError(f"{word!r} is no word. Give a dictionary form, such as bank.")
    destination = OutputOptions(output, format and one_of("value of --format", format, FORMATS), ids)
    write = writers.WRITERS[one_of("format of a concordance", destination.chosen_format(), FORMATS)]
    corpora = [paths for paths in (input or [Path("-")], against) if paths]
    sources = [
        (number, InputOptions(None, file, input_format, encoding, split, column))
        for number, paths in enumerate(corpora)
        for path in paths
        for file in corpus.files_of(path, bool(input_format), note)
    ]
    with destination.open(
        [*(file for _, source in sources for file in source.files), *settings.files]
    ) as stream:
        tagger = settings.tagger()

        def passages() -> Iterator[Any]:
            for number, source in sources:
                entries = source.entries(settings.lang)
                yield from corpus.placed(
                    entries, number, source.name, tagger.lang, tagger.pipeline.identifier
                )

        found = groups.grouped(list(search.Search(tagger, word)(passages())))
        names = [", ".join(InputOptions(input=path).name for path in paths) for paths in corpora]
        p_value = groups.difference(found, settings.seed) if against else None
        result = writers.Concordance(word, found, names, p_value, destination.style(tagger).spell)
        stream.writelines(write(result))
    if not found:
        note(f"No use of {word!r} was found. Give the word's dictionary form.")
    elif write in (writers.as_jsonl, writers.as_csv) and against:
        note(result.summary())
