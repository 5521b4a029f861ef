"""Get the Jalan corpus files, from the pinned commit or a local copy, and verify them."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from dptext._corpus.jalan_source import (
    BASE_URL,
    COMMIT,
    FILES,
    HOME_PAGE,
    LOCAL_COPY_VARIABLE,
    NOTICE,
)
from dptext._errors import DptextError
from dptext._files import atomic, sha256
from dptext._progress import log

_TIMEOUT_SECONDS = 30
_USE_A_LOCAL_COPY = (
    f"set {LOCAL_COPY_VARIABLE} to a copy of the data folder of {HOME_PAGE} at commit {COMMIT}"
)


def fetch(
    destination: Path, *, base_url: str = BASE_URL, checksums: Mapping[str, str] = FILES
) -> None:
    """Put the files in `destination`. Each gets its name only after passing its checksum."""
    log.info("%s", NOTICE)
    local_copy = os.environ.get(LOCAL_COPY_VARIABLE)
    for name, checksum in checksums.items():
        target = destination / name
        try:
            if local_copy:
                _copy(Path(local_copy).expanduser() / name, target, checksum)
            else:
                _download(f"{base_url.rstrip('/')}/{name}", target, checksum)
        except OSError as error:
            raise DptextError(
                f"Could not put {name} in {destination}: {error.strerror} ({error.filename}). "
                "Check the path, its permissions and the free disk space."
            ) from error


def _copy(source: Path, target: Path, checksum: str) -> None:
    if not source.is_file():
        raise DptextError(
            f"{LOCAL_COPY_VARIABLE} is {source.parent}, which has no {source.name}. "
            f"Unset it to download the corpus, or {_USE_A_LOCAL_COPY}."
        )
    with atomic(target) as scratch:
        shutil.copyfile(source, scratch)
        if sha256(scratch) != checksum:
            raise DptextError(
                f"{source} has the wrong SHA-256 checksum: it is another version, or its line "
                f"endings were converted. Unset {LOCAL_COPY_VARIABLE} to download the corpus, "
                f"or {_USE_A_LOCAL_COPY}."
            )


def _download(url: str, target: Path, checksum: str) -> None:
    # Imported here so that a run from a local copy does not pay for them.
    import pooch
    import requests

    try:
        pooch.retrieve(
            url,
            known_hash=f"sha256:{checksum}",
            fname=target.name,
            path=target.parent,
            downloader=pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS, chunk_size=1 << 16),
        )
    except requests.HTTPError as error:
        status = "an error" if error.response is None else f"HTTP {error.response.status_code}"
        raise DptextError(
            f"The server answered {status} for {url}. Try again later, or {_USE_A_LOCAL_COPY}."
        ) from error
    except requests.RequestException as error:
        raise DptextError(
            f"Could not download {url} ({type(error).__name__}). "
            f"Check the network and proxy settings, or {_USE_A_LOCAL_COPY}."
        ) from error
    except ValueError as error:  # how pooch reports a checksum mismatch
        raise DptextError(
            f"The download of {target.name} has the wrong SHA-256 checksum and was discarded; "
            f"a proxy may have altered it. Try again, or {_USE_A_LOCAL_COPY}."
        ) from error
