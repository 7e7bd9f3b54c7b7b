"""File systems and files on a server, whose errors say whether it refused or couldn't be reached."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from polyseme.errors import DataError


class _Refusal(DataError, OSError):
    """A server answered, and said no. As an `OSError`, it costs one input and not the run."""


@contextmanager
def _explaining(url: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise
    except Exception as error:  # Each protocol's package has errors of its own.
        reason = str(getattr(error, "strerror", None) or error).rstrip(".") or type(error).__name__
        if not _is_answer(error):
            raise DataError(
                f"Can't reach {url}: {reason}. "
                "Check the address, the credentials and that the server is up; the same command resumes."
            ) from error
        remedy = (
            "Check the credentials, and what they allow there"
            if isinstance(error, PermissionError)
            else "Mend that"
        )
        refusal = _Refusal(f"Can't use {url}: {reason}. {remedy}; the same command resumes.")
        refusal.strerror = reason
        raise refusal from error


def _is_answer(error: Exception) -> bool:
    if isinstance(error, ConnectionError | TimeoutError) or not isinstance(error, OSError):
        return False
    # botocore's timeouts are of neither kind above, but `OSError`s with no number.
    return isinstance(error, PermissionError) or error.errno is not None


class _Remote:
    """Stands for a file system or a file on a server, and explains the errors of each of its methods."""

    def __init__(self, target: Any, url: str) -> None:
        self._target = target
        self._url = url

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._target, name)

        def call(*arguments: Any, **options: Any) -> Any:
            with _explaining(self._url):
                return found(*arguments, **options)

        return call if callable(found) else found


class RemoteSystem(_Remote):
    def __getattr__(self, name: str) -> Any:
        # A remembered listing hides a file that has changed since. It also describes a file in other words
        # than the server does, so that one would seem to change when the listing is forgotten.
        self._target.invalidate_cache()
        return super().__getattr__(name)


class RemoteFile(_Remote):
    def __enter__(self) -> "RemoteFile":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[bytes]:
        return iter(self.readline, b"")

    def abandon(self) -> None:
        """End an upload with no object. Left open, the file would publish what it has on being collected."""
        try:
            with suppress(Exception):
                self._target.discard()
        finally:
            self._target.closed = True
