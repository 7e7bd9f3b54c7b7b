"""Fetching a package's files from NLTK's zips or from the conda archive. The caller checks their content."""

import bz2
import io
import os
import tarfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from threading import Lock
from typing import IO

import requests
from requests.adapters import HTTPAdapter, Retry

from polyseme.lexicon.packages import Catalogue, Package, Stretch
from polyseme.storage.progress import progress

Files = Iterator[tuple[str, bytes]]
ReadRange = Callable[[int, int], bytes]

# Seconds to connect, and between bytes. A firewall that drops packets shouldn't delay the next source long,
# but a caching mirror may be silent while it fills.
TIMEOUT = (5, 120)
CONNECTIONS = 4


def zip_url(catalogue: Catalogue) -> str:
    return (os.environ.get("POLYSEME_NLTK_MIRROR") or catalogue.zip_url).rstrip("/")


def conda_url(catalogue: Catalogue) -> str:
    channel = os.environ.get("POLYSEME_CONDA_CHANNEL") or catalogue.conda_channel
    if "://" not in channel:
        from rattler import Channel
        from rattler.exceptions import InvalidChannelError

        try:
            channel = Channel(channel).base_url
        except InvalidChannelError as error:
            raise ValueError(f"{channel!r} is no channel: {error}") from error
    return f"{channel.rstrip('/')}/{catalogue.conda_file}"


def zipped_files(url: str, package: Package, scratch: Path) -> Files:
    # Without retries, because the conda archive is the second try.
    with TemporaryFile(dir=scratch) as spool:
        with requests.get(f"{url}/{package.name}.zip", stream=True, timeout=TIMEOUT) as response:
            response.raise_for_status()
            _save(response, spool, package.name)
        with zipfile.ZipFile(spool) as archive:
            for member in archive.namelist():
                if path := package.path_of(member):
                    yield path, archive.read(member)


@contextmanager
def ranges_of(url: str, scratch: Path) -> Iterator[ReadRange]:
    """Yield a thread-safe reader of a remote file's bytes. A server without ranges sends it all, once."""
    retry = Retry(total=3, connect=1, read=1, backoff_factor=0.5, status_forcelist=(429, 500, 502, 503, 504))
    with requests.Session() as session, TemporaryFile(dir=scratch) as spool:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=retry))
        lock = Lock()

        def request(start: int, end: int) -> requests.Response:
            headers = {"Range": f"bytes={start}-{end - 1}", "Accept-Encoding": "identity"}
            return session.get(url, headers=headers, stream=True, timeout=TIMEOUT)

        def read(start: int, end: int) -> bytes:
            if whole:
                with lock:
                    spool.seek(start)
                    return spool.read(end - start)
            with request(start, end) as response:
                response.raise_for_status()
                if response.status_code != requests.codes.partial_content:
                    raise OSError("the server stopped serving ranges")
                return response.content

        with request(0, 1) as probe:
            probe.raise_for_status()
            if whole := probe.status_code != requests.codes.partial_content:
                _save(probe, spool, "the whole conda archive")
        yield read


def archived_files(read: ReadRange, package: Package, folder: str) -> Files:
    """Unpacking only the package's own blocks saves most of the archive's download and of its unpacking."""

    def unpack(stretch: Stretch) -> list[tuple[str, bytes]]:
        packed = read(stretch.first_bit // 8, (stretch.end_bit + 7) // 8)
        blocks = unpack_blocks(packed, stretch.first_bit % 8, stretch.end_bit - stretch.first_bit)
        members = blocks[stretch.skip : stretch.skip + stretch.size] + bytes(tarfile.RECORDSIZE)
        with tarfile.open(fileobj=io.BytesIO(members), mode="r:") as archive:
            return [
                (path, file.read())
                for member in archive
                if member.isfile()
                and (path := package.path_of(member.name, folder))
                and (file := archive.extractfile(member))
            ]

    total = _bits(package.stretches)
    with progress(f"Downloading {package.name}", total) as advance, ThreadPoolExecutor(CONNECTIONS) as pool:
        try:
            for stretch, files in zip(package.stretches, pool.map(unpack, package.stretches), strict=True):
                yield from files
                advance(_bits([stretch]))
        finally:
            pool.shutdown(cancel_futures=True)


def unpack_blocks(packed: bytes, first_bit: int, bits: int) -> bytes:
    """Decompress whole bzip2 blocks, which start `first_bit` (0 to 7) bits into `packed`."""
    aligned = (int.from_bytes(packed) << first_bit).to_bytes(len(packed) + 1)[1:]
    # A spare byte would be read as a damaged next block. The header's 9 allows blocks of every size.
    decompressor = bz2.BZ2Decompressor()
    parts = [decompressor.decompress(b"BZh9" + aligned[: (bits + 7) // 8])]
    while parts[-1] and not decompressor.eof:  # It holds back the rest of a block when its input runs out.
        parts.append(decompressor.decompress(b""))
    return b"".join(parts)


def _bits(stretches: Sequence[Stretch]) -> int:
    return sum(stretch.end_bit - stretch.first_bit for stretch in stretches)


def _save(response: requests.Response, file: IO[bytes], name: str) -> None:
    with progress(f"Downloading {name}", int(response.headers.get("Content-Length", 0)) or None) as advance:
        for chunk in response.iter_content(1 << 18):
            advance(file.write(chunk))
