"""A release's findings in sentences. Nothing is said that the noise could explain."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import pandas as pd
from markupsafe import Markup

from dptext._pages.labels import NAVY
from dptext._pages.published import (
    OTHER,
    Breakdown,
    Published,
    beyond_doubt,
    clear,
    summed,
)
from dptext._pages.wording import COUNTED, Language, Text, Wording

_MOST_NAMED, _MOST_WORDS, _MOST_DIFFERENCES, _MOST_LABELS = 3, 5, 4, 6
_OPPOSITES = {"positive": "negative", "negative": "positive"}
_TITLES = {
    "positive": Text("What is praised", "評価されている点"),
    "negative": Text("What is complained of", "不満が寄せられている点"),
}


@dataclass(frozen=True)
class Finding:
    title: str
    colour: str
    sentences: list[str]
    source: str = ""


def _percent(value: float) -> Text:
    written = f"{min(max(value, 0), 1):.0%}"
    return Text(f"about {written}", "ほぼ0%" if written == "0%" else f"約{written}")


def _decimal(value: float) -> Text:
    return Text(f"about {value:,.2f}", f"約{value:,.2f}")


def _bold(name: str) -> Markup:
    return Markup('<b class="whole">{}</b>' if len(name) < 15 else "<b>{}</b>").format(name)


def _leaders(rows: pd.DataFrame) -> pd.DataFrame:
    """The first few rows, if their intervals lie wholly above those of all the others."""
    for size in range(1, min(_MOST_NAMED + 1, len(rows))):
        first = clear(rows.iloc[:size])
        if len(first) == size and first["low"].min() > rows["high"].iloc[size:].max():
            return first
    return rows.iloc[:0]


class Narrator:
    def __init__(self, published: Published, language: Language) -> None:
        self.published, self.say = published, Wording(language)

    def _named(self, names: Iterable[str]) -> str:
        return self.say.quoted(map(_bold, names))

    def _aspect_names(self, aspects: Iterable[str]) -> str:
        return self._named(self.say(self.published.aspect_name(aspect)) for aspect in aspects)

    def _about(self, count: float, margin: float) -> str:
        rounded = round(count, -int(math.log10(max(margin, 1))))
        return self.say(COUNTED[self.published.unit], f"{rounded:,.0f}")

    def _ranked(self, table: str, label: str) -> pd.DataFrame:
        rows = self.published.rows(table, label=label)
        return rows.sort_values("count", ascending=False, kind="stable")

    def overview(self) -> str:
        say, published = self.say, self.published
        totals = published.rows("label_totals").sort_values("count", ascending=False)
        total, margin = summed(totals)
        if total <= 2 * margin:
            return say(
                "There are too few reviews to tell their number from the noise.",
                "レビューが少なく、その規模をノイズと区別できません。",
            )
        size = {
            "author": Text(
                "This report sums up the reviews of about {}.", "約{}のレビューを集計しました。"
            ),
            "review": Text("This report sums up about {}.", "約{}のレビューを集計しました。"),
        }
        said = [say(size[published.unit], self._about(total, margin))]
        if len(first := _leaders(totals)) == 1 and published.shares:
            label = first["label"].iloc[0]
            said.append(
                say(
                    "The largest part, {1}, is {0}.",
                    "最も多いのは{0}で、全体の{1}を占めます。",
                    published.looks[label].reviews,
                    _percent(published.shares[label]),
                )
            )
        return say.sentences(said)

    def _own_phrases(self, label: str, ranked: pd.DataFrame) -> list[str]:
        """A complaint may praise the breakfast in passing. That phrase is no complaint."""
        published = self.published
        opposite = _OPPOSITES.get(published.looks[label].meaning or "")
        rivals = [
            name for name, look in published.looks.items() if opposite and look.meaning == opposite
        ]
        sizes = published.rows("label_totals").set_index("label")["high"].clip(lower=1)
        rates: dict[str, float] = {}
        for rival in rivals:
            for phrase, count in published.rows("phrases", label=rival)[["phrase", "count"]].values:
                rates[phrase] = max(count / sizes[rival], rates.get(phrase, 0))
        return [
            row["phrase"]
            for row in clear(ranked).to_dict("records")
            if row["count"] / sizes[label] > rates.get(row["phrase"], 0)
            and published.leanings.get(row["opinion"]) not in rivals
        ]

    def _phrases(self, label: str) -> str:
        say, ranked = self.say, self._ranked("phrases", label)
        named = self._own_phrases(label, ranked)[:_MOST_NAMED] if len(ranked) else []
        if not named:
            return ""
        if list(_leaders(ranked)["phrase"]) != named[:1]:
            return say("Phrases include {}.", "{}などの声があります。", self._named(named))
        count, low = ranked[["count", "low"]].iloc[0]
        commonest = say(
            "The commonest phrase is {} (about {}).",
            "最も多い声は{}（約{}）です。",
            *(self._named(named[:1]), self._about(count, count - low)),
        )
        others = say("Others include {}.", "{}という声もあります。", self._named(named[1:]))
        return say.sentences([commonest, others if named[1:] else ""])

    def _words(self, label: str) -> str:
        if len(words := self.published.rows("distinctive_words", label=label)["word"]):
            text = Text("Distinctive words include {}.", "特徴的な語は{}などです。")
        elif len(words := clear(self._ranked("top_words", label))["word"]):
            text = Text("Words in use include {}.", "{}などの語が使われています。")
        else:
            return ""
        return self.say(text, self._named(words[:_MOST_WORDS]))

    def _leaning_aspects(self, label: str) -> list[str]:
        """Aspects in which the label has a clearly larger part than in the others."""
        cells = self.published.rows("aspects")
        own = cells["label"] == label
        leaning = {}
        for row in beyond_doubt(cells[own]).to_dict("records"):
            same = cells["aspect"] == row["aspect"]
            # The log of an odds ratio, whose error is that of the noise and of chance.
            corners = [summed(cells[a & b]) for a in (same, ~same) for b in (own, ~own)]
            counts = [max(count, margin, 1) for count, margin in corners]
            lean = math.log(counts[0] * counts[3] / (counts[1] * counts[2]))
            variance = sum(
                (margin / 1.96 / count) ** 2 + 1 / count
                for count, (_, margin) in zip(counts, corners, strict=True)
            )
            rest_is_known = corners[3][0] > 2 * corners[3][1]
            if rest_is_known and lean > max(3.5 * math.sqrt(variance), math.log(1.25)):
                leaning[row["aspect"]] = lean
        return sorted(leaning, key=leaning.__getitem__, reverse=True)[:_MOST_NAMED]

    def _aspects(self, label: str) -> str:
        say, ranked = self.say, self._ranked("aspects", label)
        sure, first = beyond_doubt(ranked)["aspect"], _leaders(ranked)["aspect"]
        if sure.empty:
            return ""
        if 0 < len(first) <= len(sure):
            text = Text(
                "They mention {} more than any other aspect.", "言及が特に多い観点は{}です。"
            )
        else:
            text = Text("Their aspects include {}.", "{}などの観点への言及があります。")
            first = sure[:_MOST_NAMED]
        leaning = self._leaning_aspects(label)
        leans = say(
            "The share of {1} is larger for {0} than for the other aspects.",
            "{0}は、ほかの観点に比べて{1}の割合が高くなっています。",
            *(self._aspect_names(leaning), self.published.looks[label].reviews),
        )
        return say.sentences([say(text, self._aspect_names(first)), leans if leaning else ""])

    def _label_findings(self) -> Iterator[Finding]:
        say, looks = self.say, self.published.looks
        labels = [
            label for meaning in _TITLES for label in looks if looks[label].meaning == meaning
        ]
        # Beside praise and complaints, the neutral reviews are no finding.
        labels += [
            label
            for label, look in looks.items()
            if look.meaning is None or (look.meaning == "neutral" and not labels)
        ]
        for label in labels:
            look = looks[label]
            said = [tell(label) for tell in (self._phrases, self._words, self._aspects)]
            if not (said := list(filter(None, said))):
                continue
            if look.meaning in _TITLES:
                source = say("in {}", "{}から", look.reviews)
                yield Finding(say(_TITLES[look.meaning]), look.colour, said, source)
            else:
                yield Finding(say("What {} say", "{}の声", look.reviews), look.colour, said)

    def difference(self, grouping: Breakdown, row: dict[str, Any]) -> str:
        """One row of the table `differences`, as a sentence."""
        say, published = self.say, self.published
        name = _bold(say(grouping.name(row["group"])))
        if row["pattern"] == "from":
            place, rest = say("From {} on", "{}以降", name), Text("before", "それ以前")
        elif grouping.period:
            place, rest = say("In {}", "{}は", name), Text("at other times", "ほかの期間")
        else:
            place = say("For {1} ({0})", "{}「{}」では", grouping.column, name)
            rest = Text("elsewhere", "それ以外")
        alike = {key: row[key] for key in ("by", "kind", "subject")}
        if len(published.rows("differences", **alike)) > 1:  # The others may have been set aside.
            rest = Text("in those compared", "比較対象")
        write, named = _percent, self._named([row["subject"]])
        if row["kind"] == "mean":
            write, subject = _decimal, say("the mean of {}", "{}の平均", named)
        elif row["kind"] == "label":
            reviews = _bold(say(published.looks[row["subject"]].reviews))
            subject = say("the share of {}", "{}の割合", reviews)
        elif row["kind"] == "aspect":
            named = self._aspect_names([row["subject"]])
            subject = say("the share mentioning the aspect {}", "観点{}に触れる割合", named)
        else:
            subject = say("the share using the word {}", "{}という語を使う割合", named)
        higher = row["direction"] == "higher"
        return say(
            "{0}, {1} is {2}: {3}, against {4} {5}.",
            "{0}、{1}が{2}なっています（{3}、{5}は{4}）。",
            *(place, subject, Text("higher", "高く") if higher else Text("lower", "低く")),
            *(write(row["value"]), write(row["rest"]), rest),
        )

    def _telling(self, rows: pd.DataFrame) -> list[dict[str, Any]]:
        """Where complaints rose, then each group's strongest difference before any one's second."""
        if rows.empty:
            return []
        complaints = [
            name for name, look in self.published.looks.items() if look.meaning == "negative"
        ]
        is_label = rows["kind"] == "label"
        worse = is_label & rows["subject"].isin(complaints) & (rows["direction"] == "higher")
        # One label's rise is another's fall, so a group has one sentence on its labels.
        rows = pd.concat([rows[worse], rows[~worse]])
        rows = rows[~(rows.duplicated(["group", "kind"]) & is_label[rows.index])]
        turn = (
            rows[~worse[rows.index]].groupby("group").cumcount().reindex(rows.index, fill_value=-1)
        )
        chosen = rows.loc[turn.sort_values(kind="stable").index[:_MOST_DIFFERENCES]]
        return [
            row for _, own in chosen.groupby("group", sort=False) for row in own.to_dict("records")
        ]

    def _difference_finding(self, title: Text, groupings: list[Breakdown]) -> Finding:
        sentences = []
        for grouping in groupings:
            rows = self.published.rows("differences", by=grouping.column)
            rows = rows[rows["group"] != OTHER]
            sentences += [self.difference(grouping, row) for row in self._telling(rows)]
            if rows.empty:
                sentences.append(
                    self.say(
                        "No {} stands clear of noise and chance. Small ones may exist.",
                        "{}に、ノイズや偶然と区別できるものはありません。"
                        "小さな違いがないとは限りません。",
                        grouping.heading("difference", "違い"),
                    )
                )
        return Finding(self.say(title), NAVY, sentences)

    def cards(self) -> list[Finding]:
        cards = list(islice(self._label_findings(), _MOST_LABELS))
        for title, periodic in (
            (Text("Where it differs", "グループによる違い"), False),
            (Text("What changed", "時期による変化"), True),
        ):
            if groupings := [g for g in self.published.groupings if bool(g.period) == periodic]:
                cards.append(self._difference_finding(title, groupings))
        return cards
