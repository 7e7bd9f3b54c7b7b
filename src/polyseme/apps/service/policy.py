"""What an operator decides about a service. Light enough for `--help` to import."""

from dataclasses import dataclass, field

MAX_TOP = 100
MAX_EXPLAINED_CHARS = 2_000
"""In one request. A word's evidence has a row for each of its hundreds of translations."""


@dataclass(frozen=True)
class Policy:
    methods: tuple[str, ...] | None = None
    """Those that a request may choose, besides the default. None allows all that need no encoder."""
    api_key: str | None = field(default=None, repr=False)
    hosts: tuple[str, ...] = ()
    """The names that the service goes by, besides loopback's."""
    any_host: bool = False
    """Whether to answer under any Host header, as a service beyond loopback must."""
    max_body: int = 1_048_576
    """In bytes."""
    max_queue: int = 256
    """How many requests may be waiting or in progress."""
