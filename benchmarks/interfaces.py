"""The speed of spaCy, CoNLL-U and the service, each against `tag_many` on the same Europarl sentences.

Usage: python -m benchmarks.interfaces [--method NAME] [--sentences N] [--repeats N] [--fuzz N] [--json]

Every `time_*` function can be imported. Each expects its tagger or service to be warm.
"""

import argparse
import asyncio
import io
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from benchmarks.clocks import POLYSEME, Timing, timed
from benchmarks.texts import sentences
from polyseme import Passage, Tagger
from polyseme.display.rows import Style
from polyseme.formats import registry
from polyseme.formats.entry import Entry
from polyseme.formats.tagging import tag_entries

CLIENTS = 16


class Service(NamedTuple):
    url: str
    process: subprocess.Popen[str]


class Load(NamedTuple):
    timing: Timing
    latencies: list[float]
    statuses: list[int]
    bodies: list[bytes]


def time_tag_many(tagger: Tagger, texts: Sequence[str]) -> Timing:
    return timed(lambda: sum(1 for _ in tagger.tag_many(texts)))


def time_spacy(nlp: Any, texts: Sequence[str]) -> Timing:
    """With the pipeline's tokenizer, and whatever else it holds."""
    return timed(lambda: sum(1 for _ in nlp.pipe(texts)))


def as_conllu(tagger: Tagger, texts: Sequence[str]) -> bytes:
    """A document for each text, with forms, lemmas and tags but no senses."""
    results = ((Entry(Passage(document.text), 1), document) for document in tagger.tag_many(texts))
    tagged = b"".join(registry.write(results, "conllu", Style()))
    return re.sub(rb"\|Synset=.*", b"", re.sub(rb"\tSynset=.*", b"\t_", tagged))


def time_conllu(tagger: Tagger, treebank: bytes) -> Timing:
    """Reading, tagging and writing, as `polyseme tag` does them."""
    results = tag_entries(
        tagger.tag_many, registry.read(io.BytesIO(treebank), "conllu", name="input"), "input"
    )
    return timed(lambda: sum(map(len, registry.write(results, "conllu", Style()))))


@contextmanager
def serving(method: str | None, *options: str) -> Iterator[Service]:
    """`polyseme serve` in another process, on a free port of loopback."""
    command = [*POLYSEME, "serve", "--port", "0", *(["--method", method] if method else []), *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr
            said = ""
            while not (found := re.search(r"Listening on (\S+)\.", said)):
                if not (line := process.stderr.readline()):
                    raise RuntimeError(f"The service didn't start:\n{said}")
                said += line
            yield Service(found[1], process)
        finally:
            process.terminate()


def time_service(service: Service, texts: Sequence[str], clients: int = CLIENTS, lang: str = "en") -> Load:
    """Each client keeps one connection, and sends its next sentence when the last is answered."""
    import psutil

    address = urlsplit(service.url)
    jobs = iter(enumerate(json.dumps([{"text": text, "lang": lang}]).encode() for text in texts))
    answers: list[Any] = [None] * len(texts)

    # Bare streams, because an HTTP library would take much of the CPU that the server shares with its clients.
    async def client() -> None:
        reader, writer = await asyncio.open_connection(address.hostname, address.port)
        for number, body in jobs:
            began = time.perf_counter()
            head = f"POST /v1/tag HTTP/1.1\r\nHost: {address.netloc}\r\nContent-Length: {len(body)}\r\n\r\n"
            writer.write(head.encode() + body)
            headers = await reader.readuntil(b"\r\n\r\n")
            content = await reader.readexactly(int(re.findall(rb"(?i)content-length: (\d+)", headers)[0]))
            answers[number] = time.perf_counter() - began, int(headers.split()[1]), content
        writer.close()

    async def load() -> None:
        await asyncio.wait_for(asyncio.gather(*(client() for _ in range(clients))), 60 + len(texts))

    server = psutil.Process(service.process.pid)
    before = sum(server.cpu_times()[:2])
    seconds, cpu = timed(lambda: asyncio.run(load()))
    timing = Timing(seconds, cpu + sum(server.cpu_times()[:2]) - before)
    return Load(timing, *map(list, zip(*answers, strict=True)))


def command_line(method: str, texts: Sequence[str]) -> list[Any]:
    lines = "".join(json.dumps({"text": text, "lang": "en"}) + "\n" for text in texts)
    command = [*POLYSEME, "tag", "--method", method, "--input-format", "jsonl", "--format", "jsonl"]
    output = subprocess.run(command, input=lines.encode(), stdout=subprocess.PIPE, check=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def fuzz(
    url: str, examples: int, checks: str = "not_a_server_error", phases: str = "examples,coverage,fuzzing"
) -> subprocess.CompletedProcess[str]:
    """Schemathesis against the service's own OpenAPI document. It exits with 0 if every check held."""
    command = [sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()"]
    command += ["run", f"{url}/openapi.json", "--checks", checks, "--max-examples", str(examples)]
    command += ["--seed", "0", "--phases", phases, "--request-timeout", "120"]
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run(command, cwd=Path(folder), capture_output=True, text=True, timeout=900)


def measure(method: str | None, count: int, repeats: int, examples: int) -> dict[str, Any]:
    import spacy

    texts = sentences(count)
    nlp = spacy.blank("en")
    tagger = nlp.add_pipe("polyseme", config={"method": method}).tagger
    treebank = as_conllu(tagger, texts)
    loads: list[Load] = []
    with serving(tagger.method) as service:

        def serve() -> Timing:
            loads.append(time_service(service, texts))
            return loads[-1].timing

        interfaces = {
            "tag_many": lambda: time_tag_many(tagger, texts),
            "spaCy": lambda: time_spacy(nlp, texts),
            "CoNLL-U": lambda: time_conllu(tagger, treebank),
            "service": serve,
        }
        # They take turns, so that a busy moment hits all alike. The first round only fills the caches.
        rounds = [{name: run() for name, run in interfaces.items()} for _ in range(repeats + 1)][1:]
        loads.append(alone := time_service(service, texts[:200], clients=1))
        fuzzed = fuzz(service.url, examples) if examples else None
    if fuzzed and fuzzed.returncode:
        print(fuzzed.stdout, fuzzed.stderr, file=sys.stderr)
    expected = [[record] for record in command_line(tagger.method, texts)]
    return {
        "signature": tagger.signature,
        "sentences": len(texts),
        "timings": {
            name: Timing(
                *map(statistics.median, zip(*(each[name] for each in rounds), strict=True))
            )._asdict()
            for name in interfaces
        },
        "median_latency": statistics.median(alone.latencies),
        "requests": sum(len(load.statuses) for load in loads),
        "errors": sum(status != 200 for load in loads for status in load.statuses),
        "differing": sum(
            json.loads(a) != b for load in loads for a, b in zip(load.bodies, expected, strict=False)
        ),
        "fuzz_passed": fuzzed and fuzzed.returncode == 0,
    }


def report(figures: dict[str, Any]) -> Iterator[str]:
    count, base = figures["sentences"], figures["timings"]["tag_many"]
    yield f"{figures['signature']}, {count:,} sentences, caches warm\n"
    yield "| interface | sentences/s | of `tag_many` | bar | CPU ms/sentence | of `tag_many`, by CPU |"
    yield "|---|--:|--:|--:|--:|--:|"
    for (name, timing), bar in zip(figures["timings"].items(), ("", 0.8, 0.8, 0.6), strict=True):
        seconds, cpu = timing["seconds"], timing["cpu_seconds"]
        yield (
            f"| {name} | {count / seconds:,.0f} | {base['seconds'] / seconds:.2f} | {bar} "
            f"| {1000 * cpu / count:.2f} | {base['cpu_seconds'] / cpu:.2f} |"
        )
    yield f"\nThe service had {CLIENTS} clients, and its CPU time includes theirs."
    yield "Of {requests:,} requests, {errors} failed and {differing} differ from the command line.".format(
        **figures
    )
    yield f"One client, one sentence: median {1000 * figures['median_latency']:.1f} ms (bar: 30)."
    yield "Schemathesis: " + {None: "not run.", True: "no 5xx.", False: "FAILED."}[figures["fuzz_passed"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", help="by default, the default method")
    parser.add_argument("--sentences", type=int, default=2000)
    parser.add_argument("--repeats", type=int, default=3, help="the median round is reported")
    parser.add_argument(
        "--fuzz", type=int, default=50, help="schemathesis's examples for each route; 0 skips it"
    )
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    figures = measure(options.method, options.sentences, options.repeats, options.fuzz)
    print(json.dumps(figures) if options.json else "\n".join(report(figures)))


if __name__ == "__main__":
    main()
