"""Whether the ledger lets a request in: as a replay, on a series' charge, or as a new spend."""

import uuid
from dataclasses import asdict
from pathlib import Path

from dptext._errors import DptextError
from dptext._ledger.accounts import Account, Accounts, ReleaseRecord, event
from dptext._ledger.amounts import DEFAULT_DELTA_BUDGET, exact, text
from dptext._ledger.authors import author_objection
from dptext._ledger.budget import budget_objection
from dptext._ledger.composition import Spend
from dptext._ledger.names import require_one_budget
from dptext._ledger.request import Request, normalised
from dptext._ledger.series import paid_series, require_same_zone, validate_series
from dptext._ledger.store import Store
from dptext._messages import message
from dptext._privacy.budget import Budget


def checked(request: Request) -> Request:
    """The request in its stored form. Refuses one that no ledger would take; touches no file."""
    request = normalised(request)
    validate_series(request)
    return request


def dry_run(ledger: Path, request: Request, *, with_amounts: bool) -> None:
    """Raise the refusal that the request would meet, if any. Nothing is written or locked.

    Without `with_amounts`, only its name and its authors are judged.
    """
    store = Store(ledger)
    accounts = store.read()
    if with_amounts:
        admit(accounts, checked(request), store)
        return
    request = normalised(request)
    require_one_budget(accounts, request, store)
    if account := accounts.find(request.dataset):
        command = store.command(request.dataset)
        if objection := author_objection(accounts, account.releases, request, command):
            raise DptextError(objection)


def admit(accounts: Accounts, request: Request, store: Store) -> tuple[ReleaseRecord, bool]:
    """The release that covers the request, and whether it is new and so far only in memory."""
    account = accounts.find(request.dataset)
    if account and (release := _same_request(account, request)):
        if release.series and release.state == "unfinished":
            # Its noise may yet be drawn, from the rows that this request puts in the period.
            require_same_zone(account.editions(release.series.name), request)
        return release, False
    require_one_budget(accounts, request, store)
    account = account or _open(accounts, request, store)

    noise = Budget.within(request.epsilon, request.delta, selects=request.selects_words)
    command = store.command(request.dataset)
    editions = paid_series(account, request)
    objections = [author_objection(accounts, editions or account.releases, request, command)]
    if not editions:
        spend = Spend(request.unit, exact(request.epsilon), exact(request.delta), noise)
        objections.append(budget_objection(account, request, spend, command))
    if any(objections):
        raise DptextError("\n".join(each for each in objections if each))

    release_id = uuid.uuid4().hex
    accounts.apply(
        event(
            "spend",
            release=release_id,
            dataset=request.dataset,
            fingerprints=sorted(request.fingerprints),
            content=request.content,
            settings=request.settings,
            epsilon=text(request.epsilon),
            delta=text(request.delta),
            rho=text(noise.rho),
            selection_delta=text(noise.selection_delta),
            unit_column=request.unit_column,
            edition=request.edition,
            series=request.series and asdict(request.series),
            paid_by=editions[0].paid_by if editions else release_id,
        )
    )
    return accounts.releases[release_id], True


def _same_request(account: Account, request: Request) -> ReleaseRecord | None:
    terms = (exact(request.epsilon), exact(request.delta), request.edition, request.series)
    alike = [
        each
        for each in account.releases
        if (each.epsilon, each.delta, each.edition, each.series) == terms and each.state != "failed"
    ]
    keys = [request.key]
    keys += [
        (request.content, each.settings) for each in alike if request.means_the_same(each.settings)
    ]
    keys += request.earlier_keys
    keys += [
        each.key
        for each in alike
        if each.noise is None  # It is from before dates were converted to a time zone.
        and each.content == request.content_as_written
        and request.means_the_same(each.settings)
    ]
    return next((each for key in keys for each in alike if each.key == key), None)


def _open(accounts: Accounts, request: Request, store: Store) -> Account:
    if request.budget is None:
        raise DptextError(message("ledger.datasets.new", name=request.dataset, ledger=store.path))
    budget, delta_budget = text(request.budget), text(request.delta_budget or DEFAULT_DELTA_BUDGET)
    accounts.apply(event("open", dataset=request.dataset, budget=budget, delta_budget=delta_budget))
    return accounts.named(request.dataset)
