"""The folder of a report. Only an empty one or an unchanged earlier report is ever replaced."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from dptext._errors import DptextError
from dptext._files import json_text, sha256
from dptext._ledger.destination import DISPOSABLE
from dptext._ledger.durable import explained, real_path

RECORD = "report.json"
_FORMAT_VERSION = 1
_REMEDY = "Choose a new or empty folder with --out."


def check_folder(out: Path, bundles: Sequence[Path]) -> None:
    """Raise a `DptextError` if writing the report to `out` would change a bundle or lose a file."""
    folder = real_path(out)
    for bundle in bundles:
        if folder.is_relative_to(real_path(bundle)):
            raise DptextError(f"--out {out} would change the bundle {bundle}. {_REMEDY}")
    with explained(f"Cannot write to {out}", _REMEDY):
        if not folder.exists():
            return
        if folder.samefile(os.curdir):
            raise DptextError(
                f"--out {out} is replaced whole, and is the current folder. {_REMEDY}"
            )
        written = _written_before(folder)
        for entry in sorted(folder.iterdir()):
            if entry.name in DISPOSABLE or (entry.name == RECORD and written):
                continue
            if not entry.is_file() or written.get(entry.name) != sha256(entry):
                raise DptextError(
                    f"--out {out} holds {entry.name}, which is not as a report left it. Replacing "
                    f"the folder would lose it. {_REMEDY}"
                )


def _written_before(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / RECORD).read_bytes())["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}


def write_folder(out: Path, files: Mapping[str, bytes], record: Mapping[str, Any]) -> None:
    """Leave exactly these files in `out`, and report.json, which is `record` and their hashes.

    The folder is replaced whole, so that no earlier figure keeps a word that is now left out.
    """
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    versions = {"format_version": _FORMAT_VERSION, "dptext_version": version("dptext")}
    files = {**files, RECORD: json_text({**versions, **record, "files": hashes}).encode()}
    folder = real_path(out)
    staging = folder.with_name(f".dptext-{uuid.uuid4().hex}.partial")
    with explained(f"Cannot write to {out}", _REMEDY):
        try:
            (staging / "new").mkdir(parents=True)
            for name, content in files.items():
                (staging / "new" / name).write_bytes(content)
            if folder.exists():
                folder.rename(staging / "old")
            (staging / "new").rename(folder)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
