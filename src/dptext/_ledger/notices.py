"""What a release tells the user about budgets, short of refusing."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dptext._errors import DptextError
from dptext._ledger.accounts import Account, Accounts, ReleaseRecord
from dptext._ledger.amounts import text
from dptext._ledger.names import other_datasets
from dptext._ledger.request import Request
from dptext._ledger.store import Store
from dptext._messages import message
from dptext._privacy.budget import WEAK_GUESS, guess_percentage
from dptext._progress import log
from dptext._shell import quoted


def of_new_release(accounts: Accounts, request: Request, command: str) -> None:
    """Said before the slow work, while the user can still stop for nothing."""
    name, account = request.dataset, accounts.named(request.dataset)
    totals = account.totals()
    if totals.releases == 1:
        others = other_datasets(accounts, name)
        log.warning(
            message(
                "ledger.notices.opens",
                epsilon=text(totals.budget),
                delta=text(totals.delta_budget),
                name=name,
            )
            + (message("ledger.notices.others_apart", others=others) if others else "")
        )
    if len({each.unit for each in account.releases}) > 1:
        log.warning(message("ledger.notices.mixed_units", name=name, epsilon=text(totals.epsilon)))
    if totals.assumed_releases and request.unit_column is not None:
        log.warning(
            message(
                "ledger.notices.unknown_authors",
                count=totals.assumed_releases,
                column=request.unit_column,
                command=command,
                typed_column=quoted(request.unit_column),
            )
        )
    if totals.best_guess > WEAK_GUESS:
        log.warning(
            message(
                "ledger.notices.weak",
                name=name,
                epsilon=text(totals.epsilon),
                unit=message(f"unit.{totals.unit}.one"),
                bound=guess_percentage(totals.best_guess),
            )
        )


def of_balance(account: Account, release: ReleaseRecord, request: Request, ledger: Path) -> None:
    totals = account.totals()
    if (request.budget or 0) > totals.budget or (request.delta_budget or 0) > totals.delta_budget:
        log.warning(
            message(
                "ledger.notices.budget_stays",
                epsilon=text(totals.budget),
                delta=text(totals.delta_budget),
            )
        )
    if series := release.series:
        drawn = sum(each.paid_by == release.paid_by for each in account.releases)
        log.info(
            message(
                "ledger.notices.edition",
                number=release.edition_number,
                editions=series.editions,
                series=series.name,
                cost=_cost(release),
                left=series.editions - drawn,
            )
        )
    log.info(
        message(
            "ledger.notices.balance",
            name=request.dataset,
            epsilon=text(totals.epsilon),
            budget=text(totals.budget),
            delta=text(totals.delta),
            delta_budget=text(totals.delta_budget),
            next_release=of_next_release(*account.next_release()),
            ledger=ledger,
        )
    )


def of_next_release(epsilon: float, delta: float) -> str:
    if not epsilon:
        return message("ledger.notices.nothing_left")
    return message("ledger.notices.next_release", epsilon=text(epsilon), delta=text(delta))


@contextmanager
def on_failure(store: Store, release: ReleaseRecord) -> Iterator[None]:
    """Whatever goes wrong inside, say what was spent and where the bundle is."""
    try:
        yield
    except DptextError as error:
        raise DptextError(f"{error} {_standing(store, release)}") from error
    except BaseException:
        log.error("%s", _standing(store, release))
        raise


def _standing(store: Store, release: ReleaseRecord) -> str:
    """Read from the disk, since a write that failed may have got there or not."""
    try:
        recorded, stored = store.read().releases.get(release.id), store.archive(release).exists()
    except (DptextError, OSError):
        return f"{_cost(release)} may be spent; `dptext ledger` will tell."
    if recorded is None:
        return "Nothing was spent."
    spent = f"{_cost(release)} is spent on this {'series' if release.series else 'request'}"
    if recorded.state == "failed":
        loss = "this edition is used up" if release.series else "a repeat pays again"
        return f"{spent}. There is no bundle, but noise may have been drawn, so {loss}."
    if stored:
        where = f"Its bundle is stored as {store.archive(release)}"
        return f"{spent}. {where}; a repeat, with any --out, delivers it for nothing."
    return f"{spent}. There is no bundle yet; a repeat makes it at no further cost."


def _cost(release: ReleaseRecord) -> str:
    return f"ε = {text(float(release.epsilon))}, δ = {text(float(release.delta))}"
