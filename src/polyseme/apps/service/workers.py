"""The taggers behind a service: at most one for each allowed method, whatever is asked."""

import asyncio
import threading
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from polyseme.apps.options import TaggerOptions
from polyseme.apps.service.batching import BadDocument, BatchQueue, Job
from polyseme.apps.service.policy import Policy
from polyseme.apps.service.wire import HEADERS, JSON, naming
from polyseme.document import Passage
from polyseme.errors import OptionError
from polyseme.formats.jsonl import dumps
from polyseme.options import ACCEPTS, METHODS, one_of
from polyseme.tagger import Tagger

SHORT_CHARS, LONG_CHARS = 3_000, 100_000
SHORT_BATCH_CHARS = 10_000


class Queues:
    """One method's. A short request waits only for other short ones whose tables are loaded."""

    def __init__(self) -> None:
        self._short, self._middle, self._long = BatchQueue(1, SHORT_BATCH_CHARS), BatchQueue(3), BatchQueue()
        self._served: set[Hashable] = set()

    async def submit(self, job: Job, needs: set[Hashable], quick: bool) -> Any:
        """`needs` name what is loaded on its first use."""
        queue = self._long if job.size > LONG_CHARS else self._middle
        if quick and job.size <= SHORT_CHARS and needs <= self._served:
            queue = self._short
        result = await queue.submit(job)
        self._served |= needs
        return result


class Task(NamedTuple):
    method: str | None
    key: Hashable
    """Tasks with the same method and key may share one `call`. With None, it is slow and shares none."""
    call: Callable[[Tagger, Iterable[Passage]], Iterable[Any]]
    passages: list[Passage]
    record: Callable[[Any], Any]
    """Makes JSON of each result."""
    to: str | None = None


class Workers:
    """Each method has its own queues, so that a slow one doesn't hold up the others."""

    def __init__(self, options: TaggerOptions, policy: Policy) -> None:
        if options.pool.strip().lower() == "input":
            raise OptionError("--pool input would let one client's text sway another's senses. Leave it out.")
        plain = [method for method in METHODS if not ACCEPTS[method].encoder]
        allowed = [
            one_of("method", name, METHODS) for name in (plain if policy.methods is None else policy.methods)
        ]
        self.default = options.tagger(top=1)
        self.methods = tuple(dict.fromkeys([self.default.method, *allowed]))
        # These belong to the default method, and another would refuse or misread them.
        self._shared = replace(options, fusion=None, backoff=None, param=None, encoder=None, voice=None)
        self._queues = {method: Queues() for method in self.methods}
        self._tagger, self._loading = cache(self._load), {method: threading.Lock() for method in self.methods}
        self._max_queue = policy.max_queue
        self.queued = 0

    def _load(self, method: str) -> Tagger:
        return (
            self.default if method == self.default.method else replace(self._shared, method=method).tagger(1)
        )

    async def run(self, request: Request, task: Task) -> Response:
        """The request's body has been read."""
        with naming("query.method"):
            method = one_of("method of this service", task.method or self.default.method, self.methods)
        if self.queued >= self._max_queue:
            raise HTTPException(
                429,
                f"The queue is at its limit of {self._max_queue:,} requests. Try again.",
                {"Retry-After": "1"},
            )
        job = Job(
            object() if task.key is None else task.key,
            partial(self._call, method, task.call),
            task.passages,
            lambda found: Response(
                b"[%b]" % b",".join(dumps(task.record(each)) for each in found), 200, HEADERS, JSON
            ),
        )
        needs: set[Hashable] = {
            (each.lang or self.default.lang or each.around, task.to) for each in task.passages
        }
        work = asyncio.create_task(self._queues[method].submit(job, needs, task.key is not None))
        gone = asyncio.ensure_future(request.receive())
        self.queued += 1
        try:
            await asyncio.wait((work, gone), return_when=asyncio.FIRST_COMPLETED)
            if not work.done():
                raise HTTPException(400, "body: the connection closed before the answer.")
            return work.result()
        except BadDocument as error:
            # The tagger's messages are written for the command line.
            field = "lang" if "--lang" in str(error) else "targets"
            message = str(error).replace("--lang", '"lang"')
            raise HTTPException(422, f"body[{error.number}].{field}: {message}") from None
        finally:
            work.cancel()
            gone.cancel()
            self.queued -= 1

    def _call(
        self,
        method: str,
        call: Callable[[Tagger, Iterable[Passage]], Iterable[Any]],
        passages: Iterable[Passage],
    ) -> Iterable[Any]:
        with self._loading[method]:
            tagger = self._tagger(method)
        return call(tagger, passages)
