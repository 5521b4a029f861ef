"""Who may read what a run writes: its owner alone, except for a bundle."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dptext._files import make_secret_folder, refuse_bundle

_SECRET_FOLDERS = ("private", "study")
_OWNER_ONLY = 0o077
# Jobs inherit the strict umask, also on a cluster, and learn the user's own from this.
_USERS_UMASK = "_DPTEXT_UMASK"


def keep_new_files_secret() -> None:
    """From now on, only the owner can read what this process and its jobs create."""
    users_umask = os.umask(_OWNER_ONLY)
    os.environ.setdefault(_USERS_UMASK, str(users_umask))


@contextmanager
def publishing() -> Iterator[None]:
    """Within this block of a run, new files get the user's usual modes."""
    strict_umask = os.umask(int(os.environ[_USERS_UMASK]))
    try:
        yield
    finally:
        os.umask(strict_umask)


def refuse_results_in_a_bundle(dataset_folder: Path) -> None:
    for name in _SECRET_FOLDERS:
        refuse_bundle(dataset_folder / name, flag="The results folder")


def prepare_folders(dataset_folders: list[Path], examples: list[Path]) -> None:
    """Before the first job: leave the way to each bundle open, and close the secret folders.

    Those may stand open from an earlier version or a copy. Snakemake makes its own before it reads
    the Snakefile, and keeps the logs of a cluster's jobs there.
    """
    make_secret_folder(".snakemake")
    for folder in dataset_folders:
        refuse_results_in_a_bundle(folder)
        for name in _SECRET_FOLDERS:
            if (folder / name).exists():
                make_secret_folder(folder / name)
    with publishing():
        for folder in dataset_folders + examples:
            folder.mkdir(parents=True, exist_ok=True)
