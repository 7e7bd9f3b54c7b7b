"""Where Polyseme keeps its data, and whether it may fetch more."""

import os
from pathlib import Path


def data_home(home: str | os.PathLike[str] | None = None) -> Path:
    """The folder named, or else `POLYSEME_HOME`, or else the platform's user data folder."""
    if named := home or os.environ.get("POLYSEME_HOME"):
        return Path(named).expanduser().absolute()
    import platformdirs

    return platformdirs.user_data_path("polyseme", appauthor=False)


def offline() -> bool:
    return os.environ.get("POLYSEME_OFFLINE", "").lower() not in ("", "0", "false", "no")
