"""What the ledger's events add up to: datasets, their budgets and their releases.

Every event has its kind in `event`, and a UTC `time`. Amounts are decimal strings. The kinds:

- `open`, `budget`: a new dataset, or a change of its budget. Fields: `dataset`, `budget`,
  `delta_budget`.
- `merge`: the names `dataset` and `same_as` are one dataset.
- `authors`: `column` names the authors of these `releases`. Also `dataset` and `declared`.
- `spend`: a release. Fields: `release`, `dataset`, `fingerprints`, `content`, `settings`,
  `epsilon`, `delta`, `rho`, `selection_delta`, `unit_column`, `edition`, `series`, `paid_by`.
  It is a charge unless `paid_by` names another release, the first edition of its series.
- `stored`: `files` holds the SHA-256 of each file of the bundle of `release`.
- `failed`: `release` is a charge without a bundle.

Events of formats 1 and 2 are kept unchanged. They have `fingerprints` in `open`, and in `link`,
which made one dataset of all with that name or those hashes. Such datasets stay merged. Their
spends have no `rho`, and those of format 1 end at `delta`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from fractions import Fraction
from typing import Any

from dptext._input.spelling import column_key
from dptext._ledger.amounts import exact, remaining, rounded_up
from dptext._ledger.composition import Loss, Spend, composed, largest_next_epsilon
from dptext._ledger.request import RequestKey, Series, canonical
from dptext._privacy.budget import Budget, best_guess

Event = dict[str, Any]


def event(kind: str, **details: Any) -> Event:
    return {"event": kind, "time": datetime.now(UTC).isoformat(timespec="seconds"), **details}


@dataclass(frozen=True)
class Totals:
    """What a dataset has spent: `total_spent` in a privacy label, field for field."""

    epsilon: float
    delta: float
    releases: int
    unit: str  # whom the amounts hold for
    budget: float  # as recorded, whatever a request asked for
    delta_budget: float
    unit_column: str | None
    # Releases whose author column is unknown. The totals hold only if it was `unit_column`.
    assumed_releases: int
    rho: float
    selection_delta: float
    # The part of `epsilon` and `delta` that older releases take, which is not in `rho`.
    plain_epsilon: float = 0.0
    plain_delta: float = 0.0
    # Whether the budget, or a smaller one, capped every release so far for `unit`. Only then
    # does it hold for releases that were chosen from earlier results.
    budget_held_throughout: bool = True

    @property
    def best_guess(self) -> float:
        noise = Budget(self.rho, self.selection_delta)
        return best_guess(noise, self.plain_epsilon, self.plain_delta)


@dataclass(eq=False)
class ReleaseRecord:
    id: str
    time: str
    dataset: str
    content: str
    settings: dict[str, Any]
    unit: str
    epsilon: Fraction  # of the whole series, if it is in one
    delta: Fraction
    noise: Budget | None  # None in formats 1 and 2, which did not record it
    unit_column: str | None
    edition: str | None
    series: Series | None
    paid_by: str  # its own id, or that of its series' first edition
    edition_number: int | None = None
    # The key of every header under which its authors are known. Empty if none is.
    author_keys: set[str] = field(default_factory=set)
    state: str = "unfinished"  # then "stored" or "failed"
    files: dict[str, str] = field(default_factory=dict)  # name -> SHA-256

    @property
    def key(self) -> RequestKey:
        return self.content, self.settings

    @property
    def charged(self) -> bool:
        return self.paid_by == self.id

    @property
    def spend(self) -> Spend:
        """Its charge, with the noise worked out if format 2 recorded it. Format 1 is not zCDP."""
        noise = self.noise
        if noise is None and self.settings.get("key_version") == 2:
            parts = self.settings.get("choices", {}).get("parts", ["counts"])
            selects = "counts" in parts or self.series is not None
            noise = Budget.within(float(self.epsilon), float(self.delta), selects=selects)
        return Spend(self.unit, self.epsilon, self.delta, noise)


def shared_author_keys(releases: Iterable[ReleaseRecord]) -> set[str] | None:
    """The headers that name the authors of all these releases. None if no release has one."""
    known = [release.author_keys for release in releases if release.author_keys]
    return set.intersection(*known) if known else None


def holds_per_review(releases: Sequence[ReleaseRecord]) -> bool:
    """Whether the review is the only unit that all these releases protect."""
    return any(each.unit == "review" for each in releases) or shared_author_keys(releases) == set()


@dataclass(eq=False)
class Account:
    """One dataset, under all its names."""

    names: set[str]
    fingerprints: set[str]
    budget: Fraction
    delta_budget: Fraction
    releases: list[ReleaseRecord] = field(default_factory=list)
    changes: list[Event] = field(default_factory=list)  # made with `dptext ledger`
    had_more_room: bool = False  # whether some releases had a larger budget, or one of their own

    def editions(self, series: str) -> list[ReleaseRecord]:
        return [each for each in self.releases if each.series and each.series.name == series]

    def spent(self, further: Spend | None = None) -> Loss:
        """The total so far, or as it would be after a further spend."""
        if further is None:
            return composed(self._spends(), holds_per_review(self.releases))
        return composed([*self._spends(), further], self._per_review_after(further.unit))

    def room(self, unit: str, delta: float, budget: Fraction) -> float:
        """The ε that one more release for this unit can have at this δ, within an ε budget."""
        per_review = self._per_review_after(unit)
        epsilon = largest_next_epsilon(self._spends(), per_review, budget, unit, delta)
        return remaining(epsilon, Fraction(0))

    def next_release(self) -> tuple[float, float]:
        """The ε and δ that a release like the last can have. Its δ is cut to what is left."""
        last = self.releases[-1]
        left = remaining(self.delta_budget, self.spent().delta)
        if last.unit == "author" and holds_per_review(self.releases):
            left = remaining(exact(left) / 2, Fraction(0))
        delta = min(float(last.delta), left)
        return (self.room(last.unit, delta, self.budget) if delta else 0.0), delta

    def totals(self, release: ReleaseRecord | None = None) -> Totals:
        """The account, with the author column as `release` spells it, if one is given."""
        loss = self.spent()
        per_author = [] if holds_per_review(self.releases) else self.releases
        columns = [each.unit_column for each in per_author if each.unit_column]
        if per_author and release and release.unit_column:
            columns.append(release.unit_column)
        has_changed_unit = self.releases[0].unit == "author" and not per_author
        return Totals(
            epsilon=rounded_up(loss.epsilon),
            delta=rounded_up(loss.delta),
            releases=len(self.releases),
            unit="author" if per_author else "review",
            budget=float(self.budget),
            delta_budget=float(self.delta_budget),
            unit_column=columns[-1] if columns else None,
            assumed_releases=sum(not each.author_keys for each in per_author),
            rho=loss.noise.rho,
            selection_delta=loss.noise.selection_delta,
            plain_epsilon=rounded_up(loss.plain_epsilon),
            plain_delta=rounded_up(loss.plain_delta),
            budget_held_throughout=not (self.had_more_room or has_changed_unit),
        )

    def _per_review_after(self, unit: str) -> bool:
        return unit == "review" or holds_per_review(self.releases)

    def _spends(self) -> list[Spend]:
        """Every charge. Those of older formats keep their plain sums if zCDP gives them more."""
        older = [each for each in self.releases if each.noise is None]
        in_zcdp = [each.spend for each in older if each.charged]
        plain = [replace(each, noise=None) for each in in_zcdp]
        per_review = holds_per_review(older)
        is_dearer = composed(in_zcdp, per_review).epsilon > composed(plain, per_review).epsilon
        newer = [each.spend for each in self.releases if each.noise is not None and each.charged]
        return (plain if is_dearer else in_zcdp) + newer


class Accounts:
    """The state after a list of events. The meaning of an event is part of the ledger format."""

    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.events: list[Event] = []
        self.datasets: list[Account] = []
        self.releases: dict[str, ReleaseRecord] = {}
        for entry in events:
            self.apply(entry)

    def find(self, name: str) -> Account | None:
        return next((each for each in self.datasets if name in each.names), None)

    def named(self, name: str) -> Account:
        (account,) = [each for each in self.datasets if name in each.names]
        return account

    def apply(self, entry: Event) -> None:
        match entry["event"]:
            case "open":
                budget, delta_budget = _budgets(entry)
                fingerprints = set(entry.get("fingerprints", ()))
                self.datasets.append(
                    Account({entry["dataset"]}, fingerprints, budget, delta_budget)
                )
            case "link":  # Formats 1 and 2 joined datasets by their rows.
                self._join({entry["dataset"]}, set(entry["fingerprints"]))
            case "merge":
                self._join({entry["dataset"], entry["same_as"]}, set())
                self.named(entry["dataset"]).changes.append(entry)
            case "budget":
                account = self.named(entry["dataset"])
                budget, delta_budget = _budgets(entry)
                if budget < account.budget or delta_budget < account.delta_budget:
                    account.had_more_room = True
                account.budget, account.delta_budget = budget, delta_budget
                account.changes.append(entry)
            case "authors":
                for release in (self.releases[each] for each in entry["releases"]):
                    release.author_keys.add(column_key(entry["column"]))
                    release.unit_column = release.unit_column or entry["column"]
                if entry["declared"]:
                    self.named(entry["dataset"]).changes.append(entry)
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

    def _join(self, names: set[str], fingerprints: set[str]) -> None:
        """Make one dataset of all that have any of these, under the smallest budgets."""
        kept, *others = [
            each for each in self.datasets if names & each.names or fingerprints & each.fingerprints
        ]
        kept.names |= names
        kept.fingerprints |= fingerprints
        for other in others:
            kept.names |= other.names
            kept.fingerprints |= other.fingerprints
            kept.budget = min(kept.budget, other.budget)
            kept.delta_budget = min(kept.delta_budget, other.delta_budget)
            kept.had_more_room = True
            kept.releases += other.releases
            kept.changes += other.changes
            self.datasets.remove(other)
        kept.releases.sort(key=lambda release: release.time)
        kept.changes.sort(key=lambda change: change["time"])

    def _spend(self, entry: Event) -> None:
        # Format 1 has the edition among the settings, and no column or series.
        edition = entry.get("edition", entry["settings"].get("edition"))
        noise = None
        if "rho" in entry:
            noise = Budget(float(entry["rho"]), float(entry["selection_delta"]))
        release = ReleaseRecord(
            id=entry["release"],
            time=entry["time"],
            dataset=entry["dataset"],
            content=entry["content"],
            settings=entry["settings"],
            unit=entry["settings"]["unit"],
            epsilon=Fraction(entry["epsilon"]),
            delta=Fraction(entry["delta"]),
            noise=noise,
            unit_column=entry.get("unit_column"),
            edition=canonical(edition) if edition else None,
            series=Series(**entry["series"]) if entry.get("series") else None,
            paid_by=entry.get("paid_by") or entry["release"],
        )
        account = self.named(release.dataset)
        editions = [each for each in account.releases if each.paid_by == release.paid_by]
        if release.unit_column is not None:
            key = column_key(release.unit_column)
            shared = shared_author_keys(editions or account.releases)
            release.author_keys = shared if shared and key in shared else {key}
        if release.series:
            release.edition_number = 1 + len(editions)
        self.releases[release.id] = release
        account.releases.append(release)
        account.fingerprints.update(entry.get("fingerprints", ()))


def _budgets(entry: Event) -> tuple[Fraction, Fraction]:
    return Fraction(entry["budget"]), Fraction(entry["delta_budget"])
