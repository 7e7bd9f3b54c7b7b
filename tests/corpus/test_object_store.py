"""S3, played by a file system in memory that has the habits of s3fs. No connection is made."""

import gc
import gzip
import io
import sys
from collections import Counter
from importlib import import_module

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from fsspec.spec import AbstractBufferedFile, AbstractFileSystem

from polyseme import DataError, InputError, OptionError

TEXT = "".join(f"The dog saw {count} cats.\n\n" for count in range(9)).encode()
REGISTRY = import_module("fsspec.registry")._registry


class Unreachable(Exception):
    """Like botocore's errors, it is no `OSError`."""


class Server:
    def __init__(self):
        self.buckets, self.objects, self.requests = {"b"}, {}, Counter()
        self.on_request = lambda verb, path: None

    def ask(self, verb, path):
        self.requests[verb] += 1
        self.on_request(verb, path)

    def fail(self, error, verb=None, ending=""):
        def on_request(asked, path):
            if verb in (None, asked) and path.endswith(ending):
                raise error

        self.on_request = on_request

    def outputs(self, folder="b/out/"):
        found = {
            path.removeprefix(folder): data for path, data in self.objects.items() if path.startswith(folder)
        }
        return {name: data for name, data in found.items() if not name.startswith("_polyseme/")}


class Object(AbstractBufferedFile):
    """Closing one that is being written publishes it, and so does collecting it."""

    def _fetch_range(self, start, end):
        self.fs.server.ask("get", self.path)
        return self.fs.server.objects[self.path][start:end]

    def _upload_chunk(self, final=False):
        if final:
            self.fs.server.ask("put", self.path)
            self.fs.server.objects[self.path] = self.buffer.getvalue()
        return final


class Store(AbstractFileSystem):
    protocol, cachable = "s3", False
    server: Server

    def split_path(self, path):
        bucket, _, key = path.partition("/")
        return bucket, key, None

    def call_s3(self, method, Bucket, **options):
        self.server.ask("list", Bucket)
        if Bucket not in self.server.buckets:
            raise FileNotFoundError("The specified bucket does not exist")

    def makedirs(self, path, exist_ok=False):
        self.server.buckets.add(self.split_path(path)[0])

    def invalidate_cache(self, path=None):
        for folder in list(self.dircache):
            if path is None or f"{path}/".startswith(f"{folder}/"):
                del self.dircache[folder]

    def _under(self, path):
        self.server.ask("list", path)
        names = (name.removeprefix(f"{path}/") for name in self.server.objects if name.startswith(f"{path}/"))
        return [self._described(name) for name in {f"{path}/{name.partition('/')[0]}" for name in names}]

    def _described(self, path):
        data = self.server.objects.get(path)
        kind = "directory" if data is None else "file"
        return {"name": path, "type": kind, "size": len(data or b""), "ETag": hash(data)}

    def ls(self, path, detail=True, **options):
        found = self.dircache[path] = self._under(path)
        return found if detail else [one["name"] for one in found]

    def info(self, path, **options):
        for listed in self.dircache.get(self._parent(path), ()):
            if listed["name"] == path:
                return listed
        self.server.ask("head", path)
        if path in self.server.objects or self._under(path):
            return self._described(path) | {"ContentType": None}
        raise FileNotFoundError(path)

    def exists(self, path, **options):
        try:
            return bool(self.info(path))
        except FileNotFoundError:
            return False

    def cat_file(self, path, **options):
        self.server.ask("get", path)
        if path not in self.server.objects:
            raise FileNotFoundError(path)
        return self.server.objects[path]

    def rm_file(self, path):
        self.server.ask("delete", path)
        self.server.objects.pop(path, None)

    def _open(self, path, mode="rb", **options):
        return Object(self, path, mode)


@pytest.fixture
def server(corpus, small_chunks, monkeypatch):
    monkeypatch.setitem(REGISTRY, "s3", Store)
    monkeypatch.setattr(Store, "server", Server(), raising=False)
    Store.server.objects["b/in/a.txt"] = TEXT
    corpus.input, corpus.output = "s3://b/in", "s3://b/out"
    return Store.server


def parquet():
    file = io.BytesIO()
    pq.write_table(pa.table({"text": ["A dog."] * 3}), file)
    return file.getvalue()


@pytest.mark.parametrize("format", ["jsonl", "parquet"])
def test_a_resumed_run_gives_the_bytes_of_a_local_one(corpus, server, tagged, tmp_path, format):
    files = {"a.txt": TEXT, "deep/b [1].txt.gz": gzip.compress(TEXT), "c.parquet": parquet(), "d.txt": b""}
    server.objects.update({f"b/in/{name}": data for name, data in files.items()})
    tagged.stop_at = 3
    corpus.batch("-f", format, status=130)
    assert not server.outputs()
    corpus.batch("-f", format)
    resumed = len(tagged)
    corpus.input, corpus.output = tmp_path / "in", tmp_path / "out"
    for name, data in files.items():
        corpus.add(name, data)
    corpus.batch("-f", format)
    assert server.outputs() == corpus.outputs()
    assert len(tagged) == 2 * resumed


def test_bad_records_are_reported(corpus, server):
    server.objects["b/in/b.jsonl"] = b"{\n"
    assert "b.jsonl, line 1" in corpus.batch(status=1)


def test_a_changed_input_is_noticed(corpus, server):
    corpus.batch()
    server.objects["b/in/a.txt"] = TEXT.replace(b"dog", b"fox")
    with pytest.raises(InputError, match=r"Changed in s3://b/in since the last run: a\.txt"):
        corpus.batch()


def test_an_input_that_changes_while_it_is_read_is_left_out(corpus, server):
    def change(verb, path):
        if verb == "put" and "/parts/" in path:
            server.objects["b/in/a.txt"] = TEXT.replace(b"dog", b"fox")

    server.on_request = change
    assert "a.txt changed while" in corpus.batch(status=1)
    assert not server.outputs()


def test_writing_beside_an_input_does_not_change_it(corpus, server, tagged):
    corpus.output, tagged.stop_at = "s3://b/in/out", 1
    corpus.batch(status=130)
    corpus.batch()
    assert list(server.outputs("b/in/out/")) == ["a.txt.jsonl"]


def test_a_folders_name_is_no_pattern(corpus, server):
    server.objects[theirs := "b/out1/_polyseme/parts/key/0"] = b"another run's"
    corpus.output = "s3://b/out[1]"
    corpus.batch()
    assert [path for path in server.objects if "/parts/" in path] == [theirs]


@pytest.mark.parametrize("format", ["jsonl", "parquet"])
@pytest.mark.parametrize(
    ("verb", "ending"), [("get", "a.txt"), ("get", "c.pq"), ("put", "/2"), ("get", "/2")]
)
def test_the_server_goes_away(corpus, server, format, verb, ending):
    server.objects["b/in/c.pq"] = parquet()
    server.fail(Unreachable("Could not connect"), verb, ending)
    with pytest.raises(DataError, match=r"Can't reach s3://b/\w+: Could not connect\. .*command resumes"):
        corpus.batch("-f", format)
    gc.collect()
    left = server.outputs()
    server.on_request = lambda verb, path: None
    corpus.batch("-f", format)
    corpus.output = "s3://b/unbroken"
    corpus.batch("-f", format)
    assert left.items() <= server.outputs().items() == server.outputs("b/unbroken/").items()


@pytest.mark.parametrize(
    "error", [OSError("Read timeout"), TimeoutError(), ConnectionResetError(104, "Reset")]
)
def test_a_silent_server_is_not_blamed_on_an_input(corpus, server, error):
    server.fail(error, "get", "a.txt")
    with pytest.raises(DataError, match=r"Can't reach s3://b/in: \w+"):
        corpus.batch()


@pytest.mark.parametrize("side", ["input", "output"])
def test_a_missing_bucket_is_named_and_not_made(corpus, server, side):
    setattr(corpus, side, "s3://typo/news")
    with pytest.raises(OptionError, match="there is no bucket typo"):
        corpus.batch()
    assert server.buckets == {"b"}


def test_a_url_needs_a_bucket(corpus, server):
    corpus.input = "s3://"
    with pytest.raises(OptionError, match="names no bucket"):
        corpus.batch()


@pytest.mark.parametrize(("verb", "folder"), [(None, "in"), ("put", "out")])
def test_credentials_that_are_refused(corpus, server, verb, folder):
    server.fail(PermissionError("Access Denied."), verb)
    with pytest.raises(DataError, match=rf"s3://b/{folder}: Access Denied\. Check the credentials"):
        corpus.batch()


def test_one_forbidden_input_is_left_out(corpus, server):
    server.objects["b/in/secret.txt"] = TEXT
    server.fail(PermissionError("Access Denied."), "get", "secret.txt")
    assert "Can't read secret.txt: Access Denied.\n" in corpus.batch(status=1)
    assert list(server.outputs()) == ["a.txt.jsonl"]


def test_a_missing_s3fs_is_named(corpus, monkeypatch):
    monkeypatch.delitem(REGISTRY, "s3", raising=False)
    monkeypatch.setitem(sys.modules, "s3fs", None)
    corpus.input = "s3://b/in"
    with pytest.raises(OptionError, match='pip install "s3fs'):
        corpus.batch()


def test_requests_for_a_file_and_for_a_chunk(corpus, server):
    def requests(output):
        corpus.output = f"s3://b/{output}"
        server.requests.clear()
        corpus.batch()
        return server.requests.total() - server.requests["delete"]  # S3 deletes a thousand at once.

    first = requests("first")
    server.objects["b/in/b.txt"] = b"A dog."
    second = requests("second")
    server.objects["b/in/a.txt"] += b"A dog.\n\nA cat.\n\n"
    assert second - first <= 12
    assert requests("third") - second <= 3
