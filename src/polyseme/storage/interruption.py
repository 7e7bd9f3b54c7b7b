"""Lets another thread stop a long job, as the service does when a request's client has gone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_abandoned: ContextVar[Callable[[], bool]] = ContextVar("abandoned", default=bool)


class Abandoned(Exception):
    """Nobody waits for the result any more."""


@contextmanager
def unless(abandoned: Callable[[], bool]) -> Iterator[None]:
    token = _abandoned.set(abandoned)
    try:
        yield
    finally:
        _abandoned.reset(token)


def checker() -> Callable[[], None]:
    """A function that raises `Abandoned` once this thread's job is. Any thread may call it."""
    abandoned = _abandoned.get()

    def check() -> None:
        if abandoned():
            raise Abandoned

    return check
