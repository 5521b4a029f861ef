"""What a set of results was made from."""

import platform
from collections.abc import Sequence
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from dptext._files import sha256


def provenance(settings: dict[str, Any], inputs: Sequence[str]) -> dict[str, Any]:
    versions = {
        package.name.lower().replace("_", "-"): package.version for package in distributions()
    }
    return {
        "format_version": 1,
        **settings,
        "inputs": {Path(path).name: sha256(path) for path in inputs},
        "platform": f"{platform.system()} {platform.machine()}",
        "versions": {"python": platform.python_version(), **dict(sorted(versions.items()))},
    }
