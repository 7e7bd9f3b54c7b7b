import asyncio
import threading

import pytest

from polyseme import InputError, Passage
from polyseme.apps.service.batching import BadDocument, BatchQueue, Job, run_together

BATCH_CHARS = 100


def job(run, *texts, key=0):
    return Job(key, run, [Passage(text) for text in texts], list)


def test_what_waits_runs_together_and_nothing_waits_for_more():
    calls, entered, release = [], threading.Event(), threading.Event()

    def run(passages):
        calls.append([passage.text[:1] for passage in passages])
        entered.set()
        assert release.wait(60)
        return [text.upper() for text in calls[-1]]

    async def clients():
        lane = BatchQueue(1, BATCH_CHARS)
        first = asyncio.create_task(lane.submit(job(run, "a")))
        assert await asyncio.to_thread(entered.wait, 60)
        jobs = [
            job(run, "b", "c"),
            job(run, "d", key=1),
            job(run, "e" * BATCH_CHARS),
            job(run),
            job(run, "f"),
        ]
        later = [asyncio.create_task(lane.submit(each)) for each in jobs]
        await asyncio.sleep(0)
        release.set()
        return await asyncio.gather(first, *later)

    assert asyncio.run(clients()) == [["A"], ["B", "C"], ["D"], ["E"], [], ["F"]]
    assert calls == [["a"], ["b", "c", "f"], ["d"], ["e"]]


@pytest.mark.parametrize("reads_ahead", [False, True])
def test_a_failure_reaches_only_the_job_that_caused_it(reads_ahead):
    def each(passages):
        for passage in passages:
            if passage.text in ("bad", "bug"):
                raise InputError("bad") if passage.text == "bad" else KeyError("bug")
            yield passage.text

    def run(passages):
        return list(each(passages)) if reads_ahead else each(passages)

    jobs = [job(run, "a"), job(run, "b", "bad"), job(run, "c"), job(run, "bug"), job(run, "d", "e")]
    a, bad, c, bug, d = run_together(jobs)
    assert (a, c, d) == (["a"], ["c"], ["d", "e"])
    assert isinstance(bad, BadDocument) and isinstance(bug, KeyError)
    assert reads_ahead or bad.number == 1
