"""One run at a time. Unlike Snakemake's own lock, this one does not outlive a killed run."""

from pathlib import Path

from filelock import FileLock, Timeout

from dptext._errors import DptextError

_held: list[object] = []


def lock_working_folder() -> None:
    lock = FileLock(Path(".snakemake") / "dptext.lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise DptextError(f"Another run is at work in {Path.cwd()}. Wait for it to end.") from None
    _held.append(lock)
