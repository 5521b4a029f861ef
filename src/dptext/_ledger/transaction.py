"""One release, in the order that keeps the ledger true: spend, draw, store, deliver."""

import json
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dptext._errors import DptextError
from dptext._ledger.accounts import Accounts, Release, Totals, dataset_name, event
from dptext._ledger.amounts import DEFAULT_DELTA, DEFAULT_DELTA_BUDGET, exact, text, validate
from dptext._ledger.budget import require_room
from dptext._ledger.destination import Destination
from dptext._ledger.durable import explained
from dptext._ledger.store import Bundle, Store, digests, require_plain_files
from dptext._progress import log

__all__ = ["DEFAULT_DELTA", "Outcome", "Request", "Totals", "publish", "validate"]

Draw = Callable[[Totals], Bundle]

_UNITS = ("author", "review")
_RETRY = "Put that right and repeat the same request: it will be charged once in all."


@dataclass(frozen=True)
class Request:
    """`dataset` and `fingerprints` say who pays; the other fields say which bundle is wanted."""

    dataset: str
    fingerprints: tuple[str, ...]
    content: str
    settings: dict[str, Any]
    epsilon: float
    delta: float


@dataclass(frozen=True)
class Outcome:
    replayed: bool  # the bundle was already stored
    resumed: bool  # the bundle is new, and an interrupted attempt had paid for it
    totals: Totals  # as of now; a replayed label keeps the totals of its own day

    @property
    def epsilon_remaining(self) -> float:
        return self.totals.epsilon_remaining

    @property
    def delta_remaining(self) -> float:
        return self.totals.delta_remaining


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
    # Taken before the work, so that file times do not tell how long the data took.
    started = int(time.time())
    store = Store(ledger)
    destination = Destination(out, store)
    transaction = _Transaction(store, _normalised(request), budget, delta_budget)
    store.read()  # A wrong path is refused before a lock file appears beside it.

    draw: Draw | None = None
    while True:  # At most twice: before `prepare` and after it.
        with store.locked() as accounts:
            release = transaction.admit(accounts)
            bundle = transaction.stored_bundle(accounts, release) if release else None
            destination.check(accounts)
            replayed = bundle is not None
            if bundle is None and draw is not None:
                bundle = transaction.make(accounts, release, draw)
            if bundle is not None:
                with explained(f"The bundle is stored, but cannot be put in {out}", _RETRY):
                    destination.deliver(bundle, accounts, started)
                resumed = release is not None and not replayed
                return Outcome(replayed, resumed, transaction.totals(accounts))
        draw = prepare()
        if not callable(draw):
            raise TypeError("prepare() must return the function that draws the noise")


def _normalised(request: Request) -> Request:
    if not request.dataset.strip():
        raise DptextError("The dataset needs a name. Give one with --dataset.")
    if request.settings.get("unit") not in _UNITS:
        raise ValueError(f"settings['unit'] must be one of {_UNITS}")
    return replace(
        request,
        dataset=dataset_name(request.dataset),
        fingerprints=tuple(sorted({*request.fingerprints, request.content})),
        # As they will read back from the ledger, where a tuple has become a list.
        settings=json.loads(json.dumps(request.settings, allow_nan=False)),
    )


@dataclass(frozen=True)
class _Transaction:
    """The steps of one request. Each runs under the ledger's lock."""

    store: Store
    request: Request
    budget: float | None
    delta_budget: float | None

    def totals(self, accounts: Accounts) -> Totals:
        return accounts.named(self.request.dataset).totals()

    def admit(self, accounts: Accounts) -> Release | None:
        """Return the spend that already covers the request, or None if a new one fits."""
        request = self.request
        linked = self._identify(accounts)
        release = self._earlier_spend(accounts)
        if release is not None:
            if linked:
                self._save(accounts)
            self._warn_of_higher_budget(accounts)
            return release
        try:
            require_room(
                self.store.path,
                accounts.named(request.dataset),
                request.dataset,
                unit=request.settings["unit"],
                epsilon=request.epsilon,
                delta=request.delta,
                budget=self.budget,
                delta_budget=self.delta_budget,
            )
        except DptextError:
            # Otherwise a renamed copy, once refused, would start afresh after one edit.
            if linked:
                self._save(accounts)
            raise
        return None

    def _identify(self, accounts: Accounts) -> bool:
        """Give the request a dataset, in memory. True if a known dataset gained a link."""
        name, fingerprints = self.request.dataset, list(self.request.fingerprints)
        matches = accounts.matching(name, fingerprints)
        if any(name in each.names and each.fingerprints >= set(fingerprints) for each in matches):
            return False
        identity = {"dataset": name, "fingerprints": fingerprints}
        if matches:
            accounts.apply(event("link", **identity))
            return True
        if self.budget is None:
            raise DptextError(
                f"The dataset '{name}' is new to the ledger {self.store.path}. Give --budget, the "
                "total ε that all its releases may spend, or --dataset if it has another name."
            )
        delta_budget = text(self.delta_budget or DEFAULT_DELTA_BUDGET)
        accounts.apply(
            event("open", **identity, budget=text(self.budget), delta_budget=delta_budget)
        )
        return False

    def _earlier_spend(self, accounts: Accounts) -> Release | None:
        request = self.request
        wanted = (request.content, request.settings, exact(request.epsilon), exact(request.delta))
        for release in accounts.releases.values():
            paid_for = (release.content, release.settings, release.epsilon, release.delta)
            if paid_for == wanted and release.state != "failed":
                return release
        return None

    def _warn_of_higher_budget(self, accounts: Accounts) -> None:
        totals = self.totals(accounts)
        if (self.budget or 0) > totals.budget or (self.delta_budget or 0) > totals.delta_budget:
            log.warning(
                "The recorded budget stays at ε = %s, δ = %s; `dptext ledger` can raise it.",
                text(totals.budget),
                text(totals.delta_budget),
            )

    def stored_bundle(self, accounts: Accounts, release: Release) -> Bundle | None:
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
                "another ε."
            )
        if release.state == "unfinished":
            self._mark_stored(accounts, release, bundle)
        return bundle

    def make(self, accounts: Accounts, paid: Release | None, draw: Draw) -> Bundle:
        release = paid or self._spend(accounts)
        bundle = self._draw(accounts, release, draw)
        with explained(f"Cannot store the bundle in {self.store.bundles}", _RETRY):
            self.store.keep(release, bundle)
        self._mark_stored(accounts, release, bundle)
        return bundle

    def _spend(self, accounts: Accounts) -> Release:
        request = self.request
        entry = event(
            "spend",
            release=uuid.uuid4().hex,
            dataset=request.dataset,
            content=request.content,
            settings=request.settings,
            epsilon=text(request.epsilon),
            delta=text(request.delta),
        )
        accounts.apply(entry)
        self._save(accounts)
        return accounts.releases[entry["release"]]

    def _draw(self, accounts: Accounts, release: Release, draw: Draw) -> Bundle:
        try:
            bundle = draw(self.totals(accounts))
            require_plain_files(bundle)
        except (OSError, MemoryError, ImportError):
            raise  # The machine's fault, like a crash: the spend waits for a retry.
        except Exception:
            # This may depend on the noise. Free retries would then select among draws, which
            # the guarantee does not cover.
            accounts.apply(event("failed", release=release.id))
            with suppress(OSError):
                self.store.write(accounts)
            log.error(
                "The release failed after noise may have been drawn, so its ε = %s stays spent.",
                text(self.request.epsilon),
            )
            raise
        return bundle

    def _mark_stored(self, accounts: Accounts, release: Release, bundle: Bundle) -> None:
        accounts.apply(event("stored", release=release.id, files=digests(bundle)))
        self._save(accounts)

    def _save(self, accounts: Accounts) -> None:
        with explained(f"Cannot write the ledger {self.store.path}", _RETRY):
            self.store.write(accounts)
