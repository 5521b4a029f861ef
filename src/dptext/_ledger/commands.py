"""What `dptext ledger` does: show the accounts, or change a budget."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import platformdirs

from dptext._errors import DptextError
from dptext._ledger.accounts import Accounts, Dataset, Release, dataset_name, event
from dptext._ledger.amounts import text, validate_budgets
from dptext._ledger.durable import explained
from dptext._ledger.store import VERSION, Store

_STATE_NOTES = {
    "unfinished": "running or interrupted; repeating the request finishes it at no further cost.",
    "failed": "the computation failed after the spend, which still counts.",
    "lost": "the stored bundle is missing or altered; restore it from a backup.",
}


def default_ledger() -> Path:
    if named := os.environ.get("DPTEXT_LEDGER"):
        return Path(named).expanduser()
    return platformdirs.user_data_path("dptext", appauthor=False) / "ledger.json"


def ledger_path(named: str | None) -> Path:
    return Path(named).expanduser() if named else default_ledger()


def summary(ledger: Path) -> dict[str, Any]:
    """The accounts as JSON-able values. Creates nothing."""
    store = Store(ledger)
    datasets = [_dataset_summary(store, dataset) for dataset in store.read().datasets]
    return {"ledger": str(store.path), "version": VERSION, "datasets": datasets}


def _dataset_summary(store: Store, dataset: Dataset) -> dict[str, Any]:
    totals = dataset.totals()
    return {
        "names": sorted(dataset.names),
        **asdict(totals),
        "units": list(totals.units),
        "releases": [_release_summary(store, release) for release in dataset.releases],
        "budget_changes": [
            {"time": change["time"]}
            | {key: float(change[key]) for key in ("budget", "delta_budget")}
            for change in dataset.budget_changes
        ],
    }


def _release_summary(store: Store, release: Release) -> dict[str, Any]:
    lost = release.state == "stored" and store.fetch(release) is None
    return {
        "id": release.id,
        "time": release.time,
        "dataset": release.dataset,
        "epsilon": float(release.epsilon),
        "delta": float(release.delta),
        "unit": release.unit,
        "state": "lost" if lost else release.state,
        "settings": release.settings,
    }


def describe(ledger: Path) -> str:
    """The accounts for people. Creates nothing."""
    report = summary(ledger)
    blocks = [_dataset_text(dataset) for dataset in report["datasets"]]
    return "\n\n".join([f"Ledger: {report['ledger']}", *(blocks or ["Nothing has been spent."])])


def _dataset_text(dataset: dict[str, Any]) -> str:
    releases = dataset["releases"]
    balance = [
        ["", "budget", "spent", "remaining"],
        ["ε", *(text(dataset[key]) for key in ("budget", "epsilon", "epsilon_remaining"))],
        ["δ", *(text(dataset[key]) for key in ("delta_budget", "delta", "delta_remaining"))],
    ]
    history = [["date (UTC)", "ε", "δ", "unit", "state"]] + [
        [_date(each), text(each["epsilon"]), text(each["delta"]), each["unit"], each["state"]]
        for each in releases
    ]
    notes = [
        f"{_date(change)}: budget set to ε = {text(change['budget'])}, "
        f"δ = {text(change['delta_budget'])}."
        for change in dataset["budget_changes"]
    ]
    states = {release["state"] for release in releases}
    notes += [f"{state}: {note}" for state, note in _STATE_NOTES.items() if state in states]
    if len(dataset["units"]) > 1:
        notes.append("The units differ: totals are per review, with ε per author counted twice.")
    if dataset["epsilon"] > dataset["budget"] or dataset["delta"] > dataset["delta_budget"]:
        notes.append("Over budget: datasets that were charged apart turned out to be the same.")
    lines = [*_aligned(balance), "", *_aligned(history), *(["", *notes] if notes else [])]
    heading = f"Dataset: {', '.join(dataset['names'])}"
    return "\n".join([heading, *(f"  {line}".rstrip() for line in lines)])


def _date(entry: dict[str, Any]) -> str:
    return entry["time"][:16].replace("T", " ")


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)) for row in rows]


def set_budget(ledger: Path, dataset: str, budget: float | None, delta_budget: float | None) -> str:
    """Record new budgets for a known dataset. None keeps the recorded one."""
    if budget is None and delta_budget is None:
        raise DptextError("Give the new budget with --set-budget or --set-delta-budget.")
    validate_budgets(budget, delta_budget)
    store, name = Store(ledger), dataset_name(dataset)
    _known(store, store.read(), name)  # A wrong path is refused before a lock file appears.
    with store.locked() as accounts:
        account = _known(store, accounts, name)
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
        with explained(f"Cannot write the ledger {store.path}", "Put that right and try again."):
            store.write(accounts)
    after = account.totals()
    return (
        f"The budget of '{name}' is now ε = {text(after.budget)}, δ = {text(after.delta_budget)} "
        f"(it was ε = {text(before.budget)}, δ = {text(before.delta_budget)}). "
        f"Remaining: ε = {text(after.epsilon_remaining)}, δ = {text(after.delta_remaining)}."
    )


def _known(store: Store, accounts: Accounts, name: str) -> Dataset:
    if not accounts.matching(name):
        names = ", ".join(sorted(each for dataset in accounts.datasets for each in dataset.names))
        raise DptextError(
            f"The ledger {store.path} has no dataset '{name}' (it has: {names or 'none'}). "
            "A new dataset gets its budget from --budget on its first release."
        )
    return accounts.named(name)
