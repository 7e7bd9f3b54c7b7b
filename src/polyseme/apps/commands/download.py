"""`polyseme download`: get and build ahead of time what first use would."""

from contextlib import suppress
from itertools import islice, product
from pathlib import Path
from typing import Annotated, Any

import typer


def download(
    nltk_data: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, help="An NLTK data folder to look in first."),
    ] = None,
    lang: Annotated[
        list[str] | None,
        typer.Option(help="A language to prepare, or `all` for the 36 main ones. Repeatable; default: en."),
    ] = None,
    method: Annotated[
        list[str] | None, typer.Option(help="A method to prepare. Repeatable; default: the default method.")
    ] = None,
    model: Annotated[Path | None, typer.Option(help="A model folder to prepare, in place of ours.")] = None,
    encoder: Annotated[Path | None, typer.Option(help="A folder that holds the method's encoder.")] = None,
) -> None:
    """Get and build everything ahead of time, so that later commands need no network."""
    import polyseme
    from polyseme.lexicon.default import open_lexicon
    from polyseme.lexicon.languages import MAIN_LANGUAGES
    from polyseme.storage.home import data_home
    from polyseme.text.identify import Identifier

    lexicon = open_lexicon(nltk_data=nltk_data)
    tags = [tag for listed in lang or ["en"] for tag in listed.split(",")]
    codes = [code for tag in tags for code in (MAIN_LANGUAGES if tag == "all" else [lexicon.language(tag)])]
    choices: list[dict[str, Any]] = [{"method": name} for name in method] if method else [{}]
    for code in dict.fromkeys(codes):
        # Words that the language has, and some that it lacks, or no table or kernel would be needed.
        words = [key for _, key in islice(lexicon.words(code), 0, 100_000, 1000)] + ["Zorbly", "zorblies"]
        sample = " ".join(f"{word}." if place % 10 == 9 else word for place, word in enumerate(words))
        for choice in choices:
            tagger = polyseme.Tagger(lang=code, model=model, encoder=encoder, **choice)
            for to, table in product({code, "en"}, (None, polyseme.Frequencies(()))):  # This tags too.
                tagger.translate(sample, to, frequencies=table)
        typer.echo(f"Prepared {code}.", err=True)
    with suppress(polyseme.InputError):  # Only its tables are wanted, however unsure it is.
        Identifier(lexicon).language("Which language is this in? Zorbly.")
    typer.echo(f"Everything is in {data_home()}.", err=True)
