"""HTTP connections that time out. Uvicorn's own wait for ever for a first or an unfinished request."""

import asyncio

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

SILENT_SECONDS = 10.0
"""Without a byte, while a request is awaited or unfinished."""
REQUEST_SECONDS = 60.0
"""For a whole request to arrive, and for its client to take the answer."""


class Connection(HttpToolsProtocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._heard = self._since = self.loop.time()
        self._timer = self.loop.call_later(SILENT_SECONDS, self._check)
        # At the limit from which Uvicorn answers 503, the client that has kept us waiting longest makes room.
        if len(self.connections) >= (self.limit_concurrency or 0):
            others = (each for each in self.connections if isinstance(each, Connection) and each is not self)
            if idle := [each for each in others if each._awaits_client()]:
                min(idle, key=lambda each: each._since)._drop()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._heard = self.loop.time()
        super().data_received(data)

    def on_response_complete(self) -> None:
        self._heard = self._since = self.loop.time()
        super().on_response_complete()

    def shutdown(self) -> None:
        if self.cycle and self.cycle.more_body and not self.cycle.response_started:
            self._drop()
        else:
            super().shutdown()

    def _awaits_client(self) -> bool:
        return not self.cycle or self.cycle.response_complete or self.cycle.more_body

    def _check(self) -> None:
        now, unsent = self.loop.time(), self.transport.get_write_buffer_size()
        late = now - self._since >= REQUEST_SECONDS or (now - self._heard >= SILENT_SECONDS and not unsent)
        if late and self._awaits_client():
            self._drop()
        else:
            self._timer = self.loop.call_later(SILENT_SECONDS / 10, self._check)

    def _drop(self) -> None:
        self.connections.discard(self)
        self.transport.abort()
