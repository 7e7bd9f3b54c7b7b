"""Real processes. A stopped worker holds a chunk, so a run is sure to be halfway when something is killed."""

import gzip
import json
import resource
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress

import psutil
import pytest
from distributed import Client

from polyseme import DataError, OptionError

PATIENCE = 120
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
TEXT = "".join(f"Dog {count}.\n\n" for count in range(7_500))


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return value


@contextmanager
def running(*arguments, **options):
    with psutil.Popen([sys.executable, "-m", *map(str, arguments)], text=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                for child in process.children(recursive=True):
                    child.kill()
                process.kill()


def batch(corpus, *options, **more):
    settings = ("--method", "frequent", "--lang", "en", *options)
    return running(
        "polyseme", "batch", corpus.input, corpus.output, *settings, stderr=subprocess.PIPE, **more
    )


def finish(process, status=0):
    printed = process.communicate(timeout=PATIENCE)[1]
    assert process.returncode == status and "Traceback" not in printed, printed
    return printed


def listening(*processes):
    found = (connection for process in processes for connection in process.net_connections("inet"))
    return {connection.laddr.ip for connection in found if connection.status == psutil.CONN_LISTEN}


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def expected(corpus):
    corpus.add("a.txt.gz", gzip.compress(TEXT.encode("utf-16")))
    return {"a.txt.gz.jsonl": corpus.tag("a.txt.gz")}


def stall_a_local_worker(corpus, client):
    def workers():
        return [child for child in client.children() if "--multiprocessing-fork" in child.cmdline()]

    stalled = until(workers)[0]
    stalled.suspend()
    until(corpus.parts)
    assert not corpus.outputs()
    assert not listening(client, *workers())
    return stalled, workers()


def test_a_local_worker_is_killed(corpus, expected):
    with batch(corpus, "--workers", 2) as client:
        stalled, _ = stall_a_local_worker(corpus, client)
        with pytest.raises(DataError, match="Another run"):
            corpus.batch()
        stalled.kill()
        finish(client)
    assert corpus.outputs() == expected


def test_workers_that_start_ahead_change_neither_results_nor_errors(corpus):
    corpus.add("a.txt", (" " * 60).join(TEXT.split(" ")))
    with batch(corpus, "--workers", 2, "--lexicons", "absent") as client:
        assert finish(client, 2).count("absent") == 1
    with batch(corpus, "--workers", 2) as client:
        finish(client)
    assert corpus.outputs() == {"a.txt.jsonl": corpus.tag("a.txt")}


@pytest.mark.parametrize(("number", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_local_workers_end_with_the_run(corpus, expected, number, status):
    # A shell makes a background job ignore SIGINT, and its children inherit that.
    interruptible = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with batch(corpus, "--workers", 2, **interruptible) as client:
        stalled, workers = stall_a_local_worker(corpus, client)
        client.send_signal(number)
        with suppress(psutil.NoSuchProcess):
            stalled.resume()
        finish(client, status)
        until(lambda: all(map(gone, workers)))
    corpus.batch()
    assert corpus.outputs() == expected


class Cluster:
    def __init__(self, scheduler, address, stack):
        self.scheduler, self.address, self._stack = scheduler, address, stack
        self.client = stack.enter_context(Client(address, set_as_default=False, timeout=PATIENCE))
        self.workers = []

    def fill(self):
        self.workers = [worker for worker in self.workers if not gone(worker)]
        while len(self.workers) < 2:
            command = ("dask", "worker", self.address, *LOOPBACK, "--no-nanny", "--nthreads", 1)
            self.workers.append(self._stack.enter_context(running(*command)))
        self.client.wait_for_workers(2, PATIENCE)


@pytest.fixture(scope="module")
def started_cluster(tmp_path_factory):
    file = tmp_path_factory.mktemp("dask") / "scheduler.json"
    with ExitStack() as stack:
        command = ("dask", "scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", file)
        scheduler = stack.enter_context(running(*command))
        until(lambda: file.exists() and file.read_text().endswith("}"))
        yield Cluster(scheduler, json.loads(file.read_text())["address"], stack)


@pytest.fixture
def cluster(started_cluster):
    started_cluster.fill()
    return started_cluster


def test_a_clusters_client_is_killed(corpus, expected, cluster):
    cluster.workers[0].suspend()
    with batch(corpus, "--scheduler", cluster.address) as client:
        until(corpus.parts)
        assert not listening(client)
        assert listening(cluster.scheduler, *cluster.workers) == {"127.0.0.1"}
        client.kill()
    cluster.workers[0].resume()
    assert not corpus.outputs()
    corpus.batch("--scheduler", cluster.address)
    assert corpus.outputs() == expected


@pytest.mark.parametrize("room", ["no part", "all but the output"])
def test_the_disk_fills(corpus, expected, cluster, room):
    limit = 5_000 if room == "no part" else len(expected["a.txt.gz.jsonl"]) // 2
    limited = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))}
    with batch(corpus, "--scheduler", cluster.address, **limited) as client:
        assert "the same command resumes" in finish(client, 1)
    assert not corpus.outputs()
    assert len(corpus.parts()) == (0 if room == "no part" else 8)
    assert not list(corpus.output.glob("_polyseme/scratch/*"))
    corpus.batch("--scheduler", cluster.address)
    assert corpus.outputs() == expected


def test_a_worker_that_differs_is_refused(corpus, expected, cluster):
    def set_version(version):
        import polyseme.tagger

        old, polyseme.tagger.__version__ = polyseme.tagger.__version__, version
        return old

    (other, _) = addresses = list(cluster.client.nthreads())
    version = cluster.client.run(set_version, "0.0.0", workers=addresses[:1])[other]
    try:
        with pytest.raises(DataError, match=f"{other} is refused.*version:0.0.0"):
            corpus.batch("--scheduler", cluster.address, "--seed", 1)
    finally:
        cluster.client.run(set_version, version, workers=[other])
    assert not corpus.outputs()
    assert not any(b"0.0.0" in part.read_bytes() for part in corpus.parts())


def test_a_clusters_worker_is_killed(corpus, expected, cluster):
    cluster.workers[0].suspend()
    with batch(corpus, "--scheduler", cluster.address) as client:
        until(corpus.parts)
        cluster.workers[0].kill()
        finish(client)
    until(lambda: len(cluster.client.nthreads()) == 1)
    assert corpus.outputs() == expected


def test_an_address_that_is_none(corpus):
    corpus.add("a.txt", "A dog.")
    with pytest.raises(OptionError, match="dask scheduler"):
        corpus.batch("--scheduler", "carrier-pigeon://127.0.0.1")
