"""A whole run: read chunks, hand them to the workers, and keep what comes back."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, nullcontext
from itertools import chain, islice
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from polyseme.apps.corpus.assembly import Assembly, report_line
from polyseme.apps.corpus.folder import Folder
from polyseme.apps.corpus.inputs import Input, find_inputs, pieces
from polyseme.apps.corpus.job import Chunk, Job, Tagged, Task, Worker
from polyseme.apps.corpus.ledger import MANIFEST, RECORDS, REPORT, Done, Ledger, Manifest
from polyseme.apps.corpus.plan import output_name, plan
from polyseme.apps.corpus.pool import RECOUNT_SECONDS, Alone, WorkerPool, local_pool
from polyseme.errors import InputError, OptionError
from polyseme.storage.progress import progress
from polyseme.text.identify import Identifier

_SHOWN_FAULTS = 20
_TASK_CHUNKS = 100
_SURE_BYTES = 400_000
_FEW_TASKS = 4
"""This process's threads are done with so many about as soon as other processes could have started."""


class Summary(NamedTuple):
    done: list[Done]
    """Every input that has its output, from this run or an earlier one."""
    earlier: int
    unread: int
    """How many inputs have none, because they couldn't be read."""
    first_faults: list[str]
    report: str


class _Slot(NamedTuple):
    """Where a chunk's result belongs."""

    assembly: Assembly
    number: int
    bytes: float


def tag_corpus(
    input_url: str,
    output_url: str,
    job: Job,
    note: Callable[[str], None],
    workers: int = 1,
    scheduler: str | None = None,
    redo: bool = False,
) -> Summary:
    source, ledger = Folder(input_url), Ledger(Folder(output_url))
    inputs = _inputs(source, ledger.folder, job, note)
    # A new run of this size is sure to need its workers, so they load while this process does.
    sure = sum(input.size for input in inputs) > _SURE_BYTES and not ledger.folder.exists(MANIFEST)
    with ExitStack() as stack:
        local = (
            None
            if scheduler or workers == 1
            else stack.enter_context(local_pool(workers, job if sure else None))
        )
        worker = Worker(job, workers)
        stack.enter_context(ledger.held())
        manifest, pending, earlier = plan(
            source, inputs, ledger, worker.describe(), worker.method, redo, note
        )
        run = _Run(source, ledger, job, manifest, worker.identifier)
        if pending:
            with progress("Tagging", sum(input.size for input in pending)) as run.advance:
                tasks = run.tasks(pending)
                first = list(islice(tasks, _FEW_TASKS + 1)) if local else []
                hired = _pool(worker, local if len(first) > _FEW_TASKS else None, scheduler, note)
                del worker  # Its memory is better spent on the workers' taggers.
                with hired as pool:
                    run.tag(chain(first, tasks), pool)
        done = sorted([*earlier, *run.done])
        first_faults = _report(ledger, done, run.unread)
    return Summary(done, len(earlier), len(run.unread), first_faults, ledger.folder.shown(REPORT))


def _inputs(source: Folder, output: Folder, job: Job, note: Callable[[str], None]) -> list[Input]:
    if not source.fs.isdir(source.root):
        raise InputError(f"{source} is not a folder. For one file, use `polyseme tag --input`.")
    if output.holds(source) and source.holds(output):
        raise OptionError("OUTPUT_DIR is INPUT_DIR, so a next run would tag the output. Give another folder.")
    inputs = list(
        find_inputs(source, output, job.input_format, lambda name, why: note(f"Skipped {name}: {why}."))
    )
    if not inputs:
        raise InputError(
            f"{source} has nothing to tag. Name the files .txt, .jsonl, .csv or the like, or give --input-format."
        )
    if output.holds(source):
        for name in (RECORDS, *(output_name(input.name, {"format": job.format}) for input in inputs)):
            if source.holds(output, name):
                raise OptionError(f"{output.shown(name)} would be among the inputs. Give another OUTPUT_DIR.")
    return inputs


def _pool(
    worker: Worker, local: WorkerPool | None, scheduler: str | None, note: Callable[[str], None]
) -> AbstractContextManager[WorkerPool]:
    if scheduler:
        from polyseme.apps.corpus.cluster import cluster_pool

        return cluster_pool(scheduler, note)
    return nullcontext(local or Alone(worker))


class _Run:
    advance: Callable[[float], None]

    def __init__(
        self, source: Folder, ledger: Ledger, job: Job, manifest: Manifest, identifier: Identifier | None
    ) -> None:
        self._identifier = identifier
        self._source = source
        self._ledger = ledger
        self._job = job
        self._manifest = manifest
        self.done: list[Done] = []
        self.unread: list[str] = []

    def tag(self, tasks: Iterator[tuple[list[_Slot], Task]], pool: WorkerPool) -> None:
        running: dict[Any, tuple[list[_Slot], str]] = {}
        ended: SimpleQueue[Any] = SimpleQueue()
        while True:
            for slots, task in islice(tasks, max(pool.room() - len(running), 0)):
                running[future := pool.submit(task)] = slots, task.where
                future.add_done_callback(ended.put)
            if not running:
                return
            try:
                future = ended.get(timeout=RECOUNT_SECONDS)
            except Empty:
                continue
            slots, where = running.pop(future)
            for slot, tagged in zip(slots, pool.result(future, where), strict=True):
                self._keep(slot, tagged, new=True)

    def tasks(self, inputs: list[Input]) -> Iterator[tuple[list[_Slot], Task]]:
        """Small files share a task, so that they don't each pay for a journey to a worker."""
        slots: list[_Slot] = []
        chunks: list[Chunk] = []
        size = 0
        for input in inputs:
            for slot, chunk, chars in self._chunks(input):
                slots.append(slot)
                chunks.append(chunk)
                size += chars
                if size >= self._manifest.chunk_chars or len(chunks) >= _TASK_CHUNKS:
                    yield slots, Task(self._job, self._manifest.settings, chunks)
                    slots, chunks, size = [], [], 0
        if chunks:
            yield slots, Task(self._job, self._manifest.settings, chunks)

    def _chunks(self, input: Input) -> Iterator[tuple[_Slot, Chunk, int]]:
        """Those that no earlier run has tagged, each with how much of a task it fills."""
        source, manifest, read = self._source, self._manifest, 0.0
        try:
            stamp = source.fs.ukey(source.path(input.name))
            assembly = Assembly(self._ledger, manifest, input.name, source.checksum(input.name))
            cut = pieces(
                source, input, self._job, self._identifier, manifest.chunk_chars, manifest.chunk_records
            )
            for number, (items, chars, share, last) in enumerate(cut):
                if source.fs.ukey(source.path(input.name)) != stamp:
                    raise InputError(
                        f"{input.name} changed while it was being read. Run again once it is whole."
                    )
                slot, read = _Slot(assembly, number, (share - read) * input.size), share
                if last:
                    assembly.length = number + 1
                if saved := assembly.saved(number):
                    self._keep(slot, saved, new=False)
                else:
                    fills = max(chars, slot.bytes / 4) if last else manifest.chunk_chars
                    yield slot, Chunk(input.name, items), int(fills)
        except (InputError, OSError) as error:
            reason = f"Can't read {input.name}: {getattr(error, 'strerror', None) or error}."
            self.unread.append(str(error) if isinstance(error, InputError) else reason)
            self.advance((1 - read) * input.size)

    def _keep(self, slot: _Slot, tagged: Tagged, new: bool) -> None:
        if done := slot.assembly.add(slot.number, tagged, new):
            self.done.append(done)
        self.advance(slot.bytes)


def _report(ledger: Ledger, done: Iterable[Done], unread: list[str]) -> list[str]:
    """Write every fault of the corpus in one file, earlier runs' included, and return the first few."""
    output = ledger.folder
    faulty = [one for one in done if one.faults]
    if not faulty and not unread:
        output.remove(REPORT)
        return []
    with ledger.writing(REPORT) as report:
        report.write(b"".join(map(report_line, unread)))
        for one in faulty:
            if output.exists(name := ledger.faults_of(one.input)):
                with output.open(name) as faults:
                    shutil.copyfileobj(faults, report)
            else:
                report.write(report_line(f"{one.input}: the list of its bad records was removed."))
    with output.open(REPORT) as report:
        return [line.decode().rstrip("\n") for line in islice(report, _SHOWN_FAULTS)]
