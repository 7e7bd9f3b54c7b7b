"""How long one sentence waits in the service, behind a request of a megabyte and behind a language's first use.

Usage: python -m benchmarks.fairness [--method NAME] [--lang CODE]

For a first use that compiles, name a language that this data folder hasn't seen.
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor

import httpx

from benchmarks.interfaces import serving
from benchmarks.texts import lines_of

SENTENCE = [{"text": "The bank raised its interest rates on Monday.", "lang": "en"}]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method")
    parser.add_argument("--lang", default="fi")
    options = parser.parse_args()
    slow = {
        "a megabyte": [{"text": " ".join(lines_of(200_000))[:1_000_000], "lang": "en"}],
        "a first use": [{"text": "Polyseme", "lang": options.lang}],
    }
    with serving(options.method) as service, httpx.Client(base_url=service.url, timeout=600) as client:
        expected = client.post("/v1/tag", json=SENTENCE).content
        for name, body in slow.items():
            with ThreadPoolExecutor(1) as pool:
                began, waits = time.perf_counter(), []
                pending = pool.submit(client.post, "/v1/tag", json=body)
                while not pending.done():
                    time.sleep(0.1)
                    answer = client.post("/v1/tag", json=SENTENCE)
                    assert answer.content == expected
                    waits.append(answer.elapsed.total_seconds())
                pending.result().raise_for_status()
            took, median = time.perf_counter() - began, sorted(waits)[len(waits) // 2]
            print(f"behind {name} ({took:.1f} s): median {median:.3f} s, longest {max(waits):.3f} s")


if __name__ == "__main__":
    main()
