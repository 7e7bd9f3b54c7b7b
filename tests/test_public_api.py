"""Every exported name is documented, in its docstring and in the API reference."""

import dataclasses
import inspect
import re
from pathlib import Path

import pytest

import polyseme

REFERENCE = (Path(__file__).parent.parent / "docs" / "api.md").read_text("utf-8")


def members(kind):
    fields = (
        [f.name for f in dataclasses.fields(kind)]
        if dataclasses.is_dataclass(kind)
        else getattr(kind, "_fields", ())
    )
    return list(fields), [name for name in vars(kind) if not name.startswith("_") and name not in fields]


@pytest.mark.parametrize("name", [name for name in polyseme.__all__ if name != "__version__"])
def test_it_is_documented(name):
    value = getattr(polyseme, name)
    assert value.__doc__ and not value.__doc__.startswith(f"{name}(")
    assert re.search(rf"`{name}\b", REFERENCE)
    fields, methods = members(value) if inspect.isclass(value) else ((), ())
    assert [field for field in fields if not re.search(rf"^ +{field}: \S", value.__doc__, re.M)] == []
    assert [method for method in methods if not getattr(value, method).__doc__] == []
    assert [member for member in (*fields, *methods) if not re.search(rf"`{member}\b", REFERENCE)] == []
