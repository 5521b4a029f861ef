"""What `dptext ledger` does: show the accounts, or change one."""

import math
import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import platformdirs

from dptext._errors import DptextError
from dptext._ledger.accounts import Account, Accounts, Event, ReleaseRecord, event
from dptext._ledger.amounts import remaining, text
from dptext._ledger.durable import explained, real_path
from dptext._ledger.notices import of_next_release
from dptext._ledger.request import canonical
from dptext._ledger.store import VERSION, Store
from dptext._privacy.budget import guess_percentage

_STATE_NOTES = {
    "unfinished": "running or interrupted; repeating the request finishes it at no further cost.",
    "failed": "the computation failed after the spend, which still counts.",
    "lost": "the stored bundle is missing or altered; restore it from a backup.",
}


def default_ledger() -> Path:
    if named := os.environ.get("DPTEXT_LEDGER"):
        return real_path(Path(named))
    return platformdirs.user_data_path("dptext", appauthor=False) / "ledger.json"


def ledger_path(named: str | None) -> Path:
    return real_path(Path(named)) if named else default_ledger()


def summary(ledger: Path) -> dict[str, Any]:
    """The accounts as JSON-able values. Creates nothing."""
    store = Store(ledger)
    datasets = [_dataset_summary(store, dataset) for dataset in store.read().datasets]
    return {"ledger": str(store.path), "version": VERSION, "datasets": datasets}


def _dataset_summary(store: Store, account: Account) -> dict[str, Any]:
    totals = account.totals()
    next_epsilon, next_delta = account.next_release()

    def changes(kind: str) -> list[Event]:
        return [change for change in account.changes if change["event"] == kind]

    return {
        "names": sorted(account.names),
        **asdict(totals),
        "best_guess": totals.best_guess,
        "epsilon_remaining": next_epsilon,
        "next_delta": next_delta,
        "delta_remaining": remaining(account.delta_budget, account.spent().delta),
        "units": sorted({release.unit for release in account.releases}),
        "releases": [_release_summary(store, release) for release in account.releases],
        "budget_changes": [
            {
                "time": change["time"],
                "budget": float(change["budget"]),
                "delta_budget": float(change["delta_budget"]),
            }
            for change in changes("budget")
        ],
        "author_column_changes": [
            {"time": change["time"], "column": change["column"]} for change in changes("authors")
        ],
        "merges": [
            {"time": change["time"], "names": [change["dataset"], change["same_as"]]}
            for change in changes("merge")
        ],
    }


def _release_summary(store: Store, release: ReleaseRecord) -> dict[str, Any]:
    lost = release.state == "stored" and store.fetch(release) is None
    cost = {"epsilon": float(release.epsilon), "delta": float(release.delta)}
    series = None
    if release.series:
        series = {**asdict(release.series), **cost, "number": release.edition_number}
    return {
        "id": release.id,
        "time": release.time,
        "dataset": release.dataset,
        "epsilon": cost["epsilon"] if release.charged else 0.0,
        "delta": cost["delta"] if release.charged else 0.0,
        "unit": release.unit,
        "unit_column": release.unit_column,
        "edition": release.edition,
        "series": series,
        "state": "lost" if lost else release.state,
        "settings": release.settings,
    }


def describe(ledger: Path) -> str:
    """The accounts for people. Creates nothing."""
    report = summary(ledger)
    blocks = [_dataset_text(dataset) for dataset in report["datasets"]]
    return "\n\n".join([f"Ledger: {report['ledger']}", *(blocks or ["Nothing has been spent."])])


def _dataset_text(dataset: dict[str, Any]) -> str:
    balance = [
        f"Spent: ε = {text(dataset['epsilon'])} of {text(dataset['budget'])}, and "
        f"δ = {text(dataset['delta'])} of {text(dataset['delta_budget'])}.",
        of_next_release(dataset["epsilon_remaining"], dataset["next_delta"]),
        f"An even-odds guess about one {dataset['unit']} is right at most "
        f"{guess_percentage(dataset['best_guess'])} of the time.",
    ]
    history = [["date (UTC)", "ε", "δ", "unit", "column", "edition", "state"]]
    history += [_release_row(release) for release in dataset["releases"]]
    lines = [f"Dataset: {', '.join(dataset['names'])}", *balance, "", *_aligned(history)]
    if notes := _notes(dataset):
        lines += ["", *notes]
    return "\n".join([lines[0], *(f"  {line}".rstrip() for line in lines[1:])])


def _notes(dataset: dict[str, Any]) -> list[str]:
    notes = [
        f"{_date(change)}: budget set to ε = {text(change['budget'])}, "
        f"δ = {text(change['delta_budget'])}."
        for change in dataset["budget_changes"]
    ]
    notes += [
        f"{_date(change)}: the authors of the releases so far were declared to be those of "
        f"'{change['column']}'."
        for change in dataset["author_column_changes"]
    ]
    notes += [
        f"{_date(merge)}: {' and '.join(map(repr, merge['names']))} were declared one dataset."
        for merge in dataset["merges"]
    ]
    states = {release["state"] for release in dataset["releases"]}
    notes += [f"{state}: {note}" for state, note in _STATE_NOTES.items() if state in states]
    if dataset["unit"] == "review" and "author" in dataset["units"]:
        what = "units" if "review" in dataset["units"] else "author columns"
        notes.append(f"The {what} differ: totals are per review, and count authors about twice.")
    if dataset["assumed_releases"]:
        notes.append(
            "unknown: not recorded at the time. The totals hold if all releases had the same "
            "authors; --set-author-column records that they did."
        )
    if dataset["epsilon"] > dataset["budget"] or dataset["delta"] > dataset["delta_budget"]:
        notes.append("Over budget: datasets that were charged apart turned out to be the same.")
    return notes


def _release_row(release: dict[str, Any]) -> list[str]:
    column = release["unit_column"] or ("unknown" if release["unit"] == "author" else "-")
    edition = release["edition"] or "-"
    if series := release["series"]:
        edition += f" ({series['name']}, {series['number']} of {series['editions']})"
    cost = text(release["epsilon"]), text(release["delta"])
    return [_date(release), *cost, release["unit"], column, edition, release["state"]]


def _date(entry: dict[str, Any]) -> str:
    return entry["time"][:16].replace("T", " ")


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(cell + " " * (to - _width(cell)) for cell, to in zip(row, widths, strict=True))
        for row in rows
    ]


def _width(cell: str) -> int:
    return sum(2 if unicodedata.east_asian_width(each) in ("W", "F") else 1 for each in cell)


def set_budget(ledger: Path, dataset: str, budget: float | None, delta_budget: float | None) -> str:
    """Record new budgets for a known dataset. None keeps the recorded one."""
    if budget is not None and not 0 < budget < math.inf:
        raise DptextError("--set-budget needs a finite number above 0, such as 3.")
    if delta_budget is not None and not 0 < delta_budget < 1:
        raise DptextError("--set-delta-budget needs a number between 0 and 1, such as 1e-5.")
    name = canonical(dataset)
    with _changing(ledger, name) as (accounts, account):
        before = account.totals()
        for symbol, new, spent in (
            ("ε", budget, before.epsilon),
            ("δ", delta_budget, before.delta),
        ):
            if new is not None and new < spent:
                raise DptextError(
                    f"'{name}' has already spent {symbol} = {text(spent)}. "
                    f"Its {symbol} budget cannot be set below that."
                )
        accounts.apply(
            event(
                "budget",
                dataset=name,
                budget=text(budget or before.budget),
                delta_budget=text(delta_budget or before.delta_budget),
            )
        )
    after = account.totals()
    return (
        f"The budget of '{name}' is now ε = {text(after.budget)}, δ = {text(after.delta_budget)} "
        f"(it was ε = {text(before.budget)}, δ = {text(before.delta_budget)}). "
        + of_next_release(*account.next_release())
    )


def merge(ledger: Path, dataset: str, same_as: str) -> str:
    """Record the owner's word that a known dataset and another name, known or new, are one."""
    name, other = canonical(dataset), canonical(same_as)
    if not other.strip():
        raise DptextError("--same-as needs a dataset's name.")
    with _changing(ledger, name) as (accounts, account):
        if other not in account.names:
            accounts.apply(event("merge", dataset=name, same_as=other))
    totals = accounts.named(name).totals()
    return (
        f"'{name}' and '{other}' are one dataset for good. It has spent "
        f"ε = {text(totals.epsilon)} of {text(totals.budget)}."
    )


def set_author_column(ledger: Path, dataset: str, column: str) -> str:
    """Record the owner's word that this column names the people of every release so far."""
    name = canonical(dataset)
    if not column.strip():
        raise DptextError("--set-author-column needs the column's header.")
    with _changing(ledger, name) as (accounts, account):
        releases = [release.id for release in account.releases if release.unit == "author"]
        if not releases:
            raise DptextError(f"'{name}' has no release per author, so any column may be used.")
        details = {"dataset": name, "column": column, "releases": releases}
        accounts.apply(event("authors", **details, declared=True))
    return (
        f"Recorded that '{column}' names the same people as the author column of every release "
        f"of '{name}' so far. Totals per author rest on that."
    )


@contextmanager
def _changing(ledger: Path, name: str) -> Iterator[tuple[Accounts, Account]]:
    store = Store(ledger)
    _known(store, store.read(), name)  # A wrong path is refused before a lock file appears.
    with store.locked() as accounts:
        yield accounts, _known(store, accounts, name)
        with explained(f"Cannot write the ledger {store.path}", "Put that right and try again."):
            store.write(accounts)


def _known(store: Store, accounts: Accounts, name: str) -> Account:
    if accounts.find(name) is None:
        names = ", ".join(sorted(each for dataset in accounts.datasets for each in dataset.names))
        raise DptextError(
            f"The ledger {store.path} has no dataset '{name}' (it has: {names or 'none'}). "
            "A new dataset gets its budget from --budget on its first release."
        )
    return accounts.named(name)
