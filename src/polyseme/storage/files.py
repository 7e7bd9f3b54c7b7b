"""Writing a file so that readers see either the old content or all of the new."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

unfinished: set[Path] = set()
"""The scratch files being written, for a process that is stopped to remove."""


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes `path`'s place, and its permissions, if the block succeeds."""
    scratch = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    unfinished.add(scratch)
    try:
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
        unfinished.discard(scratch)


def is_writable(folder: Path) -> bool:
    """Whether files can be made in a folder, which needn't exist yet."""
    return os.access(next(path for path in (folder, *folder.parents) if os.path.exists(path)), os.W_OK)  # noqa: PTH110
