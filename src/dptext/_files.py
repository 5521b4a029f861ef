"""Atomic writes, secret files and file hashes.

A secret file holds true values. Only its owner can read it, and it never lies in a bundle.
"""

import hashlib
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from dptext._errors import DptextError

PathLike = str | os.PathLike[str]

# Every bundle, of every format, holds this file.
_MARK_OF_A_BUNDLE = "privacy.json"
_OWNER_ONLY_FILE, _OWNER_ONLY_FOLDER = 0o600, 0o700


@contextmanager
def atomic(path: PathLike, *, secret: bool = False) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block finishes.

    With `secret`, the scratch file exists already and only its owner can read it: write into it,
    without replacing it. Its folder is made secret too, if it has to be made.
    """
    target = Path(path)
    if secret and not target.parent.is_dir():
        make_secret_folder(target.parent)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        if secret:
            scratch.touch(_OWNER_ONLY_FILE, exist_ok=False)
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: PathLike, text: str, *, secret: bool = False) -> None:
    with atomic(path, secret=secret) as scratch:
        scratch.write_bytes(text.encode())


def make_secret_folder(path: PathLike) -> None:
    """Make a folder that only its owner can enter, or close one that exists to everyone else.

    Missing parents get the usual mode, since a bundle may be written beside the folder.
    """
    folder = Path(path)
    folder.mkdir(_OWNER_ONLY_FOLDER, parents=True, exist_ok=True)
    with suppress(OSError):  # Not every file system has modes.
        folder.chmod(_OWNER_ONLY_FOLDER)


def refuse_bundle(
    out: PathLike, flag: str = "--out", remedy: str = "Choose a folder outside it."
) -> None:
    """Raise DptextError if `out`, a place for secret files, is a bundle or lies inside one.

    Links count both ways: one that leads into a bundle, and one in a bundle that leads out of it,
    which a copy of the bundle would follow.
    """
    typed = Path(out).absolute()
    places = [typed]
    for parent in typed.parents:
        if ".." in typed.relative_to(parent).parts:
            break
        places.append(parent)
    for place in places:
        real = Path(os.path.realpath(place))
        for folder in (real, *real.parents):
            # Unlike Path.exists, this is False where a folder may not be searched.
            if os.path.lexists(folder / _MARK_OF_A_BUNDLE):
                raise DptextError(
                    f"{flag} {out} would put secret files into the bundle {folder}, which is "
                    f"there to be published (it holds {_MARK_OF_A_BUNDLE}). {remedy}"
                )


def json_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2, allow_nan=False) + "\n"


def sha256(path: PathLike) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
