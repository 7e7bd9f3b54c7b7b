"""Settings for the processes that are ours alone. The library never changes its host's."""

import gc

YOUNG_OBJECTS = 50_000


def collect_seldom() -> None:
    """Tagging makes many small objects and no cycles. At Python's default, looking for some takes a quarter of
    `graph`'s time."""
    gc.set_threshold(YOUNG_OBJECTS)
