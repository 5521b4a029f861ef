"""The privacy of several releases together, from their labels alone. docs/report.md says why."""

from collections.abc import Mapping, Sequence
from typing import Any

from dptext._ledger.amounts import exact
from dptext._ledger.composition import Loss, Spend, composed
from dptext._pages.guarantee import Guarantee, cost_text, decimal_text, selects_words
from dptext._pages.wording import Wording
from dptext._privacy.budget import WEAK_GUESS, Budget, best_guess, guess_percentage

Label = Mapping[str, Any]


def series_of(label: Label) -> tuple | None:
    """All that the editions of one series must have in common."""
    if not label["series"]:
        return None
    terms = [label["series"][key] for key in ("name", "editions", "disjoint")]
    terms += [label[key] for key in ("epsilon", "delta", "unit", "example")]
    return (*terms, label["treated_as_public"]["period_column"])


def _charges(labels: Sequence[Label]) -> list[Label]:
    """A label for each charge. Editions that repeat a number or a name cannot be of one series."""
    charges: list[list[Label]] = []
    for label in labels:
        for editions in charges:
            if all(_are_fellow_editions(label, other) for other in editions):
                editions.append(label)
                break
        else:
            charges.append([label])
    return [editions[0] for editions in charges]


def _are_fellow_editions(one: Label, other: Label) -> bool:
    if series_of(one) is None or series_of(one) != series_of(other):
        return False
    return (
        one["series"]["number"] != other["series"]["number"] and one["edition"] != other["edition"]
    )


def _spend(label: Label) -> Spend:
    """An edition counts as its whole series, since it reuses words that other editions selected."""
    epsilon, delta, noise = label["epsilon"], label["delta"], None
    if "accounting" in label:  # Format 1 is not zCDP.
        noise = Budget.within(epsilon, delta, selects=selects_words(label))
    return Spend(label["unit"], exact(epsilon), exact(delta), noise)


def _guess(loss: Loss) -> float:
    return best_guess(loss.noise, float(loss.plain_epsilon), float(loss.plain_delta))


class Combined:
    """What the releases of these labels cost someone who is in all of them."""

    def __init__(self, labels: Sequence[Label]) -> None:
        self.labels, self.charges = labels, _charges(labels)
        columns = {label["unit_column"] for label in labels} - {None}
        are_all_by_author = all(label["unit"] == "author" for label in labels)
        self.unit = "author" if are_all_by_author and len(columns) <= 1 else "review"
        per_review = self.unit == "review"
        self.loss = composed(list(map(_spend, self.charges)), per_review)
        # If what look like editions of one series are of several that share a name.
        self.loss_if_apart = composed(list(map(_spend, labels)), per_review)

    def record(self) -> dict[str, Any]:
        return {
            "epsilon": float(self.loss.epsilon),
            "delta": float(self.loss.delta),
            "unit": self.unit,
            "charges": len(self.charges),
        }


class CombinedGuarantee:
    """The same in words. `each` holds the releases' own guarantees, by the names on the page."""

    def __init__(self, combined: Combined, each: Mapping[str, Guarantee], say: Wording) -> None:
        self.combined, self.each, self.say = combined, each, say
        self.unit = say(f"unit.{combined.unit}.one")
        self.is_weak = _guess(combined.loss) > WEAK_GUESS or any(
            guarantee.is_weak for guarantee in each.values()
        )

    def _cost(self, loss: Loss) -> str:
        return cost_text(float(loss.epsilon), float(loss.delta), self.say)

    @property
    def claim(self) -> str:
        """The guarantee in a line, for a figure or a workbook."""
        claim = self.say("chart.claim", cost=self._cost(self.combined.loss), unit=self.unit)
        if all(label["example"] for label in self.combined.labels):
            return self.say("chart.example", claim=claim)
        return claim

    @property
    def badge(self) -> str:
        say, epsilon = self.say, decimal_text(float(self.combined.loss.epsilon))
        claim = say("guarantee.claim", epsilon=epsilon, unit=self.unit)
        claim = say("report.privacy.claim", claim=claim, releases=len(self.each))
        if self._larger_total():
            claim = say("report.privacy.claim_and_more", claim=claim)
        if self.is_weak:
            return say("guarantee.weak_badge", claim=claim)
        return say("guarantee.badge", claim=claim)

    def _larger_total(self) -> Mapping[str, Any] | None:
        """The largest total of a dataset that any label states, if that is over the combined ε."""
        totals = [label["total_spent"] for label in self.combined.labels]
        largest = max(totals, key=lambda total: total["epsilon"])
        return largest if largest["epsilon"] > float(self.combined.loss.epsilon) else None

    def paragraphs(self) -> list[str]:
        say, combined, labels = self.say, self.combined, self.combined.labels
        said = [
            say("report.privacy.free", releases=len(labels)),
            say(
                "report.privacy.together",
                cost=self._cost(combined.loss),
                unit=self.unit,
                bound=guess_percentage(_guess(combined.loss)),
            ),
        ]
        if len(combined.charges) > 1:
            said.append(say("report.privacy.unknown_overlap"))
        if len(combined.charges) < len(labels):
            apart = self._cost(combined.loss_if_apart)
            said.append(say("report.privacy.series", cost=apart))
        if combined.unit == "author" and len(combined.charges) > 1:
            said.append(say("report.privacy.same_authors"))
        elif combined.unit == "review":
            is_mixed = any(label["unit"] == "author" for label in labels)
            mixed = say("report.privacy.mixed_units") if is_mixed else ""
            said.append(say.sentences([mixed, say("report.privacy.per_review")]))
        others = [say("report.privacy.others")]
        if total := self._larger_total():
            cost = cost_text(total["epsilon"], total["delta"], say)
            unit = say(f"unit.{total['unit']}.one")
            others.append(say("report.privacy.larger_total", cost=cost, unit=unit))
        said.append(say.sentences(others))
        if self.is_weak:
            said.append(say("report.privacy.weak"))
        return said
