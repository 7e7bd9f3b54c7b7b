from threading import Event
from types import SimpleNamespace

from polyseme.apps.corpus.cluster import _Cluster


def test_a_run_says_so_each_time_that_it_has_no_workers(monkeypatch):
    monkeypatch.setattr("polyseme.apps.corpus.cluster.RECOUNT_SECONDS", -1)
    workers, notes, counts = {}, [], []
    pool = _Cluster(SimpleNamespace(nthreads=lambda: workers), "tcp://127.0.0.1:9", notes.append)
    for threads in (0, 0, 1, 0, 0):
        workers["worker"] = threads
        pool.room()
        counts.append(len(notes))
    assert counts == [1, 1, 1, 2, 2]
    assert notes[0] == "Waiting for a worker to join tcp://127.0.0.1:9."


def test_so_does_one_whose_last_worker_left_with_a_result(monkeypatch):
    monkeypatch.setattr("polyseme.apps.corpus.cluster.RECOUNT_SECONDS", 0.01)
    noted = Event()
    pool = _Cluster(SimpleNamespace(nthreads=dict), "tcp://127.0.0.1:9", lambda _: noted.set())
    lost = SimpleNamespace(result=lambda: ["made again"] if noted.wait(10) else [])
    assert pool.result(lost, "a.txt") == ["made again"]
