"""The socket, and the server on it."""

import os
import socket

import uvicorn
from fastapi import FastAPI

from polyseme.apps.service.connections import Connection
from polyseme.apps.service.policy import Policy
from polyseme.errors import OptionError

SPARE_CONNECTIONS = 512
"""Beyond the queue's length. Each may hold a body that is still arriving, so these bound the memory."""
SHUTDOWN_SECONDS = 30


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, UnicodeError, TypeError) as error:
        # A name that doesn't resolve has a negative number, and one that is malformed has none.
        number = getattr(error, "errno", None) or -1
        cause = os.strerror(number) if number > 0 else "no such host"
        raise OptionError(
            f"Can't listen on {host!r}, port {port}: {cause}. Give another --port or --host."
        ) from error
    # Connections inherit this. Without it, a body waits some 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def server_for(app: FastAPI, policy: Policy) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        http=Connection,
        ws="none",
        # A look-up's word is in its URL.
        access_log=False,
        log_level="warning",
        server_header=False,
        limit_concurrency=policy.max_queue + SPARE_CONNECTIONS,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    return uvicorn.Server(config)
