"""Settings for the processes that are ours alone. The library never changes its host's."""

import gc
import os
import signal
import sys
from contextlib import suppress

from polyseme.storage.files import unfinished

YOUNG_OBJECTS = 50_000


def collect_seldom() -> None:
    """Tagging makes many small objects and no cycles. At Python's default, looking for some takes a quarter of
    `graph`'s time."""
    gc.set_threshold(YOUNG_OBJECTS)


def stop_at_once() -> None:
    """Make Ctrl-C and SIGTERM end the process without an exception.

    Raised inside a library's import or a callback from C, one is swallowed, or aborts the process.
    """
    for number in (signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)


def _stop(number: int, _frame: object) -> None:
    for scratch in list(unfinished):
        with suppress(OSError):
            scratch.unlink()
    for child in getattr(sys.modules.get("multiprocessing.process"), "active_children", list)():
        child.kill()
    if os.isatty(2):
        os.write(2, b"\x1b[?25h\n")  # A progress bar hides the cursor.
    os._exit(128 + number)
