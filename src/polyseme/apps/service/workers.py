"""The taggers behind a service: at most one for each allowed method, whatever is asked."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import cache, partial
from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import Response

from polyseme.apps.options import TaggerOptions
from polyseme.apps.service.batching import BadDocument, BatchQueue, Job
from polyseme.apps.service.policy import Policy
from polyseme.apps.service.wire import answer, naming
from polyseme.document import Passage
from polyseme.errors import OptionError
from polyseme.options import ACCEPTS, METHODS, one_of
from polyseme.tagger import Tagger


class Workers:
    """Each method has its own queue, so that a slow one doesn't hold up the others."""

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
        self._shared = replace(options, fusion=None, backoff=None, param=None, encoder=None)
        self._queues = {method: BatchQueue() for method in self.methods}
        self._tagger = cache(self._load)
        self._max_queue = policy.max_queue
        self.queued = 0

    def _load(self, method: str) -> Tagger:
        return (
            self.default if method == self.default.method else replace(self._shared, method=method).tagger(1)
        )

    async def run(
        self,
        method: str | None,
        key: Hashable,
        call: Callable[[Tagger, Iterable[Passage]], Iterable[Any]],
        passages: list[Passage],
        record: Callable[[Any], Any],
    ) -> Response:
        """Requests with the same method and `key` may share one `call`. `record` makes JSON of each result."""
        with naming("query.method"):
            method = one_of("method of this service", method or self.default.method, self.methods)
        if self.queued >= self._max_queue:
            raise HTTPException(
                429,
                f"The queue is at its limit of {self._max_queue:,} requests. Try again.",
                {"Retry-After": "1"},
            )
        job = Job(
            key, partial(self._call, method, call), passages, lambda found: answer([*map(record, found)])
        )
        self.queued += 1
        try:
            return await self._queues[method].submit(job)
        except BadDocument as error:
            # The tagger's messages are written for the command line.
            field = "lang" if "--lang" in str(error) else "targets"
            message = str(error).replace("--lang", '"lang"')
            raise HTTPException(422, f"body[{error.number}].{field}: {message}") from None
        finally:
            self.queued -= 1

    def _call(
        self,
        method: str,
        call: Callable[[Tagger, Iterable[Passage]], Iterable[Any]],
        passages: Iterable[Passage],
    ) -> Iterable[Any]:
        return call(self._tagger(method), passages)
