"""The workers on this machine. They are reached through pipes, so nothing listens on the network."""

import multiprocessing
import os
import signal
import traceback
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from queue import LifoQueue
from typing import Any, Protocol

from polyseme.apps.corpus.job import Job, Tagged, Task, Worker, WorkerCache
from polyseme.apps.process import collect_seldom
from polyseme.errors import DataError

ATTEMPTS = 3
RECOUNT_SECONDS = 2
"""How often a run looks for workers that have joined."""


class WorkerPool(Protocol):
    def room(self) -> int:
        """How many tasks to have under way: enough that no worker waits, and few enough to bound memory."""

    def submit(self, task: Task) -> Any:
        """A future, which has `add_done_callback`."""

    def result(self, future: Any, where: str) -> list[Tagged]:
        """Of a future that is done. `where` names its task in a message."""
        return future.result()


def kept_dying(where: str) -> DataError:
    return DataError(
        f"One worker after another died on {where}, most likely for lack of memory. "
        "Use fewer workers or shorter documents; the same command resumes."
    )


class Alone(WorkerPool):
    """This process does the work, with the tagger that it has already."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def room(self) -> int:
        return 1

    def submit(self, task: Task) -> Future[list[Tagged]]:
        future: Future[list[Tagged]] = Future()
        future.set_result([self._worker.tag(chunk) for chunk in task.chunks])
        return future


@contextmanager
def local_pool(size: int, ahead: Job | None = None) -> Iterator[WorkerPool]:
    """With `ahead`, the processes start at once and load that job's tagger."""
    pool = _Processes(size)
    try:
        if ahead:
            pool.start(ahead)
        yield pool
    finally:
        pool.close()


class _Processes(WorkerPool):
    """Each has a pipe of its own.

    `ProcessPoolExecutor` shares one, so it loses every task when a process is killed, and hangs if that
    happens halfway through a result. Its processes also outlive a killed parent.
    """

    def __init__(self, size: int) -> None:
        self._children = [_Child() for _ in range(size)]
        self._idle: LifoQueue[_Child] = LifoQueue()
        for child in self._children:
            self._idle.put(child)
        self._threads = ThreadPoolExecutor(size)

    def start(self, job: Job) -> None:
        for child in self._children:
            child.start(job)

    def room(self) -> int:
        return 2 * len(self._children)

    def submit(self, task: Task) -> Future[list[Tagged]]:
        return self._threads.submit(self._run, task)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for child in self._children:
            child.dismiss()
        self._threads.shutdown()

    def _run(self, task: Task) -> list[Tagged]:
        child = self._idle.get()
        try:
            return child.run(task)
        finally:
            self._idle.put(child)


class _Child:
    """A process that starts with its first task at the latest, and again after it dies."""

    def __init__(self) -> None:
        self._process: Any = None
        self._dismissed = False

    def run(self, task: Task) -> list[Tagged]:
        for _ in range(ATTEMPTS):
            if self._process is None:
                self.start(task.job)
            try:
                if self._dismissed:  # while it was starting
                    raise EOFError
                self._pipe.send(task)
                answer = self._pipe.recv()
            except (EOFError, OSError):
                self._stop()
                self._process = None
                if self._dismissed:
                    break
                continue
            if isinstance(answer, Exception):
                raise answer
            return answer
        raise kept_dying(task.where)

    def dismiss(self) -> None:
        self._dismissed = True
        self._stop()

    def start(self, job: Job) -> None:
        # A fork would copy this process's threads' locks, and its hold on the output folder.
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, job), daemon=True)
        process.start()
        theirs.close()
        self._process = process

    def _stop(self) -> None:
        # A worker writes nothing, so there is nothing for it to finish.
        if process := self._process:
            process.kill()
            process.join()


def _serve(pipe: Connection, job: Job) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which ends this process.
    collect_seldom()
    workers = WorkerCache()
    workers.prepare(job)
    with suppress(EOFError, ConnectionError):  # The parent is gone.
        while True:
            task = pipe.recv()
            try:
                answer: list[Tagged] | Exception = workers.run(task, f"in process {os.getpid()}")
            except Exception as error:
                error.add_note(f"It arose in a worker, on {task.where}:\n{traceback.format_exc()}")
                answer = error
            pipe.send(answer)
