"""Runs together the requests that are already waiting. None is ever held back to wait for company."""

import asyncio
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any, NamedTuple

from polyseme.document import Passage
from polyseme.engine.pipeline import BATCH_CHARS
from polyseme.errors import InputError


class Job(NamedTuple):
    key: Hashable
    """Jobs with equal keys may share one call of `run`."""
    run: Callable[[Iterable[Passage]], Iterable[Any]]
    """One result for each passage, in order."""
    passages: Sequence[Passage]
    finish: Callable[[list[Any]], Any]
    """Makes the answer, away from the event loop too."""


class BadDocument(Exception):
    def __init__(self, number: int, error: InputError) -> None:
        super().__init__(str(error))
        self.number = number


class BatchQueue:
    """A queue with a thread of its own. Only the event loop touches the queue."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "polyseme")
        self._waiting: list[tuple[Job, asyncio.Future[Any]]] = []
        self._draining: asyncio.Task[None] | None = None

    async def submit(self, job: Job) -> Any:
        done = asyncio.get_running_loop().create_future()
        self._waiting.append((job, done))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        outcome = await done
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def _drain(self) -> None:
        while self._waiting:
            jobs, futures = zip(*self._take(), strict=True)
            outcomes = await asyncio.get_running_loop().run_in_executor(self._thread, run_together, jobs)
            for done, outcome in zip(futures, outcomes, strict=True):
                if not done.cancelled():
                    done.set_result(outcome)

    def _take(self) -> list[tuple[Job, asyncio.Future[Any]]]:
        """The oldest job, and those like it that fit in one of the tagger's batches."""
        taken, left = self._waiting[:1], []
        key, size = taken[0][0].key, _size(taken[0][0])
        for job, done in self._waiting[1:]:
            if job.key == key and size + (more := _size(job)) <= BATCH_CHARS:
                taken.append((job, done))
                size += more
            else:
                left.append((job, done))
        self._waiting = left
        return taken


def _size(job: Job) -> int:
    return sum(len(passage.text) for passage in job.passages)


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
