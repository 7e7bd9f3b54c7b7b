"""What a worker does: load the tagger once, and turn chunks of documents into output."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import xxhash
from threadpoolctl import threadpool_limits

from polyseme.apps.options import OutputOptions, TaggerOptions
from polyseme.document import Document
from polyseme.errors import DataError, InputError
from polyseme.formats import jsonl
from polyseme.formats.entry import Entry
from polyseme.formats.tagging import tag_entries

if TYPE_CHECKING:
    from polyseme.tagger import Tagger

Description = dict[str, Any]


@dataclass(frozen=True)
class Job:
    """The options of a run. Its paths are absolute, since a worker has a working folder of its own."""

    tagger: TaggerOptions
    format: str = "jsonl"
    ids: str = "synset"
    top: int = 0
    input_format: str | None = None
    encoding: str | None = None
    split: str = "paragraph"
    column: str | None = None
    sentences: bool = False

    @property
    def output(self) -> OutputOptions:
        return OutputOptions(format="jsonl", ids=self.ids, top=self.top, sentences=self.sentences)


class Chunk(NamedTuple):
    name: str
    items: list[Entry | InputError]


class Tagged(NamedTuple):
    documents: int
    words: int
    faults: list[str]
    payload: bytes


class Worker:
    def __init__(self, job: Job, threads: int = 1) -> None:
        self.job = job
        self._tagger: Tagger = replace(job.tagger, threads=threads).tagger(job.top)
        self.method = self._tagger.method
        self.identifier = None if self._tagger.lang else self._tagger.pipeline.identifier
        self._style = job.output.style(self._tagger)
        # NumPy's BLAS would start a thread for every core of the machine, in every worker.
        threadpool_limits(1)

    def describe(self) -> Description:
        """All that decides the output's bytes, apart from the input."""
        job = self.job
        files = {"inventory": job.tagger.inventory, "id-map": job.tagger.id_map}
        return {
            "signature": self._tagger.signature,
            "lang": self._tagger.lang,
            "format": job.format,
            "ids": job.ids,
            "top": job.top,
            "input-format": job.input_format,
            "encoding": job.encoding,
            "split": job.split,
            **({"column": job.column} if job.column else {}),
            **({"sentences": True} if job.sentences else {}),
            **{
                name: path and xxhash.xxh3_64_hexdigest(Path(path).read_bytes())
                for name, path in files.items()
            },
        }

    def tag(self, chunk: Chunk) -> Tagged:
        faults: list[str] = []
        results = list(self._results(chunk, faults))
        if self.job.format == "parquet":
            from polyseme.formats.parquet import pack, schema_of

            payload = pack(chunk.name, results, self._style, schema_of(self.job.sentences))
        else:
            payload = b"".join(jsonl.write(results, self._style))
        return Tagged(len(results), sum(len(document.words) for _, document in results), faults, payload)

    def _results(self, chunk: Chunk, faults: list[str]) -> Iterator[tuple[Entry, Document]]:
        """Adds the reader's errors and the tagger's to `faults`, in the file's order."""
        found = {place: str(item) for place, item in enumerate(chunk.items) if isinstance(item, InputError)}
        places = iter([place for place in range(len(chunk.items)) if place not in found])
        entries = (item for item in chunk.items if isinstance(item, Entry))
        while True:
            try:
                # The tagger stops reading at a document that it refuses, so `entries` goes on with the next.
                for result in tag_entries(self._tagger.tag_many, entries, chunk.name):
                    next(places)
                    yield result
                break
            except InputError as error:
                found[next(places)] = str(error)
        faults.extend(found[place] for place in sorted(found))


def differences(old: Description, new: Description) -> str:
    changed = (name for name in {**old, **new} if old.get(name) != new.get(name))
    return "; ".join(f"{name} {old.get(name) or 'none'}, not {new.get(name) or 'none'}" for name in changed)


class Task(NamedTuple):
    job: Job
    description: Description
    """The worker's own must equal it."""
    chunks: list[Chunk]

    @property
    def where(self) -> str:
        lines = (
            (name, item.line) for name, items in self.chunks for item in items if isinstance(item, Entry)
        )
        return next((f"{name}, from line {line}" for name, line in lines), self.chunks[0].name)


@dataclass
class WorkerCache:
    """Keeps the worker of the latest job, for all the threads of a process."""

    _lock: threading.Lock = field(default_factory=threading.Lock)
    _latest: tuple[Job, Description, Worker] | None = None

    def prepare(self, job: Job) -> None:
        """Load ahead of the first task, which meets any error again and reports it."""
        with self._lock, suppress(Exception):
            self._load(job)

    def run(self, task: Task, name: str) -> list[Tagged]:
        job, description, chunks = task
        with self._lock:
            if not self._latest or self._latest[:2] != (job, description):
                self._load(job)
            assert self._latest
            _, own, worker = self._latest
        if different := differences(own, description):
            raise DataError(
                f"The worker {name} is refused, because it has {different}. Give it the same version of "
                "Polyseme and the same data, or stop it; then run the same command to resume."
            )
        return [worker.tag(chunk) for chunk in chunks]

    def _load(self, job: Job) -> None:
        self._latest = None  # so that two taggers are never in memory together
        worker = Worker(job)
        self._latest = job, worker.describe(), worker
