"""The ledger on disk: its file, its lock and its stored bundles."""

import hashlib
import io
import json
import stat
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, SoftFileLock, Timeout

from dptext._errors import DptextError
from dptext._files import json_text, refuse_bundle
from dptext._ledger import durable
from dptext._ledger.accounts import Accounts, Event, ReleaseRecord
from dptext._progress import log
from dptext._shell import quoted

FORMAT = "dptext-ledger"
VERSION = 3

Bundle = dict[str, bytes]


def digests(bundle: Bundle) -> dict[str, str]:
    return {name: hashlib.sha256(data).hexdigest() for name, data in sorted(bundle.items())}


def require_plain_files(bundle: Bundle) -> None:
    if not bundle:
        raise ValueError("a bundle needs at least one file")
    for name, data in bundle.items():
        if not name or name.startswith(".") or set(name) & set("/\\:\0"):
            raise ValueError("a bundle's files need plain names, without folders")
        if not isinstance(data, bytes):
            raise TypeError("a bundle's files must be bytes")


def _document(events: list[Event], version: int) -> dict[str, Any]:
    compact = json.dumps(events, sort_keys=True, separators=(",", ":"))
    checksum = hashlib.sha256(compact.encode()).hexdigest()
    return {"format": FORMAT, "version": version, "events": events, "sha256": checksum}


class Store:
    """Reading needs no lock. Writing does, and raises OSError for the caller to explain."""

    def __init__(self, path: Path) -> None:
        # Resolved, so that every route to one ledger finds the same lock and bundles.
        self.path = durable.real_path(path)
        self.lock = self.path.parent / f"{self.path.name}.lock"
        self.bundles = self.path.parent / f"{self.path.name}.bundles"

    def command(self, dataset: str) -> str:
        """How a command that changes this dataset's account begins."""
        return f"dptext ledger --ledger {quoted(str(self.path))} --dataset {quoted(dataset)}"

    @contextmanager
    def locked(self) -> Iterator[Accounts]:
        """Hold the lock, and yield the accounts as they stand under it."""
        remedy = "Keep it in a folder you can write to, on a disk with free space and file locks."
        refuse_bundle(self.path, "The ledger", "Keep it outside, with its .bundles folder if any.")
        if FileLock is SoftFileLock:
            raise DptextError("This Python cannot lock files. Release from another installation.")
        lock = FileLock(self.lock, mode=0o600, fallback_to_soft=False)
        try:
            with durable.explained(f"Cannot lock the ledger {self.path}", remedy):
                durable.make_folder(self.path.parent, 0o700)
                try:
                    lock.acquire(timeout=1)
                except Timeout:
                    log.warning("Waiting for another release to finish with %s", self.path)
                    lock.acquire()
                # The last holder may have died between a rename and its sync.
                for folder in (self.path.parent, self.bundles):
                    if folder.is_dir():
                        durable.sync_folder(folder)
            yield self.read()
        finally:
            lock.release()

    def read(self) -> Accounts:
        remedy = "Check the path and its permissions."
        with durable.explained(f"Cannot read the ledger {self.path}", remedy):
            # Bundles first: a spend precedes its bundle, so a release in progress looks sound.
            kept = {archive.stem for archive in self.bundles.glob("[!.]*.zip")}
            raw = self._bytes()
        if raw is None and kept:
            raise self._refusal(f"is missing, but its bundles remain in {self.bundles}")
        accounts = Accounts() if raw is None else self._parse(raw)
        if kept - accounts.releases.keys():
            raise self._refusal(f"is out of date: {self.bundles} holds bundles it does not record")
        return accounts

    def _bytes(self) -> bytes | None:
        try:
            mode = self.path.stat().st_mode
        except FileNotFoundError:
            return None
        if not stat.S_ISREG(mode):
            raise DptextError(
                f"The ledger must be a file, and {self.path} is not. Name one, such as ledger.json."
            )
        return self.path.read_bytes()

    def _parse(self, raw: bytes) -> Accounts:
        try:
            document = json.loads(raw)
            if document["format"] != FORMAT:
                raise ValueError("another kind of file")
            if document["version"] > VERSION:
                raise DptextError(
                    f"The ledger {self.path} has format version {document['version']}, and this "
                    f"dptext reads up to version {VERSION}. Upgrade dptext."
                )
            version = document["version"]
            if version < 1 or document != _document(document["events"], version):
                raise self._refusal("is damaged or was edited: it fails its integrity check")
            return Accounts(document["events"])
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise self._refusal("is damaged, or is not a dptext ledger") from error

    def _refusal(self, fault: str) -> DptextError:
        return DptextError(
            f"The ledger {self.path} {fault}. It was left as it is. Check the path, or restore the "
            "latest copy from a backup. A new ledger would forget what has been spent."
        )

    def write(self, accounts: Accounts) -> None:
        document = _document(accounts.events, VERSION)
        # The only text UTF-8 cannot hold is a lone surrogate, which this writes as a JSON escape.
        data = json_text(document).encode(errors="backslashreplace")
        durable.replace_private_file(self.path, data)

    def archive(self, release: ReleaseRecord) -> Path:
        return self.bundles / f"{release.id}.zip"

    def keep(self, release: ReleaseRecord, bundle: Bundle) -> None:
        """Store the bundle as one file, so that it exists whole or not at all."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, data in sorted(bundle.items()):
                archive.writestr(zipfile.ZipInfo(name), data)
        durable.make_folder(self.bundles, 0o700)
        durable.replace_private_file(self.archive(release), packed.getvalue())

    def fetch(self, release: ReleaseRecord) -> Bundle | None:
        """The stored bundle, or None if it is missing or altered."""
        try:
            with zipfile.ZipFile(self.archive(release)) as archive:
                bundle = {name: archive.read(name) for name in archive.namelist()}
            require_plain_files(bundle)
        except Exception:  # zipfile reports damage with many unrelated types
            return None
        # An unfinished release has no digests yet; the archive's own CRCs have checked it.
        return bundle if release.state == "unfinished" or digests(bundle) == release.files else None
