"""What the ledger's events add up to: datasets, their budgets and their releases."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from fractions import Fraction
from typing import Any

from dptext._ledger.amounts import Spend, composed, remaining, rounded_up

Event = dict[str, Any]


def event(kind: str, **details: Any) -> Event:
    return {"event": kind, "time": datetime.now(UTC).isoformat(timespec="seconds"), **details}


def dataset_name(name: str) -> str:
    """One printable spelling: macOS decomposes file names, and Linux allows any bytes in them."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())


@dataclass(frozen=True)
class Totals:
    """A dataset's account. The budgets are the recorded ones, whatever a request asked for."""

    epsilon: float
    delta: float
    budget: float
    delta_budget: float
    releases: int
    units: tuple[str, ...]
    epsilon_remaining: float
    delta_remaining: float


@dataclass
class Release:
    id: str
    time: str
    dataset: str
    content: str
    settings: dict[str, Any]
    unit: str
    epsilon: Fraction
    delta: Fraction
    state: str = "unfinished"  # then "stored" or "failed"
    files: dict[str, str] = field(default_factory=dict)  # name -> SHA-256


@dataclass(eq=False)
class Dataset:
    names: set[str]
    fingerprints: set[str]
    budget: Fraction
    delta_budget: Fraction
    releases: list[Release] = field(default_factory=list)
    budget_changes: list[Event] = field(default_factory=list)

    @property
    def spends(self) -> list[Spend]:
        return [(release.unit, release.epsilon, release.delta) for release in self.releases]

    @property
    def epsilon(self) -> Fraction:
        return composed(self.spends)[0]

    @property
    def delta(self) -> Fraction:
        return composed(self.spends)[1]

    def totals(self) -> Totals:
        return Totals(
            epsilon=rounded_up(self.epsilon),
            delta=rounded_up(self.delta),
            budget=float(self.budget),
            delta_budget=float(self.delta_budget),
            releases=len(self.releases),
            units=tuple(sorted({release.unit for release in self.releases})),
            epsilon_remaining=remaining(self.budget, self.epsilon),
            delta_remaining=remaining(self.delta_budget, self.delta),
        )


class Accounts:
    """The state after a list of events. The meaning of an event is part of the ledger format."""

    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.events: list[Event] = []
        self.datasets: list[Dataset] = []
        self.releases: dict[str, Release] = {}
        for entry in events:
            self.apply(entry)

    def matching(self, name: str, fingerprints: Iterable[str] = ()) -> list[Dataset]:
        hashes = set(fingerprints)
        return [each for each in self.datasets if name in each.names or hashes & each.fingerprints]

    def named(self, name: str) -> Dataset:
        (dataset,) = self.matching(name)
        return dataset

    def apply(self, entry: Event) -> None:
        match entry["event"]:
            case "open":
                identity = {entry["dataset"]}, set(entry["fingerprints"])
                self.datasets.append(Dataset(*identity, *_budgets(entry)))
            case "link":
                self._link(entry["dataset"], entry["fingerprints"])
            case "budget":
                dataset = self.named(entry["dataset"])
                dataset.budget, dataset.delta_budget = _budgets(entry)
                dataset.budget_changes.append(entry)
            case "spend":
                self._spend(entry)
            case "stored":
                self.releases[entry["release"]].state = "stored"
                self.releases[entry["release"]].files = entry["files"]
            case "failed":
                self.releases[entry["release"]].state = "failed"
            case unknown:
                raise ValueError(f"unknown event {unknown!r}")
        self.events.append(entry)

    def _link(self, name: str, fingerprints: list[str]) -> None:
        kept, *others = self.matching(name, fingerprints)
        kept.names.add(name)
        kept.fingerprints.update(fingerprints)
        for other in others:
            kept.names |= other.names
            kept.fingerprints |= other.fingerprints
            kept.budget = min(kept.budget, other.budget)
            kept.delta_budget = min(kept.delta_budget, other.delta_budget)
            kept.releases += other.releases
            kept.budget_changes += other.budget_changes
            self.datasets.remove(other)
        kept.releases.sort(key=lambda release: release.time)
        kept.budget_changes.sort(key=lambda change: change["time"])

    def _spend(self, entry: Event) -> None:
        release = Release(
            id=entry["release"],
            time=entry["time"],
            dataset=entry["dataset"],
            content=entry["content"],
            settings=entry["settings"],
            unit=entry["settings"]["unit"],
            epsilon=Fraction(entry["epsilon"]),
            delta=Fraction(entry["delta"]),
        )
        self.releases[release.id] = release
        self.named(release.dataset).releases.append(release)


def _budgets(entry: Event) -> tuple[Fraction, Fraction]:
    return Fraction(entry["budget"]), Fraction(entry["delta_budget"])
