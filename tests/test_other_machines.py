"""Networks with no way out, read-only containers, pipes, pools and interruptions."""

import json
import multiprocessing
import os
import pickle
import shutil
import signal
import ssl
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from outside import absent

from polyseme.storage import bundle
from polyseme.storage.home import data_home

COMMAND = [sys.executable, "-m", "polyseme"]
TEXT = "The bank raised its rates. Then the river rose."


def need(*command):
    if not shutil.which(command[0]) or subprocess.run([*command], capture_output=True).returncode:
        absent(f"`{' '.join(command)}` to work")


def test_a_warm_run_tries_no_connection_and_leaves_nothing_in_the_home(tmp_path):
    need("unshare", "--map-root-user", "--net", "strace", "-o", os.devnull, "true")
    subprocess.run([*COMMAND, "tag", TEXT], check=True, capture_output=True)
    home, trace = tmp_path / "home", tmp_path / "trace"
    home.mkdir()
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("XDG_", "ORT_", "CI", "HF_"))
    }
    # A pause, since an uploader would start in the background.
    script = f"import polyseme, time; print(polyseme.Tagger().translate({TEXT!r}, 'en').words[1].lemma); time.sleep(3)"
    traced = [
        "unshare",
        "--map-root-user",
        "--net",
        "strace",
        "-f",
        "-o",
        trace,
        "-e",
        "trace=connect,sendto,sendmmsg",
    ]
    environment = kept | {"HOME": str(home), "POLYSEME_HOME": str(data_home())}
    assert (
        subprocess.check_output([*traced, sys.executable, "-c", script], env=environment, text=True)
        == "bank\n"
    )
    assert "AF_INET" not in trace.read_text()
    assert list(home.rglob("*")) == []


def test_nothing_need_be_writable_and_a_prepared_folder_compiles_nothing(tmp_path):
    read_only = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    need(*read_only, "true")
    subprocess.run([*COMMAND, "download"], check=True, capture_output=True)
    package = os.path.dirname(bundle.__file__) + "/.."  # noqa: PTH120
    mounts = " && ".join(
        f"mount --bind '{p}' '{p}' && mount -o remount,bind,ro '{p}'"
        for p in (package, data_home(), tmp_path)
    )
    environment = os.environ | {"HOME": str(tmp_path), "POLYSEME_HOME": str(data_home())}
    script = (
        "import polyseme; from numba.core import event\n"
        "with event.install_recorder('numba:run_pass') as compiled:\n"
        f"    print(polyseme.Tagger().tag({TEXT!r}).words[1].sense.supersense, len(compiled.buffer))"
    )
    done = subprocess.run(
        [*read_only, f'{mounts} && exec "$0" -c "$1"', sys.executable, script],
        env=environment,
        capture_output=True,
        text=True,
    )
    assert (done.stderr, done.stdout.splitlines()[-1]) == ("", "noun.group 0")


@pytest.mark.parametrize("language", [["--lang", "en"], []])
def test_each_line_of_an_open_pipe_is_answered_before_the_next(language):
    command = [*COMMAND, "tag", "-m", "frequent", "--split", "line", "-f", "jsonl", *language]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        watchdog = threading.Timer(120, process.kill)
        watchdog.start()
        for line in ("xq zvk wpf jjq", "The kettle is on the stove.", "Tea"):
            print(line, file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["text"] == line
        process.stdin.close()
        assert process.wait() == 0
        watchdog.cancel()


def test_a_process_loads_a_pickled_tagger_once(tagger_for):
    tagger = tagger_for("en", "frequent")
    assert pickle.loads(pickle.dumps(tagger.tag)).__self__ is pickle.loads(pickle.dumps(tagger))
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert list(pool.imap(tagger.tag, [TEXT] * 3)) == [tagger.tag(TEXT)] * 3


@pytest.mark.parametrize("module", ["typer", "numpy", "numba", "onnxruntime"])
def test_ctrl_c_during_an_import_ends_the_command_and_leaves_no_file(tmp_path, module):
    script = f"""
import os, signal, sys
class Interrupting:
    def find_spec(self, name, *_):
        if name == {module!r}:
            try:
                signal.raise_signal(signal.SIGINT)
            except BaseException:
                pass  # As libraries do around optional imports.
sys.meta_path.insert(0, Interrupting())
from polyseme.__main__ import main
main()
"""
    command = [sys.executable, "-c", script, "tag", TEXT, "-o", tmp_path / "out.jsonl"]
    done = subprocess.run(
        command, capture_output=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    assert (done.returncode, done.stderr, list(tmp_path.iterdir())) == (130, b"", [])


@pytest.fixture
def tls_server(tmp_path):
    """Answers 404 on loopback, under a certificate that only its own file vouches for."""
    need("openssl", "version")
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = (
        "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run([*request.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)

    class Missing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

        do_HEAD = do_GET

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with HTTPServer(("127.0.0.1", 0), Missing) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"https://127.0.0.1:{server.server_port}", certificate
        server.shutdown()


@pytest.mark.parametrize(
    "fetch",
    [
        "from polyseme.model.pretrained import _locate; _locate('toy/encoder', 'main', 'config.json')",
        "from polyseme.lexicon import sources; sources.nltk_folders = list; sources.corpora(Path('home'), ['wordnet'])",
    ],
)
def test_one_variable_serves_both_downloads_and_a_certificate_failure_is_named(tls_server, tmp_path, fetch):
    address, certificate = tls_server
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.endswith(("_CA_BUNDLE", "_PROXY", "_proxy"))
    }
    environment |= dict.fromkeys(("HF_ENDPOINT", "POLYSEME_NLTK_MIRROR", "POLYSEME_CONDA_CHANNEL"), address)

    def error(**more):
        command = [sys.executable, "-c", f"from pathlib import Path; {fetch}"]
        done = subprocess.run(
            command,
            env=environment | {"HF_HOME": str(tmp_path), **more},
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        return done.stderr.rpartition("DataError")[2]

    assert "certificate is not trusted; set REQUESTS_CA_BUNDLE" in error()
    trusted = error(REQUESTS_CA_BUNDLE=str(certificate))
    assert "404" in trusted and "certificate" not in trusted


def test_a_damaged_bundle_is_not_mapped_while_it_is_replaced(tmp_path, monkeypatch):
    path, mapped, original = tmp_path / "a.safetensors", [], bundle.map_safetensors
    bundle.save(path, bundle.Bundle({}, {"value": 1}))
    path.write_bytes(path.read_bytes().replace(b": 1", b": 2"))
    monkeypatch.setattr(bundle, "map_safetensors", lambda path: mapped.append(path) or original(path))
    assert bundle.cached(path, lambda: bundle.Bundle({}, {"mapped": len(mapped)})).meta == {"mapped": 0}
