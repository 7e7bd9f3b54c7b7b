"""Things that some tests need, and that a machine may lack."""

import os
from importlib.util import find_spec

import pytest


def absent(what):
    """Skips, except in CI, which is there to provide it."""
    if os.environ.get("CI"):
        pytest.fail(f"CI lacks {what}.")
    pytest.skip(f"Needs {what}.", allow_module_level=True)


def need_extra(extra, module):
    if not find_spec(module):
        absent(f'pip install ".[{extra}]"')
