"""`polyseme translate` and `polyseme frequencies`."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

from polyseme.apps.commands.groups import with_groups
from polyseme.apps.options import Encoding, InputOptions, OutputOptions, TaggerOptions, option
from polyseme.errors import OptionError
from polyseme.options import DEFAULT_TRANSLATIONS, RANKINGS

To = Annotated[str, option("CODE", "The language to translate into.", "--to")]


@with_groups
def translate(
    source: InputOptions,
    settings: TaggerOptions,
    output: OutputOptions,
    to: To,
    frequencies: Annotated[
        Path | None, option("FILE", "A TSV of word, translation and count, as `polyseme frequencies` makes.")
    ] = None,
    ranking: Annotated[
        str | None, option(RANKINGS, "Default: weighed, and for degree and plength their paper's.")
    ] = None,
    limit: Annotated[int, option("N", "The most translations of a word.")] = DEFAULT_TRANSLATIONS,
) -> None:
    """Give each word of a text its best translations in that context."""
    from polyseme.translation.frequencies import Frequencies

    if output.chosen_format() == "key":
        raise OptionError("A key has no place for translations. Give another --format, such as jsonl.")
    entries = source.entries(settings.lang)
    with output.open([*source.files, *settings.files, *filter(None, [frequencies])]) as stream:
        table = Frequencies.read(frequencies, source.encoding) if frequencies else None
        tagger = settings.tagger(output.top)
        run = partial(tagger.translate_many, to=to, frequencies=table, ranking=ranking, limit=limit)
        run([])  # A wrong option is reported before any of the output is written.
        output.write(stream, source.results(tagger, entries, run), tagger)


def frequencies(
    source: Annotated[Path, option("FILE", "Tokenised sentences, one to a line.", "--source")],
    alignments: Annotated[Path, option("FILE", "Their links in Pharaoh format: `0-0 1-2`.")],
    lang: Annotated[str, option("CODE", "The source's language.", "--lang", "-l")],
    to: To,
    target: Annotated[
        Path | None, option("FILE", "The translations. Without it, source lines are `source ||| target`.")
    ] = None,
    output: Annotated[Path | None, option("FILE", "Default: standard output.", "--output", "-o")] = None,
    lexicons: Annotated[str, option("NAME,...", "Added lexicons to use.", show_default=False)] = "",
    encoding: Encoding = None,
) -> None:
    """Count aligned lemmas in parallel text, for `translate --frequencies`."""
    from polyseme.translation.frequencies import Frequencies

    with OutputOptions(output).open(filter(None, [source, target, alignments])) as stream:
        table = Frequencies.from_alignments(
            source, target, alignments, lang, to, lexicons=lexicons, encoding=encoding
        )
        if not (text := table.tsv()):
            print("Note: no word of the lexicon is aligned. Check --lang and the files.", file=sys.stderr)
        stream.write(text.encode())
