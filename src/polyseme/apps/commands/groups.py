"""Sharing a group of options between commands, which Typer has no way to do."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Any


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of each parameter that is a dataclass, and hand the command the filled object."""
    signature = inspect.signature(command)
    groups: dict[str, tuple[Any, list[str]]] = {}
    flat: list[inspect.Parameter] = []
    for parameter in signature.parameters.values():
        if isinstance(group := parameter.annotation, type) and is_dataclass(group):
            members = inspect.signature(group).parameters
            groups[parameter.name] = group, list(members)
            flat.extend(members.values())
        else:
            flat.append(parameter)

    @wraps(command)
    def run(**values: Any) -> None:
        filled = {
            name: group(**{member: values.pop(member) for member in members})
            for name, (group, members) in groups.items()
        }
        command(**values, **filled)

    # As keywords, parameters with and without defaults may come in any order.
    flat = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in flat]
    run.__signature__ = signature.replace(parameters=flat)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return run
