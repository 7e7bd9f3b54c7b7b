import pytest
from typer.testing import CliRunner

from polyseme.apps.cli import app

SETTINGS = ("--method", "frequent", "--lang", "en")


class Corpus:
    """An input folder and an output folder, and the commands run on them in this process."""

    def __init__(self, root):
        self.input, self.output = root / "in", root / "out"

    def add(self, name, content):
        path = self.input / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def batch(self, *options, status=0, settings=SETTINGS):
        """Returns what was printed."""
        arguments = ["batch", self.input, self.output, *settings, "--threads", 1, *options]
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert (result.exit_code, result.stdout) == (status, ""), result.output
        return result.stderr

    def tag(self, name, *options):
        arguments = ["tag", "--input", self.input / name, "--format", "jsonl", *SETTINGS, *options]
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout_bytes

    def outputs(self, records=False):
        return {
            path.relative_to(self.output).as_posix(): path.read_bytes()
            for path in self.output.rglob("*")
            if path.is_file() and (records or "_polyseme" not in path.parts)
        }

    def parts(self):
        return list(self.output.glob("_polyseme/parts/*/*"))

    def report(self):
        return (self.output / "_polyseme/errors.txt").read_text("utf-8").splitlines()


@pytest.fixture
def corpus(tmp_path, lexicon):
    return Corpus(tmp_path)


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr("polyseme.apps.corpus.plan.BATCH_DOCUMENTS", 2)


@pytest.fixture
def tagged(monkeypatch):
    """Lists the chunks that this process tags. With `stop_at`, that one is interrupted."""
    from polyseme.apps.corpus.job import Worker

    class Chunks(list):
        stop_at = None

    chunks, tag = Chunks(), Worker.tag

    def watched(self, chunk):
        if len(chunks) == chunks.stop_at:
            chunks.stop_at = None
            raise KeyboardInterrupt
        chunks.append(chunk)
        return tag(self, chunk)

    monkeypatch.setattr(Worker, "tag", watched)
    return chunks
