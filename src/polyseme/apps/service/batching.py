"""Runs together the requests that are already waiting. None is ever held back to wait for company."""

import asyncio
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any, NamedTuple

from polyseme.document import Passage
from polyseme.errors import InputError
from polyseme.storage import interruption


class Job(NamedTuple):
    key: Hashable
    """Jobs with equal keys may share one call of `run`."""
    run: Callable[[Iterable[Passage]], Iterable[Any]]
    """One result for each passage, in order."""
    passages: Sequence[Passage]
    finish: Callable[[list[Any]], Any]
    """Makes the answer, away from the event loop too."""

    @property
    def size(self) -> int:
        return sum(len(passage.text) + 1 for passage in self.passages)


class BadDocument(Exception):
    def __init__(self, number: int, error: InputError) -> None:
        super().__init__(str(error))
        self.number = number


class Waiting(NamedTuple):
    job: Job
    done: asyncio.Future[Any]


class BatchQueue:
    """A queue with threads of its own. Only the event loop touches the queue."""

    def __init__(self, threads: int = 1, batch_chars: int = 0) -> None:
        """Jobs share a call while they have at most `batch_chars` together."""
        self._pool, self._threads, self._batch_chars = (
            ThreadPoolExecutor(threads, "polyseme"),
            threads,
            batch_chars,
        )
        self._waiting: list[Waiting] = []
        self._draining: set[asyncio.Task[None]] = set()

    async def submit(self, job: Job) -> Any:
        """Cancelling this drops the job, also when it has begun."""
        done = asyncio.get_running_loop().create_future()
        self._waiting.append(Waiting(job, done))
        self._draining = {task for task in self._draining if not task.done()}
        if len(self._draining) < self._threads:
            self._draining.add(asyncio.create_task(self._drain()))
        try:
            outcome = await done
        except asyncio.CancelledError:
            self._waiting = [each for each in self._waiting if each.done is not done]
            raise
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def _drain(self) -> None:
        while self._waiting:
            taken = self._take()
            outcomes = await asyncio.get_running_loop().run_in_executor(self._pool, _run_while_awaited, taken)
            for (_, done), outcome in zip(taken, outcomes, strict=True):
                if not done.cancelled():
                    done.set_result(outcome)

    def _take(self) -> list[Waiting]:
        """The oldest job, and those like it that fit in its batch."""
        taken, left = self._waiting[:1], []
        key, size = taken[0].job.key, taken[0].job.size
        for each in self._waiting[1:]:
            if each.job.key == key and size + each.job.size <= self._batch_chars:
                taken.append(each)
                size += each.job.size
            else:
                left.append(each)
        self._waiting = left
        return taken


def _run_while_awaited(taken: Sequence[Waiting]) -> list[Any]:
    with interruption.unless(lambda: all(done.cancelled() for _, done in taken)):
        return run_together([job for job, _ in taken])


def run_together(jobs: Sequence[Job]) -> list[Any]:
    """For each job, its answer or its own exception."""
    outcomes: list[Any] = []
    while len(outcomes) < len(jobs):
        rest = jobs[len(outcomes) :]
        try:
            if len(rest) > 1:
                results = _results(rest)
                for job in rest:
                    outcomes.append(job.finish(list(islice(results, len(job.passages)))))
                break
        except Exception:
            pass  # The job that was next may be blameless, so it is run alone to find out.
        outcomes.append(_alone(jobs[len(outcomes)]))
    return outcomes


def _results(jobs: Sequence[Job]) -> Iterator[Any]:
    return iter(jobs[0].run(passage for job in jobs for passage in job.passages))


def _alone(job: Job) -> Any:
    results: list[Any] = []
    try:
        for result in _results([job]):
            results.append(result)
        return job.finish(results)
    except InputError as error:
        # The documents before a bad one come out before its error does.
        return BadDocument(len(results), error)
    except Exception as error:
        return error
