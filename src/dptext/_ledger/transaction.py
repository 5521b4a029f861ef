"""One release, in the order that keeps the ledger true: spend, draw, store, deliver.

What a repeat of the request does depends on the step that was interrupted:

1. Checking and tagging. Nothing was spent, so it starts again.
2. Recording the spend, which happens wholly or not at all. It pays only if the record is absent.
3. Drawing noise, or storing the bundle. It draws again under the same spend, since the first
   draw never left the ledger.
4. Recording the bundle, or filling the output folder. It uses that bundle. Meanwhile the folder
   holds the old bundle or the new one, or is absent.

Each step is synced to disk before the next. Steps 2 to 4 hold a lock that ends with the process,
so concurrent releases take turns, and identical ones share one spend. The tests kill the real
command, and fill its disk, at each step, on a local Linux file system.
"""

import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from dptext._errors import DptextError
from dptext._ledger import notices
from dptext._ledger.accounts import Accounts, ReleaseRecord, Totals, event
from dptext._ledger.admission import admit, checked
from dptext._ledger.destination import Destination
from dptext._ledger.durable import explained
from dptext._ledger.request import Request
from dptext._ledger.store import Bundle, Store, digests, require_plain_files

# Takes the dataset's totals with this release, and the release's number if it is in a series.
Draw = Callable[[Totals, int | None], Bundle]

_RETRY = "Put that right and repeat the same request."


@dataclass(frozen=True)
class Outcome:
    replayed: bool  # the bundle was already stored
    resumed: bool  # the bundle is new, and an interrupted attempt had paid for it
    older: bool  # it was replayed by one of the request's earlier keys
    charged: bool  # this very call took ε and δ from the budget
    totals: Totals  # as of now; a replayed label keeps the totals of its own day
    out: Path  # the folder, resolved


def publish(ledger: Path, request: Request, *, out: Path, prepare: Callable[[], Draw]) -> Outcome:
    """Put the request's bundle in `out`, charging the ledger unless it has been paid for.

    `prepare` does the slow work that draws no noise, and is called only if a bundle has to be
    made. The function it returns draws the noise, after the spend is on disk. That function must
    not show or save anything, and if it raises, the spend may be forfeited (see `_draw`).
    """
    request = checked(request)
    # Taken before the work, so that file times do not tell how long the data took.
    started = int(time.time())
    store = Store(ledger)
    destination = Destination(out, store)
    transaction = _Transaction(store)
    store.read()  # A wrong path is refused before a lock file appears beside it.

    draw: Draw | None = None
    while True:  # At most twice: before `prepare` and after it.
        with store.locked() as accounts:
            release, is_new = admit(accounts, request, store)
            bundle = None if is_new else transaction.stored_bundle(accounts, release)
            destination.check(accounts)
            account, replayed = accounts.named(request.dataset), bundle is not None
            if is_new and draw is None:
                notices.of_new_release(accounts, request, store.command(request.dataset))
            if replayed or draw is not None:
                with notices.on_failure(store, release):
                    if is_new:
                        transaction.save(accounts)
                    if bundle is None:
                        assert draw is not None
                        bundle = transaction.make(accounts, release, draw)
                    with explained(f"Cannot put the bundle in {destination.path}", _RETRY):
                        destination.deliver(bundle, accounts, started)
                notices.of_balance(account, release, request, store.path)
                return Outcome(
                    replayed=replayed,
                    resumed=not (is_new or replayed),
                    older=replayed and release.key in request.earlier_keys,
                    charged=is_new and release.charged,
                    totals=account.totals(release),
                    out=destination.path,
                )
        draw = prepare()
        if not callable(draw):
            raise TypeError("prepare() must return the function that draws the noise")


@dataclass(frozen=True)
class _Transaction:
    """The steps that write to the ledger. Each runs under its lock."""

    store: Store

    def stored_bundle(self, accounts: Accounts, release: ReleaseRecord) -> Bundle | None:
        """The bundle that the spend bought, or None if it never got as far as the store."""
        archive = self.store.archive(release)
        with explained(f"Cannot read {archive}", _RETRY):
            if release.state == "unfinished" and not archive.exists():
                return None
        bundle = self.store.fetch(release)
        if bundle is None:
            raise DptextError(
                f"This request was paid for on {release.time[:10]}, but its stored bundle "
                f"{archive} is missing, unreadable or altered. Restore that file from a backup. "
                "Drawing again would spend more, so it takes a different request, such as "
                "another --edition."
            )
        if release.state == "unfinished":
            self._mark_stored(accounts, release, bundle)
        return bundle

    def make(self, accounts: Accounts, release: ReleaseRecord, draw: Draw) -> Bundle:
        bundle = self._draw(accounts, release, draw)
        with explained(f"Cannot store the bundle in {self.store.bundles}", _RETRY):
            self.store.keep(release, bundle)
        self._mark_stored(accounts, release, bundle)
        return bundle

    def _draw(self, accounts: Accounts, release: ReleaseRecord, draw: Draw) -> Bundle:
        try:
            bundle = draw(accounts.named(release.dataset).totals(release), release.edition_number)
            require_plain_files(bundle)
        except (OSError, MemoryError, ImportError, BrokenExecutor):
            raise  # The machine's fault, like a crash: the spend waits for a retry.
        except Exception:
            # This may depend on the noise. Free retries would then select among draws, which
            # the guarantee does not cover.
            accounts.apply(event("failed", release=release.id))
            with suppress(OSError):
                self.store.write(accounts)
            raise
        return bundle

    def _mark_stored(self, accounts: Accounts, release: ReleaseRecord, bundle: Bundle) -> None:
        accounts.apply(event("stored", release=release.id, files=digests(bundle)))
        self.save(accounts)

    def save(self, accounts: Accounts) -> None:
        with explained(f"Cannot write the ledger {self.store.path}", _RETRY):
            self.store.write(accounts)
