"""Where Polyseme keeps its data, and whether it may fetch more."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_ENVIRONMENT_LOCK = threading.RLock()


def data_home(home: str | os.PathLike[str] | None = None) -> Path:
    """The folder named, or else `POLYSEME_HOME`, or else the platform's user data folder."""
    if named := home or os.environ.get("POLYSEME_HOME"):
        return Path(named).expanduser().absolute()
    import platformdirs

    return platformdirs.user_data_path("polyseme", appauthor=False)


def offline() -> bool:
    return os.environ.get("POLYSEME_OFFLINE", "").lower() not in ("", "0", "false", "no")


@contextmanager
def environment(**values: str) -> Iterator[None]:
    """For libraries that take a setting only from a variable, and read it once. The caller's own come back."""
    with _ENVIRONMENT_LOCK:
        earlier = {name: os.environ[name] for name in values if name in os.environ}
        os.environ.update(values)
        try:
            yield
        finally:
            for name in values:
                del os.environ[name]
            os.environ.update(earlier)
