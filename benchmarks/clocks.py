"""The time of a function, and the time and memory of a `polyseme` command."""

import gc
import os
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

POLYSEME = [sys.executable, "-m", "polyseme"]
# A child's peak counts the memory of the process that it was forked from, so a small one starts it.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, peak / 1e6)
"""


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float


def timed(work: Callable[[], Any]) -> Timing:
    # Or this work would pay for collecting what the last left, and for scanning what is still in use.
    gc.collect()
    gc.freeze()
    began, cpu = time.perf_counter(), time.process_time()
    work()
    timing = Timing(time.perf_counter() - began, time.process_time() - cpu)
    gc.unfreeze()
    return timing


def command_cost(*arguments: object, **environment: str) -> Cost:
    command = [sys.executable, "-c", LAUNCHER, *POLYSEME, *map(str, arguments)]
    ran = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    if ran.returncode:
        raise RuntimeError(ran.stderr)
    return Cost(*map(float, ran.stdout.split()))
