"""The `polyseme` command. Commands import what is heavy inside their functions, to keep `--help` quick."""

import gc
import io
import os
import sys
import warnings
from typing import Annotated, NoReturn

import typer

from polyseme.apps.commands import (
    batch,
    compare,
    concordance,
    download,
    evaluate,
    explain,
    learn,
    lexicon,
    serve,
    tag,
    translate,
)
from polyseme.apps.options import note
from polyseme.apps.process import collect_seldom
from polyseme.errors import CoverageWarning, OptionError, PolysemeError
from polyseme.version import __version__

app = typer.Typer(
    name="polyseme",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
app.command("tag")(tag.tag)
app.command("translate")(translate.translate)
app.command("frequencies")(translate.frequencies)
app.command("explain")(explain.explain)
app.command("learn")(learn.learn)
app.command("concordance")(concordance.concordance)
app.command("eval")(evaluate.evaluate)
app.command("compare")(compare.compare)
app.command("batch")(batch.batch)
app.command("serve")(serve.serve)
app.command("download")(download.download)
app.add_typer(lexicon.app, name="lexicon")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"polyseme {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    """Multilingual word sense disambiguation: text in, a WordNet sense for each word out."""
    if context.invoked_subcommand != "serve":  # There a cycle may hold a whole request.
        collect_seldom()


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    shown = warnings.showwarning
    warnings.showwarning = lambda message, kind, *where, **more: (  # type: ignore[assignment]
        note(str(message)) if kind is CoverageWarning else shown(message, kind, *where, **more)
    )
    try:
        try:
            app(prog_name="polyseme")
        finally:
            gc.freeze()  # Or Python would search every object for cycles once more as it exits.
            if sys.stdout:
                sys.stdout.flush()
    except PolysemeError as error:
        _fail(str(error), 2 if isinstance(error, OptionError) else 1)
    except OSError as error:
        # Python flushes standard output again as it exits, and would report the same failure.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if isinstance(error, BrokenPipeError):
            sys.exit(1)
        _fail(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.", 1)


def _fail(message: str, status: int) -> NoReturn:
    from polyseme.display.rows import printable

    # A message may quote the input.
    lines = (line if line.isprintable() else printable(line) for line in message.split("\n"))
    print("Error: " + "\n".join(lines), file=sys.stderr)
    sys.exit(status)
