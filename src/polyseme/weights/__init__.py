"""Our own weights and parameters, which `training/` makes. They are under CC BY-SA 4.0: see NOTICE."""

import json
from pathlib import Path
from typing import Any

import xxhash

from polyseme.errors import DataError
from polyseme.lexicon import bundle
from polyseme.lexicon.bundle import Bundle
from polyseme.lexicon.store import Lexicon

FOLDER = Path(__file__).parent


def parameters(name: str) -> dict[str, Any]:
    return json.loads((FOLDER / f"{name}.json").read_bytes())


def shipped(name: str) -> Bundle:
    try:
        return bundle.load(FOLDER / f"{name}.safetensors")
    except DataError as error:
        raise DataError(
            f"Polyseme's own weights, {name}, are missing or damaged. Install it again."
        ) from error


def wordnet_digest(lexicon: Lexicon) -> str:
    """Of the ids and order of WordNet's synsets, by whose numbers our tables go."""
    end = lexicon.arrays["synset_ids.starts"][lexicon.wordnet_size]
    return xxhash.xxh3_64_hexdigest(lexicon.arrays["synset_ids.bytes"][:end].data)


def require_match(what: str, found: str, other: str, wanted: str) -> None:
    if found != wanted:
        raise DataError(
            f"{what} were made for another {other} ({wanted[:12]}, not {found[:12]}). Install Polyseme again, or "
            "remake them with `python -m training`."
        )
