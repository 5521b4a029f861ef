"""The sentences at the top of a page. Nothing is said that the noise could explain."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd
from markupsafe import Markup

from dptext._pages.labels import NAVY
from dptext._pages.published import Published, clear, largest_first
from dptext._pages.wording import Wording

MOST_NAMED = 3  # things in one sentence
_MOST_LABEL_CARDS = 6
_FEW = 500  # units


@dataclass(frozen=True)
class Finding:
    """A sentence on the card of its `label`, or else on the card with its `heading`.

    Without either, the heading is the part's title. A lower `order` comes first.
    """

    sentence: str
    label: str | None = None
    heading: str | None = None
    order: int = 50


@dataclass(frozen=True)
class KeyFigure:
    """One number with its 95% interval, shown large beside the totals."""

    title: str
    value: float
    low: float
    high: float
    note: str = ""
    digits: int = 2


@dataclass(frozen=True)
class Card:
    title: str
    colour: str
    sentences: list[str]


def bold(name: str) -> str:
    """A name as markup that stands out in a sentence. A short one is not broken between lines."""
    return Markup('<b class="whole">{}</b>' if len(name) < 15 else "<b>{}</b>").format(name)


def named(names: Iterable[str], say: Wording) -> str:
    """The names as a list in a sentence, bold and in quotation marks."""
    return say.quoted(map(bold, names))


def _rounded(count: float, margin: float) -> float:
    return round(count, -int(math.log10(max(margin, 1))))


def rounded_count(count: float, margin: float, unit: str, say: Wording) -> str:
    """For example, "3,760 authors": without the digits that a margin of that size makes idle."""
    return say(f"unit.{unit}.counted", count=f"{_rounded(count, margin):,.0f}")


def about_share(share: float, say: Wording) -> str:
    written = f"{min(max(share, 0), 1):.0%}"
    return say("findings.nearly_none") if written == "0%" else say("findings.about", value=written)


def leaders(ranked: pd.DataFrame) -> pd.DataFrame:
    """The first few rows, if their intervals lie wholly above those of all the others."""
    for size in range(1, min(MOST_NAMED + 1, len(ranked))):
        first = clear(ranked.iloc[:size])
        if len(first) == size and first["low"].min() > ranked["high"].iloc[size:].max():
            return first
    return ranked.iloc[:0]


def overview(bundle: Published, say: Wording) -> str:
    """The page's first sentences: how many it sums up, and which label is the largest."""
    totals = largest_first(bundle.tables["label_totals"])
    total, margin = bundle.everyone
    if total <= 2 * margin:
        return say("findings.too_few")
    if _rounded(total, margin) < totals["count"].max():
        margin = 1  # Rounded down, the whole would seem smaller than one of its parts.
    size = rounded_count(total, margin, bundle.unit, say)
    said = [say(f"findings.size.{bundle.unit}", size=size)]
    if total < _FEW:
        said.append(say("findings.few"))
    if list(bundle.looks) == ["all"]:
        said.append(say("findings.unlabelled"))
    largest = list(leaders(totals)["label"])
    if len(largest) == 1 and bundle.shares:
        reviews, share = bundle.looks[largest[0]].reviews, bundle.shares[largest[0]]
        key = "findings.most_wrote" if bundle.counts_authors_once else "findings.largest"
        said.append(say(key, reviews=reviews, share=about_share(share, say)))
    return say.sentences(said)


def cards(findings: Sequence[Finding], bundle: Published, say: Wording) -> list[Card]:
    """The findings gathered on cards: those of the labels, then those with a heading."""
    by_label: dict[str, list[str]] = {}
    by_heading: dict[str, list[str]] = {}
    for finding in sorted(findings, key=lambda finding: finding.order):
        if finding.label is not None:
            by_label.setdefault(finding.label, []).append(finding.sentence)
        else:
            by_heading.setdefault(str(finding.heading), []).append(finding.sentence)
    gathered = []
    for label in [label for label in bundle.told_labels if label in by_label][:_MOST_LABEL_CARDS]:
        look = bundle.looks[label]
        # Being frequent in bad reviews does not make a word a complaint, so the title claims less.
        gathered.append(
            Card(say("findings.card", reviews=look.reviews), look.colour, by_label[label])
        )
    return gathered + [Card(heading, NAVY, said) for heading, said in by_heading.items()]
