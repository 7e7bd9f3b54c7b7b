"""`polyseme batch`: a folder of files in, a folder of results out."""

import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from polyseme.apps.commands.groups import with_groups
from polyseme.apps.options import Column, Encoding, Ids, Sentences, Split, TaggerOptions, Top, option
from polyseme.errors import OptionError
from polyseme.formats.plain import SPLITS
from polyseme.formats.registry import READERS
from polyseme.options import ID_STYLES, one_of, usable_cores, within

if TYPE_CHECKING:
    from polyseme.apps.corpus.run import Summary

_INPUT_FORMATS = (*(name for name in READERS if name != "xml"), "parquet")
_FORMATS = ("jsonl", "parquet")
_EXTRA = ("dask", "distributed", "fsspec", "pyarrow", "threadpoolctl")


@with_groups
def batch(
    input_dir: Annotated[
        str, typer.Argument(metavar="INPUT_DIR", help="A folder or an fsspec URL. Subfolders are read too.")
    ],
    output_dir: Annotated[
        str, typer.Argument(metavar="OUTPUT_DIR", help="Gets NAME.jsonl for each input file NAME.")
    ],
    settings: TaggerOptions,
    input_format: Annotated[
        str | None, option("NAME", f"For every file, whatever its extension: {', '.join(_INPUT_FORMATS)}.")
    ] = None,
    encoding: Encoding = None,
    split: Split = None,
    column: Column = None,
    format: Annotated[str, option(_FORMATS, "Parquet has a row for each word.", "--format", "-f")] = "jsonl",
    ids: Ids = "synset",
    top: Top = 0,
    sentences: Sentences = False,
    workers: Annotated[
        int | None, option("N", "How many processes tag. Default: --threads, or else one for each core.")
    ] = None,
    scheduler: Annotated[str | None, option("ADDRESS", "Tag on this Dask cluster's workers instead.")] = None,
    redo: Annotated[
        bool, typer.Option("--redo", help="Replace the outputs whose input or settings have changed.")
    ] = False,
) -> None:
    """Tag a folder of text, marked-up, JSON, CSV, CoNLL-U or Parquet files. The same command resumes."""
    if not input_dir or not output_dir:
        raise OptionError("INPUT_DIR and OUTPUT_DIR can't be empty. Write . for the current folder.")
    if scheduler is not None and not scheduler.strip():
        raise OptionError("--scheduler is empty. Give the address that `dask scheduler` prints.")
    if scheduler and workers is not None:
        raise OptionError(
            "--workers is for this machine, and a cluster has its own. Leave one of the two out."
        )
    if settings.pool.strip().lower() == "input":
        raise OptionError("--pool input needs a whole file at once, which batch splits. Use `polyseme tag`.")
    asked = next(count for count in (workers, settings.threads, usable_cores()) if count is not None)
    workers = within("The number of workers", asked, 1, 4096, whole=True)
    paths = {
        name: path.expanduser().absolute()
        for name in ("inventory", "id_map", "model", "encoder")
        if (path := getattr(settings, name))
    }
    try:
        from polyseme.apps.corpus.job import Job
        from polyseme.apps.corpus.run import tag_corpus

        job = Job(
            replace(settings, **paths),
            one_of("value of --format", format, _FORMATS),
            one_of("value of --ids", ids, ID_STYLES),
            top,
            input_format and one_of("value of --input-format", input_format, _INPUT_FORMATS),
            encoding and encoding.strip().lower(),
            one_of("value of --split", split or "paragraph", SPLITS),
            column,
            sentences,
        )
        summary = tag_corpus(input_dir, output_dir, job, _say, workers, scheduler, redo)
    except ModuleNotFoundError as error:
        if (package := (error.name or "").partition(".")[0]) not in _EXTRA:
            raise
        raise OptionError(
            f'polyseme batch needs {package}. In a clone, run: pip install ".[batch]"'
        ) from None
    _conclude(summary)


def _say(message: str) -> None:
    from polyseme.display.rows import printable

    print(printable(message), file=sys.stderr, flush=True)


def _conclude(summary: "Summary") -> None:
    done = summary.done
    for fault in summary.first_faults:
        _say(fault)
    earlier = f" ({summary.earlier:,} from an earlier run)" if summary.earlier else ""
    _say(
        f"Tagged {_counted(len(done), 'file')}{earlier}: {_counted(sum(one.documents for one in done), 'document')}, "
        f"{_counted(sum(one.words for one in done), 'word')}."
    )
    counts = {"bad record": sum(one.faults for one in done), "unreadable file": summary.unread}
    if left_out := " and ".join(_counted(count, what) for what, count in counts.items() if count):
        _say(f"Left out {left_out}. See {summary.report}.")
        raise typer.Exit(1)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
