"""Our own weights and parameters, which `training/` makes. They are under CC BY-SA 4.0: see NOTICE."""

import json
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


def parameters(name: str) -> dict[str, Any]:
    return json.loads((FOLDER / f"{name}.json").read_bytes())
