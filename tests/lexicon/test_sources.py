"""Tiny packages with their own pins, in folders and on a loopback server."""

import io
import os
import random
import runpy
import socket
import subprocess
import sys
import tarfile
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from polyseme.errors import DataError, OptionError
from polyseme.lexicon import remote, sources
from polyseme.lexicon.packages import Catalogue, Package, digest
from polyseme.lexicon.sources import DEFAULT_PACKAGES, corpora

CONTENT = {
    "toy-birds": {"a.tab": b"wren\n", "deep/b.tab": random.Random(0).randbytes(150_000)},
    "toy-fish": {"c.tab": b"cod\n"},
}
NAMES = list(CONTENT)
ARCHIVE = "/channel/noarch/toys.tar.bz2"


def zipped(name, **changes):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in (CONTENT[name] | {"README": b"not read"} | changes).items():
            archive.writestr(f"{name}/{path}", content)
    return buffer.getvalue()


def unzipped(folder, name, **changes):
    zipfile.ZipFile(io.BytesIO(zipped(name, **changes))).extractall(folder / "corpora")
    return folder


@pytest.fixture(scope="module")
def archive():
    """Many bzip2 blocks, with each wanted file between fillers that span several."""
    buffer, noise = io.BytesIO(), random.Random(1)
    with tarfile.open(fileobj=buffer, mode="w:bz2", compresslevel=1) as tar:
        for name, files in CONTENT.items():
            for path, content in files.items():
                for member, data in [
                    (f"other/{path}", noise.randbytes(450_000)),
                    (f"{name}/{path}", content),
                ]:
                    info = tarfile.TarInfo(f"lib/corpora/{member}")
                    info.size = len(data)
                    tar.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


@pytest.fixture(scope="module")
def catalogue(archive):
    packages = {
        name: Package(
            name, r"[a-z/]+\.tab", len(files), digest({p: sha256(c).hexdigest() for p, c in files.items()})
        )
        for name, files in CONTENT.items()
    }
    plain = Catalogue(packages, "the-publisher", "unused", "noarch/toys.tar.bz2", "lib/corpora")
    index = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "index_archive.py"))
    found = index["stretches"](archive, plain)
    return plain._replace(packages={name: p._replace(stretches=found[name]) for name, p in packages.items()})


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        body = server.files.get(self.path)
        if body is None:
            return self.send_error(404)
        partial = server.ranges and "Range" in self.headers
        if partial:
            first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
            body = body[first : last + 1]
        server.sent.append((self.path, len(body)))
        self.send_response(206 if partial else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if self.path in server.cut else body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch, archive):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files = {f"/zips/{name}.zip": zipped(name) for name in NAMES} | {ARCHIVE: archive}
        server.sent, server.cut, server.ranges = [], set(), True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("POLYSEME_NLTK_MIRROR", f"http://127.0.0.1:{server.server_port}/zips/")
        monkeypatch.setenv("POLYSEME_CONDA_CHANNEL", f"http://127.0.0.1:{server.server_port}/channel")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("POLYSEME_OFFLINE", raising=False)
        monkeypatch.delenv("NLTK_DATA", raising=False)
        yield server
        server.shutdown()


@pytest.fixture
def closed():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{unused.getsockname()[1]}"


@pytest.fixture
def get(tmp_path, catalogue):
    def get(names=NAMES, nltk_data=None):
        return {
            name: dict(files)
            for name, files in corpora(tmp_path / "home", names, nltk_data, catalogue).items()
        }

    return get


def kept(tmp_path):
    return sorted(path.name for path in (tmp_path / "home" / "corpora").iterdir() if path.suffix != ".lock")


def test_local_folders_and_zips_need_no_network(tmp_path, get, server, monkeypatch):
    (tmp_path / "toy-fish.zip").write_bytes(zipped("toy-fish"))
    monkeypatch.setenv("NLTK_DATA", str(unzipped(tmp_path / "nltk", "toy-birds")))
    assert get(nltk_data=tmp_path) == CONTENT
    assert not server.sent
    assert not (tmp_path / "home").exists()


def test_the_search_path_is_nltks():
    script = (
        "import nltk, pathlib; from polyseme.lexicon.sources import nltk_folders; "
        "assert nltk_folders() == list(map(pathlib.Path, nltk.data.path))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_local_copy_that_differs_is_passed_over(tmp_path, get, server):
    unzipped(tmp_path, "toy-birds", **{"a.tab": b"crow\n"})
    unzipped(tmp_path, "toy-fish")
    assert get(nltk_data=tmp_path) == CONTENT
    assert [path for path, _ in server.sent] == ["/zips/toy-birds.zip"]


def test_a_file_that_changes_after_the_check_is_refused(tmp_path, catalogue):
    files = corpora(tmp_path / "home", ["toy-fish"], unzipped(tmp_path, "toy-fish"), catalogue)["toy-fish"]
    assert files.get("README") is None
    (tmp_path / "corpora" / "toy-fish" / "c.tab").write_bytes(b"eel\n")
    with pytest.raises(DataError, match="changed while in use"):
        files["c.tab"]


def test_zips_are_downloaded_once_and_only_needed_files_are_kept(tmp_path, get, server):
    assert get() == get() == CONTENT
    assert [path for path, _ in server.sent] == ["/zips/toy-birds.zip", "/zips/toy-fish.zip"]
    assert zipfile.ZipFile(tmp_path / "home" / "corpora" / "toy-fish.zip").namelist() == ["toy-fish/c.tab"]


def test_conda_takes_over_and_sends_only_the_needed_blocks(get, server, closed, archive, monkeypatch):
    monkeypatch.setenv("POLYSEME_NLTK_MIRROR", f"http://{closed}")
    assert get() == CONTENT
    assert 0 < sum(size for _, size in server.sent) < len(archive) / 2


def test_a_channel_without_ranges_sends_the_archive_once(tmp_path, get, server, closed, archive, monkeypatch):
    monkeypatch.setenv("POLYSEME_NLTK_MIRROR", f"http://{closed}")
    server.ranges = False
    assert get() == CONTENT
    assert server.sent == [(ARCHIVE, len(archive))]
    assert kept(tmp_path) == ["toy-birds.zip", "toy-fish.zip"]


@pytest.mark.parametrize(
    "body",
    [None, b"<html>Log in</html>", zipped("toy-birds", **{"a.tab": b"crow\n"})],
    ids=["absent", "portal", "altered"],
)
def test_conda_supplies_what_a_mirror_gets_wrong(get, server, body):
    server.files["/zips/toy-birds.zip"] = body
    assert get() == CONTENT
    assert {ARCHIVE, "/zips/toy-fish.zip"} <= {path for path, _ in server.sent}


@pytest.mark.parametrize("ranges", [True, False])
@pytest.mark.parametrize("fault", ["cut", "corrupt", "short"])
def test_a_failed_download_keeps_nothing_and_the_next_one_works(
    tmp_path, get, server, archive, fault, ranges
):
    server.ranges = ranges
    server.cut = {"/zips/toy-birds.zip", ARCHIVE} if fault == "cut" else {"/zips/toy-birds.zip"}
    if fault == "corrupt":
        server.files[ARCHIVE] = archive[:450_000] + bytes(1000) + archive[451_000:]
    elif fault == "short":
        server.files[ARCHIVE] = archive[:550_000]
    with pytest.raises(DataError, match="--nltk-data"):
        get(["toy-birds"])
    assert kept(tmp_path) == []
    server.cut, server.files[ARCHIVE] = set(), archive
    assert get() == CONTENT


def test_an_interrupted_download_keeps_nothing(tmp_path, get, monkeypatch):
    def interrupted(*_):
        yield "a.tab", b"wren\n"
        raise KeyboardInterrupt

    monkeypatch.setattr(remote, "zipped_files", interrupted)
    with pytest.raises(KeyboardInterrupt):
        get()
    assert kept(tmp_path) == []


def test_a_damaged_download_and_a_killed_runs_scratch_are_replaced(tmp_path, get):
    get()
    zip_file = tmp_path / "home" / "corpora" / "toy-birds.zip"
    zip_file.write_bytes(zip_file.read_bytes()[:-30])
    zip_file.with_name(".toy-birds.zip.1234.part").write_bytes(b"half")
    assert get() == CONTENT
    assert kept(tmp_path) == ["toy-birds.zip", "toy-fish.zip"]


def test_concurrent_callers_share_one_download(get, server):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: get(), range(4))) == [CONTENT] * 4
    assert len(server.sent) == len(NAMES)


def test_offline_touches_no_server(get, server, monkeypatch):
    monkeypatch.setenv("POLYSEME_OFFLINE", "1")
    with pytest.raises(DataError, match=r"(?s)POLYSEME_OFFLINE.*--nltk-data"):
        get()
    assert not server.sent


def test_one_message_gives_each_cause_and_the_remedy(tmp_path, get, closed, monkeypatch):
    monkeypatch.setenv("POLYSEME_NLTK_MIRROR", f"http://me:secret@{closed}/zips")
    monkeypatch.setenv("POLYSEME_CONDA_CHANNEL", f"http://{closed}/channel")
    unzipped(tmp_path, "toy-fish", **{"c.tab": b"eel\n"})
    try:
        raise OSError("the caller's own trouble")
    except OSError:
        with pytest.raises(DataError) as raised:
            get(nltk_data=tmp_path)
    message = str(raised.value)
    for part in ("differs from the pinned", f"{closed}/zips", f"{closed}/channel", "refused", "--nltk-data"):
        assert part in message
    assert "secret" not in message
    assert "own trouble" not in message


def test_bad_arguments_are_named(tmp_path, get):
    with pytest.raises(OptionError, match="toy-frogs"):
        get(["toy-frogs"])
    with pytest.raises(DataError, match="nowhere isn't a folder"):
        get(nltk_data=tmp_path / "nowhere")
    (tmp_path / "home").touch()
    with pytest.raises(DataError, match="POLYSEME_HOME"):
        get()


def test_every_shipped_package_can_be_found_in_the_conda_archive(monkeypatch):
    monkeypatch.delenv("POLYSEME_CONDA_CHANNEL")
    shipped = Catalogue.shipped()
    assert set(DEFAULT_PACKAGES) <= set(shipped.packages)
    assert all(package.stretches for package in shipped.packages.values())
    assert remote.conda_url(shipped).endswith(f"/conda-forge/{shipped.conda_file}")


def test_nltk_data_may_name_several_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("NLTK_DATA", os.pathsep.join([str(tmp_path / "a"), "", str(tmp_path / "b")]))
    assert sources.nltk_folders()[:2] == [tmp_path / "a", tmp_path / "b"]
