"""One release, in the order that keeps the ledger true: spend, draw, store, deliver."""

import time
import uuid
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from dptext._errors import DptextError
from dptext._ledger import notices
from dptext._ledger.accounts import Accounts, ReleaseRecord, Totals, event
from dptext._ledger.amounts import DEFAULT_DELTA_BUDGET, exact, text, validate
from dptext._ledger.authors import require_same_authors
from dptext._ledger.budget import require_room
from dptext._ledger.destination import Destination
from dptext._ledger.durable import explained
from dptext._ledger.request import Request, RequestKey, Series, normalised
from dptext._ledger.series import paid_series, series_words, validate_series
from dptext._ledger.store import Bundle, Store, digests, require_plain_files

__all__ = ["Outcome", "Request", "Series", "Totals", "publish", "series_words", "validate"]

Draw = Callable[[Totals], Bundle]

_RETRY = "Put that right and repeat the same request."


@dataclass(frozen=True)
class Outcome:
    replayed: bool  # the bundle was already stored
    resumed: bool  # the bundle is new, and an interrupted attempt had paid for it
    older: bool  # it was replayed by one of the request's earlier keys
    charged: bool  # this very call took ε and δ from the budget
    totals: Totals  # as of now; a replayed label keeps the totals of its own day
    out: Path  # the folder, resolved


def publish(
    ledger: Path,
    request: Request,
    *,
    budget: float | None,
    delta_budget: float | None,
    out: Path,
    prepare: Callable[[], Draw],
) -> Outcome:
    """Put the request's bundle in `out`, charging the ledger unless it has been paid for.

    `prepare` does the slow work that draws no noise, and is called only if a bundle has to be
    made. The function it returns draws the noise, after the spend is on disk. That function must
    not show or save anything, and if it raises, the spend may be forfeited (see `_draw`).
    """
    validate(request.epsilon, request.delta, budget, delta_budget)
    request = normalised(request)
    validate_series(request)
    # Taken before the work, so that file times do not tell how long the data took.
    started = int(time.time())
    store = Store(ledger)
    destination = Destination(out, store)
    transaction = _Transaction(store, request, budget, delta_budget)
    store.read()  # A wrong path is refused before a lock file appears beside it.

    draw: Draw | None = None
    while True:  # At most twice: before `prepare` and after it.
        with store.locked() as accounts:
            release, is_new = transaction.admit(accounts)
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
                notices.of_unused_budget(account, budget, delta_budget)
                notices.of_balance(account, release, store.path)
                return Outcome(
                    replayed=replayed,
                    resumed=not (is_new or replayed),
                    older=replayed and _key(release) in request.earlier_keys,
                    charged=is_new and release.charged,
                    totals=account.totals(release),
                    out=destination.path,
                )
        draw = prepare()
        if not callable(draw):
            raise TypeError("prepare() must return the function that draws the noise")


def _key(release: ReleaseRecord) -> RequestKey:
    return release.content, release.settings


@dataclass(frozen=True)
class _Transaction:
    """The steps of one request. Each runs under the ledger's lock."""

    store: Store
    request: Request
    budget: float | None
    delta_budget: float | None

    def admit(self, accounts: Accounts) -> tuple[ReleaseRecord, bool]:
        """The release that covers the request, and whether it is new and so far only in memory."""
        request, linked = self.request, self._identify(accounts)
        account = accounts.named(request.dataset)
        if release := self._same_request(account.releases):
            if linked:
                self.save(accounts)
            return release, False
        command = self.store.command(request.dataset)
        try:
            editions = paid_series(account, request)
            require_same_authors(accounts, editions or account.releases, request, command)
            if not editions:
                require_room(account, request, self.budget, self.delta_budget, command)
        except DptextError:
            # Otherwise a renamed copy, once refused, would start afresh after one edit.
            if linked:
                self.save(accounts)
            raise
        return self._spend(accounts, editions[0].paid_by if editions else None), True

    def _identify(self, accounts: Accounts) -> bool:
        """Give the request a dataset, in memory. True if a known dataset gained a link."""
        request = self.request
        name, fingerprints = request.dataset, set(request.fingerprints)
        # An edition may be a period, in which unrelated datasets can have the same rows: none.
        if request.edition is None:
            known = self._same_request(accounts.releases.values())
            fingerprints.add(known.content if known else request.content)
        matches = accounts.matching(name, fingerprints)
        if any(name in each.names and each.fingerprints >= fingerprints for each in matches):
            return False
        identity = {"dataset": name, "fingerprints": sorted(fingerprints)}
        if matches:
            accounts.apply(event("link", **identity))
            return True
        if self.budget is None:
            raise DptextError(
                f"The dataset '{name}' is new to the ledger {self.store.path}. Give --budget, the "
                "total ε that all its releases may spend, or --dataset if it has another name."
                + notices.like_datasets(accounts, request)
            )
        delta_budget = text(self.delta_budget or DEFAULT_DELTA_BUDGET)
        accounts.apply(
            event("open", **identity, budget=text(self.budget), delta_budget=delta_budget)
        )
        return False

    def _same_request(self, releases: Iterable[ReleaseRecord]) -> ReleaseRecord | None:
        request = self.request
        terms = (exact(request.epsilon), exact(request.delta), request.edition, request.series)
        alike = [
            each
            for each in releases
            if (each.epsilon, each.delta, each.edition, each.series) == terms
            and each.state != "failed"
        ]
        keys = [(request.content, request.settings)]
        keys += [
            (request.content, each.settings)
            for each in alike
            if request.means_the_same(each.settings)
        ]
        keys += request.earlier_keys
        return next((each for key in keys for each in alike if _key(each) == key), None)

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

    def _spend(self, accounts: Accounts, paid_by: str | None) -> ReleaseRecord:
        request, release = self.request, uuid.uuid4().hex
        accounts.apply(
            event(
                "spend",
                release=release,
                dataset=request.dataset,
                content=request.content,
                settings=request.settings,
                epsilon=text(request.epsilon),
                delta=text(request.delta),
                unit_column=request.unit_column,
                edition=request.edition,
                series=request.series and asdict(request.series),
                paid_by=paid_by or release,
            )
        )
        return accounts.releases[release]

    def _draw(self, accounts: Accounts, release: ReleaseRecord, draw: Draw) -> Bundle:
        try:
            bundle = draw(accounts.named(release.dataset).totals(release))
            require_plain_files(bundle)
        except (OSError, MemoryError, ImportError):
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
