"""No client holds up the others: not by a long text, a new language, or a connection that it leaves open."""

import json
import shutil
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
import pytest
from outside import absent

from polyseme import Tagger
from polyseme.apps.service.policy import Policy
from polyseme.storage import interruption

DOG = [{"text": "A dog.", "lang": "en"}]


@pytest.fixture
def held(monkeypatch):
    """A request whose text has `hold` stays in the tagger until it is released or abandoned."""
    events = {name: threading.Event() for name in ("entered", "release", "abandoned")}
    tag_many = Tagger.tag_many

    def holding(self, texts):
        texts, check = list(texts), interruption.checker()
        if any("hold" in passage.text for passage in texts):
            events["entered"].set()
            for _ in range(6000):
                try:
                    check()
                except interruption.Abandoned:
                    events["abandoned"].set()
                    raise
                if events["release"].wait(0.01):
                    break
        return tag_many(self, texts)

    monkeypatch.setattr(Tagger, "tag_many", holding)
    return events


def connect(client, sent=b""):
    connection = socket.create_connection((client.base_url.host, client.base_url.port), timeout=60)
    connection.sendall(sent)
    return connection


def request(body, missing=0):
    return f"POST /v1/tag HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body) + missing}\r\n\r\n{body}".encode()


def is_closed(connection):
    with connection, suppress(ConnectionResetError):
        return connection.recv(1) == b""
    return True


@pytest.mark.parametrize("slow", [{"text": "hold " * 30_000, "lang": "en"}, {"text": "hold", "lang": "de"}])
def test_a_sentence_is_answered_behind_a_long_text_or_a_first_use(serve, held, slow):
    with serve() as client, ThreadPoolExecutor(1) as pool:
        expected = client.post("/v1/tag", json=DOG).json()
        first = pool.submit(client.post, "/v1/tag", json=[slow])
        assert held["entered"].wait(60)
        assert client.post("/v1/tag", json=DOG).json() == expected and not first.done()
        held["release"].set()
        assert first.result().is_success


def test_a_request_whose_client_has_gone_is_dropped(serve, held):
    with serve() as client:
        with connect(client, request(json.dumps([{"text": "hold", "lang": "en"}]))):
            assert held["entered"].wait(60)
        assert held["abandoned"].wait(60)
        assert client.get("/health").json()["queued"] == 0


@pytest.mark.parametrize("sent", [b"", b"POST /v1/tag HT", request("[", missing=9)])
def test_idle_and_half_sent_connections_time_out(serve, monkeypatch, caplog, sent):
    monkeypatch.setattr("polyseme.apps.service.connections.SILENT_SECONDS", 0.1)
    with serve() as client:
        assert is_closed(connect(client, sent))
    assert not caplog.text


def test_idle_connections_make_room(serve, monkeypatch):
    monkeypatch.setattr("polyseme.apps.service.server.SPARE_CONNECTIONS", 10)
    with serve(Policy(max_queue=2)) as client, ExitStack() as stack:
        idle = [stack.enter_context(connect(client)) for _ in range(30)]
        assert client.get("/health").is_success and client.post("/v1/tag", json=DOG).is_success
        assert is_closed(idle[0])


def test_a_half_sent_body_does_not_hold_up_the_shutdown(serve, monkeypatch, caplog):
    monkeypatch.setattr("polyseme.apps.service.connections.SILENT_SECONDS", 600)
    with serve() as client:
        half = connect(client, request("[", missing=9))
        assert client.get("/health").is_success
    assert is_closed(half) and not caplog.text


def test_a_document_of_no_clear_language_fails_no_other(client):
    documents = [{"text": "xq zzv"}, {"text": "The old dog slept in the garden."}]
    assert [each["lang"] for each in client.post("/v1/tag", json=documents).json()] == ["en", "en"]


def test_behind_nginx_under_a_prefix(serve, tmp_path):
    nginx = shutil.which("nginx", path="/usr/sbin:/usr/bin:/usr/local/bin") or absent("nginx")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with serve(Policy(hosts=("wsd.example",))) as client:
        scratch = "".join(
            f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ access_log off; {scratch}"
            f"server {{ listen 127.0.0.1:{port}; location /wsd/ {{ proxy_pass {client.base_url}/; "
            "proxy_set_header Host $host; } } }"
        )
        command = [nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"]
        with subprocess.Popen(command) as proxy, ExitStack() as stack:
            stack.callback(proxy.terminate)
            for _ in range(600):
                if not (tmp_path / "pid").exists():
                    time.sleep(0.05)
            headers = {"Host": "wsd.example", "Origin": "https://wsd.example"}
            outer = stack.enter_context(
                httpx.Client(
                    base_url=f"http://127.0.0.1:{port}/wsd", headers=headers, trust_env=False, timeout=300
                )
            )
            assert outer.post("/v1/tag", json=DOG).json() == client.post("/v1/tag", json=DOG).json()
            assert outer.get("/").is_success and outer.get("/page/main.js").is_success
            assert (
                outer.post("/v1/tag", json=DOG, headers={"Origin": "https://other.example"}).status_code
                == 403
            )
