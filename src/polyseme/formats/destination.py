"""Opening an output file so that it only ever holds a complete result."""

import gzip
import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedIOBase
from pathlib import Path

from polyseme.errors import OptionError
from polyseme.storage.files import replacing

# `/dev/stdout` can lead to a regular file that the shell has open. Replacing that, or opening it again at
# another offset, would lose what other programs write to it.
_DESCRIPTORS = {"/dev/stdout": 1, "/dev/stderr": 2}
_NUMBERED = re.compile(r"/(?:dev|proc/self)/fd/([0-9]{1,9})")


def refuse_overwriting(output: Path | int, inputs: Iterable[Path | int]) -> None:
    """Compare files, given as paths or descriptors, by identity, which sees through links and redirection."""
    written = _regular(output)
    for source in inputs:
        if written and (read := _regular(source)) and os.path.samestat(written, read):
            name = source if isinstance(source, Path) else "the file on standard input"
            raise OptionError(f"The output would overwrite an input, {name}. Give --output another file.")


def _regular(file: Path | int) -> os.stat_result | None:
    try:
        status = os.stat(file)  # noqa: PTH116
    except OSError:
        return None
    return status if stat.S_ISREG(status.st_mode) else None


@contextmanager
def open_output(path: Path) -> Iterator[BufferedIOBase]:
    """A file is replaced when the block succeeds; a pipe or a device is written as it goes."""
    numbered = _NUMBERED.fullmatch(str(path))
    descriptor = int(numbered[1]) if numbered else _DESCRIPTORS.get(str(path))
    with ExitStack() as stack:
        stream: BufferedIOBase
        try:
            if descriptor is not None:
                stream = stack.enter_context(os.fdopen(descriptor, "wb", closefd=False))
            elif path.exists() and not path.is_file():
                stream = stack.enter_context(path.open("wb"))
            else:
                if path.exists():
                    path.open("r+b").close()  # renaming alone would get past a read-only file's protection
                scratch = stack.enter_context(replacing(Path(os.path.realpath(path))))
                stream = stack.enter_context(scratch.open("wb"))
        except OSError as error:
            raise OptionError(f"Can't write {path}: {error.strerror}.") from error
        if path.suffix.lower() == ".gz":
            stream = stack.enter_context(gzip.GzipFile("", "wb", 6, stream, mtime=0))
        yield stream
