"""The privacy label in words, for PRIVACY.md and for the legal reader of the page alike.

The prose is in templates/guarantee.en.md and guarantee.ja.md. They read a privacy.json of any
format, and write blocks that a blank line separates: `## title`, `- point`, `| cell | cell`,
`> warning`, or else a paragraph.
"""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import ROUND_UP, Context, Decimal
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from dptext._pages.labels import label_looks
from dptext._pages.results import PagePart
from dptext._pages.wording import Language, Text, Wording, one_line
from dptext._privacy.budget import WEAK_GUESS, Budget, best_guess, guess_percentage
from dptext._tables import markdown_text

# What format 1 lacks.
_LATER_KEYS: dict[str, Any] = {"example": False, "series": None, "about": {}, "unit_column": None}
# Above this ε, e^ε has too many digits to mean anything to a reader.
_LARGEST_SPELLED_EPSILON = 20


@dataclass
class Passage:
    title: str
    paragraphs: list[str] = field(default_factory=list)
    points: list[str] = field(default_factory=list)
    table: list[list[str]] = field(default_factory=list)  # the first row is the heading
    warning: str = ""


def selects_words(label: Mapping[str, Any]) -> bool:
    """Whether the release of a privacy label set half of its δ aside for selecting words."""
    return label["accounting"]["conversion_delta"] < label["delta"]


def guess_bound(epsilon: float, delta: float, *, selects: bool = True) -> str:
    """How often, at most, an even-odds guess is right after one release, such as "64.83%".

    `selects` says whether the release has words, for which it sets half of δ aside.
    """
    return guess_percentage(best_guess(Budget.within(epsilon, delta, selects=selects)))


def bound_sentence(
    epsilon: float, delta: float, unit: Text, say: Wording, *, selects: bool = True
) -> str:
    """The strength of an advised ε in brief, for the plan and the study."""
    chance = best_guess(Budget.within(epsilon, delta, selects=selects))
    bound = say(
        "guarantee.bound", delta=decimal_text(delta), unit=unit, bound=guess_percentage(chance)
    )
    return say.sentences([bound, say("guarantee.weak") if chance > WEAK_GUESS else ""])


def cost_text(epsilon: float, delta: float, say: Wording) -> str:
    return say("guarantee.cost", epsilon=decimal_text(epsilon), delta=decimal_text(delta))


def decimal_text(amount: float) -> str:
    """0.000001, where a programmer would write 1e-06."""
    return f"{Decimal(repr(float(amount))).normalize():f}"


def _factor(epsilon: float) -> float | None:
    """e^ε, rounded up so that it stays a bound."""
    if epsilon > _LARGEST_SPELLED_EPSILON:
        return None
    return float(Context(3, ROUND_UP).plus(Decimal(math.exp(epsilon))))


def _large_number(value: float, language: Language) -> str:
    if language == "ja":
        for size, name in ((1e12, "兆"), (1e8, "億"), (1e4, "万")):
            if value * 1.001 >= size:
                return f"{value / size:.4g}{name}"
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _guess_of_release(label: Mapping[str, Any]) -> float:
    """For the release, or for the whole of its series."""
    if "accounting" not in label:  # Format 1 is not zCDP.
        return best_guess(Budget(0), label["epsilon"], label["delta"])
    return best_guess(Budget.within(label["epsilon"], label["delta"], selects=selects_words(label)))


def _guess_of_total(label: Mapping[str, Any]) -> float:
    total = label["total_spent"]
    if "rho" in total:
        noise = Budget(total["rho"], total["selection_delta"])
        return best_guess(noise, total["plain_epsilon"], total["plain_delta"])
    # Formats 1 and 2 have plain sums.
    if total["epsilon"] == label["epsilon"]:
        return _guess_of_release(label)
    return best_guess(Budget(0), total["epsilon"], total["delta"])


@cache
def _templates() -> Environment:
    # `finalize` keeps a value from starting a block. What shows the blocks escapes them.
    return Environment(
        loader=PackageLoader("dptext._pages"),
        undefined=StrictUndefined,
        trim_blocks=True,
        finalize=lambda value: one_line(str(value)),
    )


class Guarantee:
    """What one privacy label says, in one language."""

    def __init__(
        self, label: Mapping[str, Any], language: Language, parts: Iterable[PagePart]
    ) -> None:
        self.parts = {part.name: part for part in parts}
        self.label, self.say = {**_LATER_KEYS, **label}, Wording(language)
        total = label["total_spent"]
        self.unit = self.say(f"unit.{label['unit']}.one")
        self.total_unit = self.say(f"unit.{total['unit']}.one")
        self.bound = guess_percentage(_guess_of_release(label))
        self.total_bound = guess_percentage(_guess_of_total(label))
        self.is_weak = max(_guess_of_release(label), _guess_of_total(label)) > WEAK_GUESS
        # Whether the total covers more than this release and its series.
        self.has_others = any(total[key] != label[key] for key in ("epsilon", "delta"))
        # Formats 1 and 2 show it only by a total that is over the budget.
        is_within = total["epsilon"] <= total["budget"] and total["delta"] <= total["delta_budget"]
        self.budget_held_throughout = total.get("budget_held_throughout", is_within)

    @property
    def badge(self) -> str:
        """The dataset's total in a few words, for the head of a page."""
        say, total = self.say, self.label["total_spent"]
        claim = say("guarantee.claim", epsilon=decimal_text(total["epsilon"]), unit=self.total_unit)
        if self.has_others:
            claim = say("guarantee.claim_of_all", claim=claim, releases=total["releases"])
        if self.is_weak:
            return say("guarantee.weak_badge", claim=claim)
        return say("guarantee.badge", claim=claim)

    def for_everyone(self) -> list[Passage]:
        return self._passages("for_everyone")

    def for_specialists(self) -> list[Passage]:
        return self._passages("for_specialists")

    def markdown(self) -> str:
        title, edition = self.say("guarantee.title"), self.label["edition"]
        blocks = [f"# {title}: {markdown_text(one_line(edition))}" if edition else f"# {title}"]
        for passage in self.for_everyone() + self.for_specialists():
            rows = [f"| {' | '.join(map(markdown_text, row))} |" for row in passage.table]
            if rows:
                rows.insert(1, "|---" * len(passage.table[0]) + "|")
            blocks.append(f"## {passage.title}")
            blocks.extend(markdown_text(paragraph) for paragraph in passage.paragraphs)
            blocks.append("\n".join(f"- {markdown_text(point)}" for point in passage.points))
            blocks.append("\n".join(rows))
            if passage.warning:
                blocks.append(f"> {markdown_text(passage.warning)}")
        blocks.append(self.say("guarantee.made_by", version=self.label["dptext_version"]))
        return "\n\n".join(block for block in blocks if block) + "\n"

    def _passages(self, audience: str) -> list[Passage]:
        language = self.say.language
        template = _templates().get_template(f"guarantee.{language}.md")
        written = "".join(template.blocks[audience](template.new_context(self._values())))
        passages: list[Passage] = []
        for block in re.split(r"\n{2,}", written.strip()):
            text = block.replace("\n", self.say("list.between_sentences"))
            marker, _, rest = text.partition(" ")
            if marker == "##":
                passages.append(Passage(rest))
            elif marker == "-":
                passages[-1].points.append(rest)
            elif marker == "|":
                passages[-1].table.append(rest.split(" | ", maxsplit=2))
            elif marker == ">":
                passages[-1].warning = rest
            else:
                passages[-1].paragraphs.append(text)
        return passages

    def _values(self) -> dict[str, Any]:
        say, label = self.say, self.label
        looks = label_looks(label["treated_as_public"]["labels"])
        return {
            "guarantee": self,
            "say": say,
            "label": label,
            "total": label["total_spent"],
            "public": label["treated_as_public"],
            "bounds": label["contribution_bounds"],
            "unit": self.unit,
            "factor": _factor(label["epsilon"]),
            "parts": [self._part(name, entry) for name, entry in label["split"].items()],
            "cost": lambda epsilon, delta: cost_text(epsilon, delta, say),
            "decimal": decimal_text,
            "large": lambda value: _large_number(value, say.language),
            "label_names": lambda labels: say.listed(looks[each].name for each in labels),
        }

    def _part(self, name: str, entry: Mapping[str, Any]) -> dict[str, str]:
        """A row of the split. Today's translation stands only for today's mechanism."""
        title, mechanism = name, entry["mechanism"]
        if name in self.parts:
            title, today = self.say(self.parts[name].title), self.parts[name].mechanism
            if today.en == mechanism:
                mechanism = self.say(today)
        share = entry["share"] if "share" in entry else entry["epsilon"] / self.label["epsilon"]
        return {"title": title, "share": f"{share:.1%}", "mechanism": mechanism}
