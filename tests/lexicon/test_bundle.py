import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from polyseme.errors import DataError
from polyseme.storage import bundle
from polyseme.storage.bundle import Bundle

SAMPLE = Bundle(
    {
        "grid": np.arange(6, dtype=np.float32).reshape(2, 3).T,
        "flags": np.array([True, False]),
        "none": np.zeros(0, np.int64),
    },
    {"name": "Straße", "sizes": [1, 2]},
)
BUILDER = """
import os, pathlib, sys
import numpy as np
from polyseme.storage import bundle

path = pathlib.Path(sys.argv[1])
def build():
    (path.parent / f"built-by-{os.getpid()}").touch()
    return bundle.Bundle({"a": np.arange(100_000)}, {})
if "die" in sys.argv:
    os.fsync = lambda _: os._exit(9)
print(bundle.cached(path, build).checksum)
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "cache" / "sample.safetensors"


@pytest.fixture
def content(path):
    path.parent.mkdir()
    bundle.save(path, SAMPLE)
    return path.read_bytes()


def is_sample(opened):
    return (
        opened.meta == SAMPLE.meta
        and opened.arrays.keys() == SAMPLE.arrays.keys()
        and all(np.array_equal(opened.arrays[name], array) for name, array in SAMPLE.arrays.items())
    )


def build_in_a_process(path, *args):
    return subprocess.run([sys.executable, "-c", BUILDER, path, *args], capture_output=True, text=True)


def test_a_bundle_comes_back_whole_and_read_only(path, content):
    opened = bundle.load(path)
    assert is_sample(opened)
    assert not opened.arrays["grid"].flags.writeable


def test_the_same_arrays_give_the_same_file(path, content):
    bundle.save(path, Bundle(dict(reversed(SAMPLE.arrays.items())), dict(reversed(SAMPLE.meta.items()))))
    assert path.read_bytes() == content


def test_every_truncation_and_an_extension_are_refused(path, content):
    for damaged in [*(content[:size] for size in range(len(content))), content + b"\0"]:
        path.write_bytes(damaged)
        with pytest.raises(DataError, match="damaged"):
            bundle.load(path)


def test_every_flipped_bit_is_refused(path, content):
    with path.open("r+b", buffering=0) as file:
        for bit in range(len(content) * 8):
            file.seek(0)
            file.write((int.from_bytes(content) ^ 1 << bit).to_bytes(len(content)))
            with pytest.raises(DataError, match="damaged"):
                bundle.load(path)


def test_a_damaged_cache_is_rebuilt_and_a_sound_one_is_not(path, content):
    path.write_bytes(content[:-1])
    assert is_sample(bundle.cached(path, lambda: SAMPLE))
    assert is_sample(bundle.cached(path, lambda: pytest.fail("built again")))


def test_an_interrupted_build_leaves_no_store(path):
    def build():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bundle.cached(path, build)
    assert not path.exists()
    assert is_sample(bundle.cached(path, lambda: SAMPLE))


def test_a_build_killed_while_writing_is_cleared_away(path):
    assert build_in_a_process(path, "die").returncode == 9
    assert not path.exists()
    assert list(path.parent.glob(".*.part"))
    assert is_sample(bundle.cached(path, lambda: SAMPLE))
    assert not list(path.parent.glob(".*"))


def test_concurrent_processes_share_one_build(path):
    with ThreadPoolExecutor(3) as pool:
        printed = [run.stdout.strip() for run in pool.map(build_in_a_process, [path] * 3)]
    assert printed == [bundle.load(path).checksum] * 3
    assert len(list(path.parent.glob("built-by-*"))) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows can't replace a mapped file")
def test_an_open_bundle_outlives_its_replacement(path, content):
    opened = bundle.load(path)
    bundle.save(path, Bundle({"other": np.ones(3)}, {}))
    assert is_sample(opened)


def test_an_unwritable_cache_names_the_remedy(path):
    path.parent.touch()
    with pytest.raises(DataError, match="POLYSEME_HOME"):
        bundle.cached(path, lambda: SAMPLE)
