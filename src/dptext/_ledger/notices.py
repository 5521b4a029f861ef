"""What a release tells the user about budgets, short of refusing."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dptext._errors import DptextError
from dptext._ledger.accounts import Account, Accounts, ReleaseRecord
from dptext._ledger.amounts import text
from dptext._ledger.names import other_datasets
from dptext._ledger.request import Request, quoted
from dptext._ledger.store import Store
from dptext._privacy.budget import WEAK_GUESS, guess_percentage
from dptext._progress import log


def of_new_release(accounts: Accounts, request: Request, command: str) -> None:
    """Said before the slow work, while the user can still stop for nothing."""
    name, account = request.dataset, accounts.named(request.dataset)
    totals = account.totals()
    if totals.releases == 1:
        others = other_datasets(accounts, name)
        log.warning(
            f"This request opens a new budget of ε = {text(totals.budget)}, "
            f"δ = {text(totals.delta_budget)} for the dataset '{name}'."
            + (f" Releases of {others} do not count against it." if others else "")
        )
    if len({each.unit for each in account.releases}) > 1:
        log.warning(
            f"'{name}' has releases both per author and per review, so its total of "
            f"ε = {text(totals.epsilon)} holds for each review only, and counts those per author "
            "about twice."
        )
    if totals.assumed_releases and request.unit_column is not None:
        log.warning(
            f"The ledger does not know the author column of {totals.assumed_releases} of the "
            "earlier releases. The total per author holds only if they protected the people in "
            f"'{request.unit_column}', and the label will say so. If they did, record that with: "
            f"{command} --set-author-column {quoted(request.unit_column)}"
        )
    if totals.best_guess > WEAK_GUESS:
        log.warning(
            f"Warning: with this release, '{name}' has spent ε = {text(totals.epsilon)}, which "
            f"promises little: an outsider's 50% guess about one {totals.unit} could be right "
            f"{guess_percentage(totals.best_guess)} of the time. Prefer more data, or fewer "
            "parts, to a large ε."
        )


def of_balance(account: Account, release: ReleaseRecord, request: Request, ledger: Path) -> None:
    totals = account.totals()
    if (request.budget or 0) > totals.budget or (request.delta_budget or 0) > totals.delta_budget:
        log.warning(
            f"The recorded budget stays at ε = {text(totals.budget)}, "
            f"δ = {text(totals.delta_budget)}; `dptext ledger` can raise it."
        )
    if series := release.series:
        drawn = sum(each.paid_by == release.paid_by for each in account.releases)
        log.info(
            f"This is edition {release.edition_number} of {series.editions} of the series "
            f"'{series.name}', which is charged once, with its first edition: {_cost(release)}. "
            f"Editions left: {series.editions - drawn}."
        )
    log.info(
        f"The dataset '{request.dataset}' has spent ε = {text(totals.epsilon)} of "
        f"{text(totals.budget)}, and δ = {text(totals.delta)} of {text(totals.delta_budget)}. "
        f"{of_next_release(*account.next_release())} The ledger is {ledger}"
    )


def of_next_release(epsilon: float, delta: float) -> str:
    if not epsilon:
        return "Nothing is left for another release."
    return f"The next release can have ε = {text(epsilon)} at δ = {text(delta)}."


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
