"""The workers of a Dask cluster that is already running."""

import logging
import pickle
import time
from asyncio import CancelledError
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from threading import Thread

import dask
from distributed import Client, Future, KilledWorker, get_worker

from polyseme.apps.corpus.job import Tagged, Task, WorkerCache
from polyseme.apps.corpus.pool import RECOUNT_SECONDS, WorkerPool, kept_dying
from polyseme.errors import DataError, OptionError, PolysemeError

_BENCH = WorkerCache()
"""Dask imports this module once in each worker process, which so keeps its tagger between tasks."""


@contextmanager
def cluster_pool(address: str, note: Callable[[str], None]) -> Iterator[WorkerPool]:
    # On losing its scheduler the client logs a traceback, where the run's own error says what to do.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    # Dask warns of a task of over 10 MB, which one document within the limit can make.
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
        try:
            client = Client(address, set_as_default=False)
        except (OSError, ValueError) as error:
            raise OptionError(
                f"Can't reach a Dask scheduler at {address} ({error}). "
                "--scheduler takes the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
            ) from error
        with client:
            yield _Cluster(client, address, note)


class _Cluster:
    def __init__(self, client: Client, address: str, note: Callable[[str], None]) -> None:
        self._client = client
        self._note = note
        self._waiting = False
        self._address = address
        self._threads, self._counted = 0, float("-inf")

    def room(self) -> int:
        # Workers come and go, as a batch system grants and ends their jobs.
        if time.monotonic() - self._counted > RECOUNT_SECONDS:
            with self._explaining():
                self._threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
            if not self._threads and not self._waiting:
                self._note(f"Waiting for a worker to join {self._address}.")
            self._waiting = not self._threads
        return 2 * self._threads + 2

    def submit(self, task: Task) -> Future:
        with self._explaining():
            # As bytes, the task isn't searched for futures, nor unpickled by the scheduler.
            return self._client.submit(tag_chunks, pickle.dumps(task), pure=False)

    def result(self, future: Future, where: str) -> list[Tagged]:
        with self._explaining():
            try:
                return self._fetch(future)
            except KilledWorker as error:
                raise kept_dying(where) from error

    def _fetch(self, future: Future) -> list[Tagged]:
        """A result is lost with the worker that holds it, and then Dask waits for another to make it again."""
        answers: SimpleQueue[list[Tagged] | BaseException] = SimpleQueue()

        def fetch() -> None:
            try:
                answers.put(future.result())
            except BaseException as error:
                answers.put(error)

        # A timeout on `result` would also break off a slow transfer.
        Thread(target=fetch, daemon=True).start()
        while True:
            try:
                answer = answers.get(timeout=RECOUNT_SECONDS)
            except Empty:
                self.room()  # It says so if no worker is left.
                continue
            if isinstance(answer, BaseException):
                raise answer
            self._waiting = False  # A worker may come and go between two counts.
            return answer

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except PolysemeError:
            raise
        except (Exception, CancelledError) as error:
            raise DataError(
                f"The cluster at {self._address} failed: {type(error).__name__}: {error}\n"
                "Check that its scheduler is running, and that it and the workers have this version of "
                "Polyseme; then run the same command to resume."
            ) from error


def tag_chunks(task: bytes) -> list[Tagged]:
    return _BENCH.run(pickle.loads(task), get_worker().address)
