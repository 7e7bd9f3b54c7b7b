import signal
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from outside import need_extra
from typer.testing import CliRunner

from benchmarks.interfaces import serving
from polyseme import DataError, OptionError, Tagger
from polyseme.apps.cli import app
from polyseme.apps.service.policy import Policy

need_extra("serve", "fastapi")

DOG = [{"text": "dog", "lang": "en"}]


@pytest.mark.parametrize(
    "headers, status",
    [
        ({"Host": "localhost:1234"}, 200),
        ({"Host": "[::1]:1234", "Origin": "http://[::1]:1234"}, 200),
        ({"Host": "site.example"}, 403),
        ({"Host": "127.0.0.1.site.example"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "https://site.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_other_sites_and_foreign_hosts_are_refused(client, headers, status):
    response = client.post("/v1/tag", json=DOG, headers=headers)
    assert response.status_code == status
    assert "access-control-allow-origin" not in response.headers


def test_another_site_may_link_to_the_page_but_not_frame_it(client):
    response = client.get("/", headers={"Sec-Fetch-Site": "cross-site"})
    assert response.is_success and "frame-ancestors 'none'" in response.headers["content-security-policy"]


def test_only_the_pages_own_files_are_served(client):
    assert client.get("/page/main.js").headers["content-type"].startswith("text/javascript")
    assert {client.get(path).status_code for path in ("/page/..%2Fapp.py", "/page/app.py", "/docs")} == {404}


def test_a_key_and_a_proxys_name(serve):
    with serve(Policy(api_key="sesame", hosts=("Senses.example",))) as client:

        def status(**headers):
            return client.post("/v1/tag", json=DOG, headers=headers).status_code

        assert [status(), status(Authorization="Bearer sesam"), status(Authorization=b"Bearer \xff")] == [
            401
        ] * 3
        assert status(Authorization="Bearer sesame") == status(**{"X-API-Key": "sesame"}) == 200
        assert (
            status(Authorization="Bearer sesame", Host="senses.example", Origin="https://senses.example")
            == 200
        )
        assert client.get("/v1/lexicon?q=dog").status_code == 401
        assert client.get("/health").is_success and client.get("/openapi.json").json()["security"]


def test_size_limits(serve):
    with serve(Policy(max_body=200)) as client:
        assert client.post("/v1/tag", content="[]".ljust(200)).json() == []
        for body in ("[]".ljust(201), iter([b"[", b" " * 200, b"]"])):
            response = client.post("/v1/tag", content=body)
            assert response.status_code == 413 and "200 bytes" in response.json()["detail"]
        overlapping = [{"text": "a" * 70, "targets": [{"start": 0, "end": 70}] * 3}]
        assert client.post("/v1/tag", json=overlapping).json()["detail"].startswith("targets: ")


def test_a_full_queue_refuses_and_recovers(serve, monkeypatch):
    entered, release, tag_many = threading.Event(), threading.Event(), Tagger.tag_many

    def held(self, texts):
        entered.set()
        assert release.wait(60)
        return tag_many(self, texts)

    with serve(Policy(max_queue=1)) as client, ThreadPoolExecutor(1) as pool:
        monkeypatch.setattr(Tagger, "tag_many", held)
        first = pool.submit(client.post, "/v1/tag", json=DOG)
        assert entered.wait(60)
        refused, health = client.post("/v1/tag", json=DOG), client.get("/health")
        release.set()
        assert (refused.status_code, refused.headers["retry-after"], health.json()["queued"]) == (429, "1", 1)
        assert first.result().is_success and client.post("/v1/tag", json=DOG).is_success


def test_requests_load_one_tagger_for_each_method_and_no_encoder(serve, monkeypatch):
    with serve(method="degree", backoff="none") as client:
        built, init = [], Tagger.__init__
        monkeypatch.setattr(
            Tagger, "__init__", lambda self, **kw: built.append(kw["method"]) or init(self, **kw)
        )
        for query in ("method=frequent&top=2", "method=FREQUENT&top=3&lang=en-GB", "lang=en&top=4"):
            assert client.post(f"/v1/tag?{query}", json=DOG).is_success
        assert built == ["frequent"]
        assert not {"joint", "joint-large"} & set(client.get("/v1/options").json()["methods"])


@pytest.mark.parametrize("kind, status", [(KeyError, 500), (DataError, 503)])
def test_a_failure_is_answered_and_logs_no_text(client, monkeypatch, caplog, kind, status):
    def fail(self, texts):
        raise kind(next(iter(texts)).text)

    monkeypatch.setattr(Tagger, "tag_many", fail)
    assert client.post("/v1/tag", json=[{"text": "confidential"}]).status_code == status
    assert "confidential" not in caplog.text
    assert ("KeyError" in caplog.text) == (status == 500)


def test_the_command_serves_quietly_and_stops_on_ctrl_c():
    with serving("frequent") as (url, process), httpx.Client(base_url=url, trust_env=False) as client:
        assert url.startswith("http://127.0.0.1:")
        assert client.post("/v1/tag", json=DOG).json()[0]["words"][0]["synset"] == "02084071-n"
        assert client.get("/v1/lexicon?q=confidential").is_success
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait(60)) == ("", 130)


def run_serve(*arguments):
    CliRunner().invoke(app, ["serve", "--method=frequent", *arguments], catch_exceptions=False)


class WouldListen(Exception):
    pass


@pytest.mark.parametrize(
    "arguments, outcome",
    [
        (["--host=0.0.0.0"], OptionError),
        (["--host="], OptionError),
        (["--host=::", "--api-key= "], OptionError),
        (["--host=0.0.0.0", "--api-key=sesame", "--no-auth"], OptionError),
        (["--host=0.0.0.0", "--api-key=sesame"], WouldListen),
        (["--host=0.0.0.0", "--no-auth"], WouldListen),
        (["--host=[::1]"], WouldListen),
    ],
)
def test_beyond_loopback_needs_a_key_or_an_opt_out(monkeypatch, arguments, outcome):
    def listen(host, port):
        raise WouldListen

    monkeypatch.delenv("POLYSEME_API_KEY", raising=False)
    monkeypatch.setattr("polyseme.apps.service.server.listen", listen)
    with pytest.raises(outcome, match="--no-auth" if outcome is OptionError else None):
        run_serve(*arguments)


def test_what_stops_it_starting_is_named(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(OptionError, match="another --port"):
        run_serve(f"--port={taken.getsockname()[1]}")
    with pytest.raises(OptionError, match="one client's text"):
        run_serve("--port=0", "--pool=input")
    monkeypatch.delitem(sys.modules, "polyseme.apps.service.app")
    monkeypatch.setitem(sys.modules, "fastapi", None)
    with pytest.raises(OptionError, match=r'pip install "\.\[serve\]"'):
        run_serve("--port=0")
