"""The user's folder: checked before anything is spent, then filled all at once."""

import errno
import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from dptext._errors import DptextError
from dptext._files import sha256
from dptext._ledger import durable
from dptext._ledger.accounts import Accounts
from dptext._ledger.store import Bundle, Store, digests

_LABEL = "privacy.json"
# Left by file browsers and Snakemake; nobody misses them.
DISPOSABLE = {".DS_Store", "Thumbs.db", "desktop.ini", ".snakemake_timestamp"}


class Destination:
    def __init__(self, out: Path, store: Store) -> None:
        # Resolved, so that a symlink stays and the folder it points to is replaced.
        self.path = durable.real_path(out)
        self._store = store
        for own in (store.path, store.lock, store.bundles):
            if own.is_relative_to(self.path) or self.path.is_relative_to(own):
                raise DptextError(
                    f"The output folder {self.path} overlaps the ledger {store.path}, which must "
                    "never be published or deleted with a bundle. Choose another --out or --ledger."
                )

    def check(self, accounts: Accounts) -> None:
        """Refuse a folder that cannot be replaced, or not without loss. Needs the lock."""
        with durable.explained(f"Cannot write to {self.path}", "Choose another --out."):
            self._require_replaceable(accounts)
            with self._staging(next(folder for folder in self.path.parents if folder.exists())):
                pass

    def deliver(self, bundle: Bundle, accounts: Accounts, timestamp: int) -> None:
        """Leave exactly the bundle in the folder, with one time on every file. Needs the lock."""
        durable.make_folder(self.path.parent)
        with self._staging(self.path.parent) as staging:
            new = staging / "new"
            new.mkdir()
            # The label comes last, so that nothing unfinished looks like a bundle.
            for name in sorted(bundle, key=lambda name: (name == _LABEL, name)):
                durable.create_file(new / name, bundle[name])
                os.utime(new / name, (timestamp, timestamp))
            os.utime(new, (timestamp, timestamp))
            durable.sync_folder(new)
            # Again, since the user may have put something there while the noise was drawn.
            if self._require_replaceable(accounts) == digests(bundle):
                return
            if self.path.exists():
                with suppress(OSError):  # Not every file system has modes.
                    shutil.copymode(self.path, new)
                self.path.rename(staging / "old")
            new.rename(self.path)
            durable.sync_folder(self.path.parent)

    @contextmanager
    def _staging(self, parent: Path) -> Iterator[Path]:
        # Named after the ledger, whose lock is held: what is already there is a dead run's.
        owner = hashlib.sha256(os.fsencode(self._store.path)).hexdigest()[:16]
        staging = parent / f".dptext-{owner}.partial"
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir(0o700)
        try:
            yield staging
        finally:
            shutil.rmtree(staging, ignore_errors=True)

    def _require_replaceable(self, accounts: Accounts) -> dict[str, str]:
        """Return the digests of the files now in the folder."""
        try:
            entries = sorted(self.path.iterdir())
        except FileNotFoundError:
            return {}
        if self.path.samefile(os.curdir) or os.path.ismount(self.path):
            raise DptextError(
                f"The output folder is replaced whole, and {self.path} is the current folder or a "
                f"mount point. Name a folder inside it, such as --out {self.path / 'release'}."
            )
        if not os.access(self.path, os.W_OK | os.X_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        known = DISPOSABLE.union(*(release.files for release in accounts.releases.values()))
        for entry in entries:
            if entry.name not in known or entry.is_symlink() or not entry.is_file():
                raise self._occupied(f"{entry.name}, which is not part of a bundle in this ledger")
        present = {entry.name: sha256(entry) for entry in entries}
        precious = {item for item in present.items() if item[0] not in DISPOSABLE}
        if precious and not any(
            precious <= release.files.items() and self._store.fetch(release)
            for release in accounts.releases.values()
        ):
            raise self._occupied("a bundle that was edited, or that this ledger has no copy of")
        return present

    def _occupied(self, what: str) -> DptextError:
        return DptextError(
            f"The output folder {self.path} holds {what}. Replacing the folder would lose it. "
            "Move it away, or choose a new or empty folder with --out."
        )
