"""Numba's kernels, cached in the data folder.

Numba's own cache must be writable even to be read, and lies beside the source or in the user's home. A non-root
container can write to neither.
"""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import xxhash
from numba import njit
from numba.core import caching

from polyseme.storage.home import data_home

_home: Path | None = None


def keep_in(home: Path) -> None:
    """Kernels belong to the process, so the first tagger's data folder serves them all."""
    global _home
    _home = _home or home


def kernel(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """`numba.njit`, without the GIL."""
    if function is None:
        return partial(kernel, **options)
    dispatcher: Any = njit(nogil=True, **options)(function)
    dispatcher._cache = _Cache(function)
    return dispatcher


class _Cache(caching.NullCache):
    """Finds its folder at the first call, since that is not known on import."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._opened = cache(lambda: _FunctionCache(function))

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(OSError):
            return self._opened().load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # It will be compiled again next time.
            self._opened().save_overload(signature, compiled)


class _Locator(caching._CacheLocator):
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self._py_file = function, inspect.getfile(function)

    @classmethod
    def from_function(cls, function: Callable[..., Any], _file: str) -> "_Locator":
        return cls(function)

    def get_cache_path(self) -> str:
        return str((_home or data_home()) / "cache" / "kernels" / self._function.__module__)

    def get_source_stamp(self) -> str:
        """By content, since a copied installation has other times."""
        return xxhash.xxh3_64_hexdigest(Path(self._py_file).read_bytes())

    def get_disambiguator(self) -> str:
        return str(self._function.__code__.co_firstlineno)


class _Implementation(caching.CompileResultCacheImpl):
    _locator_classes: Any = (_Locator,)


class _FunctionCache(caching.FunctionCache):
    _impl_class = _Implementation
