"""The options that commands share. A command under `@with_groups` takes a group as one parameter:

@with_groups
def tag(source: InputOptions, settings: TaggerOptions, output: OutputOptions) -> None: ...
"""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Any

import typer

from polyseme.display.rows import Style, printable
from polyseme.document import Document, Passage
from polyseme.errors import InputError, OptionError
from polyseme.formats import registry
from polyseme.formats.arrivals import Arrivals
from polyseme.formats.destination import open_output, refuse_overwriting
from polyseme.formats.entry import Entry, Results
from polyseme.formats.plain import SPLITS
from polyseme.formats.tagging import in_context, in_language, tag_entries
from polyseme.options import BACKOFFS, DEFAULT_METHOD, FUSIONS, ID_STYLES, METHODS, one_of

if TYPE_CHECKING:
    from polyseme.tagger import Tagger

_DASH = Path("-")


def note(message: str) -> None:
    print(f"Note: {printable(message)}", file=sys.stderr, flush=True)


def option(metavar: str | Iterable[str], help: str, *names: str, **more: Any) -> Any:
    shown = metavar if isinstance(metavar, str) else "|".join(metavar)
    return typer.Option(*names, metavar=shown, help=help, **more)


Encoding = Annotated[str | None, option("NAME", "The input's encoding, if it is not UTF-8 and has no BOM.")]
IdMap = Annotated[Path | None, option("FILE", "Lines of a foreign id, such as BabelNet's, and a WordNet id.")]
Seed = Annotated[int, option("N", "The seed of every random choice.", min=0)]
Split = Annotated[str | None, option(SPLITS, "What a document is in plain text. Default: paragraph.")]
Column = Annotated[str | None, option("NAME", "The column of a CSV or TSV file to tag. Default: text.")]
Ids = Annotated[str, option("STYLE", f"How senses are spelled: {', '.join(ID_STYLES)}.")]
Top = Annotated[int, option("K", "Show each word's K best candidates.", min=0, show_default=False)]
Sentences = Annotated[bool, typer.Option("--sentences", help="Give each row of CSV or Parquet its sentence.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


@dataclass(frozen=True)
class TaggerOptions:
    """Each field but `param` is the `Tagger` argument of the same name, which checks it."""

    lang: Annotated[
        str | None, option("CODE", "The text's language. Identified if not given.", "--lang", "-l")
    ] = None
    method: Annotated[
        str | None, option("NAME", f"{', '.join(METHODS)}. Default: {DEFAULT_METHOD}.", "--method", "-m")
    ] = None
    voice: Annotated[str | None, option("MODULE:OBJECT", "Your own scorer, in place of a method.")] = None
    join: Annotated[str | None, option("none|all|fr,de", "The languages whose evidence is joined.")] = None
    fusion: Annotated[str | None, option("NAME", f"How evidence is joined: {', '.join(FUSIONS)}.")] = None
    backoff: Annotated[str | None, option("NAME", f"What to do without evidence: {', '.join(BACKOFFS)}.")] = (
        None
    )
    lexicons: Annotated[str, option("NAME,...", "Added lexicons to use.", show_default=False)] = ""
    wordnet_only: Annotated[bool, typer.Option("--wordnet-only", help="Leave out our own modern senses.")] = (
        False
    )
    inventory: Annotated[Path | None, option("FILE", "Take the candidates from a benchmark's list.")] = None
    id_map: IdMap = None
    context: Annotated[str, option("document|sentence", "How much text informs a word.")] = "document"
    pool: Annotated[str, option("document|input", "Over what the back-off pools evidence.")] = "document"
    min_score: Annotated[float, option("X", "Give no sense to a word whose best score is lower.")] = 0.0
    param: Annotated[list[str] | None, option("NAME=VALUE", "A parameter of the method. Repeatable.")] = None
    seed: Seed = 0
    runs: Annotated[int | None, option("N", "How many runs of a random method vote.")] = None
    threads: Annotated[int | None, option("N", "How many threads to use. Results don't depend on it.")] = None
    device: Annotated[str, option("NAME", "Where an encoder runs.")] = "cpu"
    model: Annotated[Path | None, option("FOLDER", "A model that training wrote, in place of ours.")] = None
    encoder: Annotated[Path | None, option("FOLDER", "A local copy of the method's encoder.")] = None

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.inventory, self.id_map) if path]

    def tagger(self, top: int | None = 0) -> "Tagger":
        """`top` is how many candidates each word keeps; None keeps all."""
        from polyseme.tagger import Tagger

        settings = asdict(self)
        params = {}
        for pair in settings.pop("param") or ():
            name, equals, value = pair.partition("=")
            if not equals:
                raise OptionError(f"--param takes NAME=VALUE, not {pair!r}.")
            params[name.strip()] = value.strip()
        return Tagger(**settings, params=params, top=top)


@dataclass(frozen=True)
class InputOptions:
    text: Annotated[
        str | None,
        typer.Argument(metavar="TEXT", help="With neither this nor --input, standard input is read."),
    ] = None
    input: Annotated[
        Path | None,
        option(
            "FILE",
            "A .txt, .md, .html, .srt, .vtt, .jsonl, .json, .csv, .tsv, .conllu or .xml file, or any as .gz.",
            "--input",
            "-i",
        ),
    ] = None
    input_format: Annotated[
        str | None, option("NAME", f"In place of the extension: {', '.join(registry.READERS)}.")
    ] = None
    encoding: Encoding = None
    split: Split = None
    column: Column = None

    def __post_init__(self) -> None:
        if self.text is not None and self.input:
            raise OptionError("Give TEXT or --input, not both.")

    @property
    def name(self) -> str:
        if self.text is not None:
            return "TEXT"
        return str(self.input) if self.input and self.input != _DASH else "standard input"

    @property
    def format(self) -> str | None:
        named = self.input_format and one_of("value of --input-format", self.input_format, registry.READERS)
        return named or registry.format_of(self.name, registry.READERS)

    @property
    def files(self) -> list[Path | int]:
        if self.text is not None:
            return []
        return [self.input if self.input and self.input != _DASH else 0]

    def entries(self, lang: str | None = None) -> Iterator[Entry]:
        """The documents, lazily. `lang` must agree with a language that the whole file declares."""
        split = self.split and one_of("value of --split", self.split, SPLITS)
        format, source = self.format, self._source()
        entries = registry.read(source, format, self.encoding, split, self.name, self.column)
        entries = in_language(entries, lang, self.name) if lang and format == "xml" else entries
        # A wrong file is refused before the tagger is loaded. A pipe or a terminal might keep that waiting.
        return chain(list(islice(entries, int(self._is_at_hand()))), entries)

    def results(
        self,
        tagger: "Tagger",
        entries: Iterable[Entry],
        run: Callable[[Iterable[Passage]], Iterable[Any]] | None = None,
    ) -> Iterator[tuple[Entry, Any]]:
        """Each entry with what `run` makes of it, which by default is to tag it."""
        from polyseme.text.surroundings import Surroundings

        records = registry.READERS[str(self.format)].option != "split"
        surroundings = None if tagger.lang else Surroundings(tagger.pipeline.identifier, records)
        arrivals = None if self._is_at_hand() or tagger.settings.pool == "input" else Arrivals(entries)
        untold = False
        for burst in arrivals or [entries]:
            if surroundings:
                burst = in_context(burst, surroundings, lambda: not arrivals or arrivals.ended)
            for entry, result in tag_entries(run or tagger.tag_many, burst, self.name):
                if not untold and isinstance(result, Document) and not result.lang:
                    untold = any(word.source == "unknown language" for word in result.words)
                    if untold:
                        note(
                            f"{self.name}, line {entry.line}: no senses, as its language is unclear. Give --lang."
                        )
                yield entry, result

    def _is_at_hand(self) -> bool:
        """Whether all of the input is there, as a file's is and a pipe's may not be."""
        if self.text is not None:
            return True
        return self.input.is_file() if self.input and self.input != _DASH else sys.stdin.seekable()

    def _source(self) -> Path | IO[bytes]:
        if self.text is not None:
            # Bytes that the locale couldn't decode get the same treatment as a file's.
            return io.BytesIO(self.text.encode("utf-8", "surrogateescape"))
        if self.input and self.input != _DASH:
            # A missing file is reported before the tagger is loaded. A pipe can only be opened once.
            if self.input.is_dir() or not self.input.exists():
                reason = "it is a folder" if self.input.is_dir() else "there is no such file"
                raise InputError(f"Can't read {self.input}: {reason}.")
            return self.input
        if sys.stdin is None:
            raise InputError("Standard input is closed. Give TEXT or --input.")
        if sys.stdin.isatty():
            print("Reading from the terminal. End the text with Ctrl-D.", file=sys.stderr)
        # A thread may still be reading it at the exit, and Python aborts if that holds the buffer's lock.
        return getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)


@dataclass(frozen=True)
class OutputOptions:
    output: Annotated[
        Path | None,
        option("FILE", "Replaced only by a complete result. Default: standard output.", "--output", "-o"),
    ] = None
    format: Annotated[
        str | None,
        option(
            "NAME",
            f"{', '.join(registry.WRITERS)}. Default: by --output's extension, or else table.",
            "--format",
            "-f",
        ),
    ] = None
    ids: Ids = "synset"
    top: Top = 0
    sentences: Sentences = False

    def __post_init__(self) -> None:
        one_of("value of --ids", self.ids, ID_STYLES)
        registry.require_writer(self.chosen_format())

    def chosen_format(self) -> str:
        if self.format is not None:
            return one_of("value of --format", self.format, registry.WRITERS)
        if registry.binary_kind(str(self.output or "")):
            raise OptionError(
                f"Can't write {self.output} in that format. Name it .csv, .html, .jsonl or .txt."
            )
        return registry.format_of(str(self.output or ""), registry.WRITERS) or "table"

    @contextmanager
    def open(self, inputs: Iterable[Path | int]) -> Iterator[IO[bytes] | io.BufferedIOBase]:
        """The stream to write to, after making sure that it is none of `inputs`."""
        if self.output and self.output != _DASH:
            refuse_overwriting(self.output, inputs)
            with open_output(self.output) as stream:
                yield stream
        elif sys.stdout is None:
            raise OptionError("Standard output is closed. Give --output.")
        else:
            with suppress(io.UnsupportedOperation):
                refuse_overwriting(sys.stdout.fileno(), inputs)
            yield sys.stdout.buffer

    def style(self, tagger: "Tagger") -> Style:
        ids = self.ids.strip().lower()
        return Style(
            None if ids == "synset" else lru_cache(1 << 16)(partial(tagger.spell, ids=ids)),
            self.top,
            self.sentences,
        )

    def write(self, stream: IO[bytes] | io.BufferedIOBase, results: Results, tagger: "Tagger") -> None:
        for piece in registry.write(results, self.chosen_format(), self.style(tagger)):
            stream.write(piece)
            if self.output in (None, _DASH):
                stream.flush()  # the next program in a pipeline may be waiting for this document
