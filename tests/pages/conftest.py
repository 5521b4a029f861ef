"""Made-up releases: tables and labels in the bundle's format, with values that tests control."""

import itertools
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pytest

from dptext._pages.release import release_files
from dptext._pages.results import Results, as_published
from dptext._pages.wording import Wording
from dptext._parts import PARTS

NOUNS = "部屋 朝食 風呂 スタッフ 駅 景色 ベッド 駐車場 壁 料理 温泉 値段 Wi-Fi".split()  # noqa: SIM905
PRAISE = "広い 美味しい 気持ちいい 親切 近い きれい 快適 便利 静か 満足".split()  # noqa: SIM905
COMPLAINTS = "狭い 冷たい 汚い 対応できない 遠い 見えない 硬い 使いにくい 薄い 残念".split()  # noqa: SIM905
ASPECTS = "客室 食事 風呂・温泉 接客 立地 清潔さ 価格 設備 騒音 眺望".split()  # noqa: SIM905


def counted(rows, names, margin):
    table = pd.DataFrame(rows, columns=[*names, "count"]).astype({"count": int})
    return table.assign(low=table["count"] - margin, high=table["count"] + margin)


@dataclass
class MadeUp:
    labels: tuple = ("positive", "neutral", "negative")
    size: int = 3000
    margin: int = 12
    branches: tuple = ("渋谷", "新宿", "池袋", "横浜")
    months: int = 12
    nouns: list = field(default_factory=NOUNS.copy)
    aspects: list = field(default_factory=ASPECTS.copy)
    column: str = "店舗"

    def __post_init__(self):
        self.random = np.random.default_rng(0)
        self.sizes = dict(zip(self.labels, itertools.cycle([0.6, 0.15, 0.25]), strict=False))
        months = [f"{2026 + month // 12}-{month % 12 + 1:02}" for month in range(self.months)]
        self.groups = [
            {"column": column, "period": period, "keys": list(keys)}
            for column, period, keys in (
                (self.column, None, self.branches),
                ("投稿日", "month", months),
            )
            if keys
        ]
        self.tables = self._words() | (self._groups() if self.groups else {})
        self.label = self._label()

    @property
    def parts(self):
        """The parts whose tables are there."""
        names = {*self.tables, *(["counts"] if "top_words" in self.tables else [])}
        return [part for name, part in PARTS.items() if name in names]

    def files(self, language="en"):
        return release_files(self.tables, self.label, self.parts, language)

    def results(self, language="en"):
        return Results(as_published(self.tables, self.label), self.parts, Wording(language))

    def _noisy(self, share):
        return round(self.size * share + self.random.normal(0, self.margin / 1.96))

    def _listed(self, rows, names):
        table = counted(rows, names, self.margin)
        listed = table[table["count"] > 2.5 * self.margin]
        return listed.sort_values("count", ascending=False, ignore_index=True)

    def _words(self):
        words, phrases, distinctive = [], [], []
        for label, share in self.sizes.items():
            opinions = COMPLAINTS if label == self.labels[-1] else PRAISE
            mixed = [word for pair in zip(self.nouns, opinions, strict=False) for word in pair]
            words += [(label, w, self._noisy(share * 0.9 / (2 + n))) for n, w in enumerate(mixed)]
            phrases += [
                (label, noun, opinion, self._noisy(share * 0.3 / (1 + n)))
                for n, (noun, opinion) in enumerate(zip(self.nouns, opinions, strict=False))
            ]
            if share > 0.2 and self.size > 1000 and len(self.labels) > 1:
                distinctive += [
                    (label, w, 1 / n, 0.9 / n, 0.1 / n) for n, w in enumerate(opinions, 3)
                ]
        pairs = [
            (self.nouns[n % len(self.nouns)], opinion, self._noisy(0.3 / (3 + n)))
            for n, opinion in enumerate(PRAISE + COMPLAINTS + PRAISE[::-1] + self.nouns[3:9])
        ]
        pairs = self._listed(pairs, ["word", "other"]).query("word != other")
        aspects = [
            (label, aspect, self._noisy(share * 0.8 / (1.5 + n)))
            for label, share in self.sizes.items()
            for n, aspect in enumerate(self.aspects)
        ]
        totals = [(label, self._noisy(share)) for label, share in self.sizes.items()]
        return {
            "label_totals": counted(totals, ["label"], self.margin),
            "top_words": self._listed(words, ["label", "word"]).assign(part_of_speech="noun"),
            "distinctive_words": pd.DataFrame(
                distinctive, columns=["label", "word", "score", "rate", "other_rate"]
            ),
            "phrases": self._listed(phrases, ["label", "target", "opinion"]),
            "pairs": pairs.assign(jaccard=pairs["count"] / max(self.size, 1) * 3, label=""),
            "aspects": counted(aspects, ["label", "aspect"], self.margin),
            "mean": pd.DataFrame([{"column": "評価", "mean": 3.84, "low": 3.8, "high": 3.88}]),
        }

    def _groups(self):
        def table(name, shares):
            rows = [
                (
                    by["column"],
                    key,
                    subject,
                    self._noisy(share * (key != "other") / len(by["keys"])),
                )
                for by in self.groups
                for key in [*by["keys"], "other"]
                for subject, share in shares.items()
            ]
            return counted(rows, ["by", "group", name], self.margin)

        totals = table("label", self.sizes)
        means = totals[["by", "group"]].drop_duplicates().assign(mean=3.8, low=3.6, high=4.0)
        first, last = self.groups[0], self.groups[-1]
        place = first["column"], first["keys"][2]
        time = last["column"], last["keys"][len(last["keys"]) // 2]
        pattern = "from" if last["period"] else "only"
        differences = [
            (*place, "aspect", self.aspects[1], "only", "higher", 0.32, 0.2, 9),
            (*time, "word", self.nouns[0], pattern, "higher", 0.12, 0.01, 8),
            (*place, "label", self.labels[-1], "only", "higher", 0.4, 0.2, 7),
            (*time, "mean", "評価", pattern, "lower", 3.5, 3.9, 6),
        ]
        columns = [
            "by",
            "group",
            "kind",
            "subject",
            "pattern",
            "direction",
            "value",
            "rest",
            "score",
        ]
        return {
            "groups": totals,
            "group_words": table("word", {w: 1 / n for n, w in enumerate(self.nouns, 3)}),
            "group_aspects": table("aspect", {a: 1 / n for n, a in enumerate(self.aspects, 2)}),
            "group_means": means,
            "differences": pd.DataFrame(differences * (self.size > 1000), columns=columns),
        }

    def _label(self):
        cost = {
            "epsilon": 2.1,
            "delta": 5e-7,
            "mechanism": "Gaussian noise",
            "rho": 0.09,
            "share": 0.5,
        }
        return {
            "dptext_version": "1.0",
            "edition": None,
            "unit": "author",
            "unit_column": "会員番号",
            "format_version": 3,
            "epsilon": 3.0,
            "delta": 1e-6,
            "split": {"counts": cost, "phrases": cost},
            "accounting": {"rho": 0.18, "selection_delta": 5e-7, "conversion_delta": 5e-7},
            "derived_from_counts": ["synthetic.csv"],
            "contribution_bounds": {
                "keywords_per_review": 5,
                "word_label_pairs_per_unit": 100,
                "value_bounds": [1, 5],
            },
            "treated_as_public": {
                "labels": list(self.labels),
                "mean_column": "評価",
                "language_model_and_vectors": "ja_ginza",
                "dictionary": "sudachidict-core",
                "words": "terms",
                "aspects": self.aspects,
                "groups": self.groups,
            },
            "selection_threshold": 31,
            "labels_without_words": sorted(
                set(self.labels) - set(self.tables["top_words"]["label"])
            ),
            "total_spent": {
                **{"epsilon": 3.0, "delta": 1e-6, "releases": 1, "unit": "author"},
                **{"budget": 6.0, "delta_budget": 1e-5},
            },
            "series": None,
            "about": dict.fromkeys(["publisher", "purpose", "contact", "settings_chosen"]),
            "example": False,
        }


@pytest.fixture(scope="session")
def made_up():
    return MadeUp


@pytest.fixture(scope="session")
def made_up_plan():
    def plan(labels, epsilons=(0.3, 1, 3, 10)):
        rows = []
        for epsilon, (place, label) in itertools.product(epsilons, enumerate(labels)):
            good = epsilon / (epsilon + 0.3 * (1 + place))
            means = {(name, label): 20 * good for name in ("words", "phrases")}
            means |= {(name, label): good for name in ("word_overlap", "phrase_recall")}
            if place == 0:
                means |= {("auc", ""): 0.5 + good * 0.4, ("aspect_error", ""): 20 / epsilon}
                means |= {("false_phrases", ""): 0.02, ("group_error", "店舗"): 30 / epsilon}
            rows += [(epsilon, *key, mean, 0.9 * mean, 1.03 * mean) for key, mean in means.items()]
        return pd.DataFrame(rows, columns=["epsilon", "measure", "label", "mean", "low", "high"])

    return plan


@pytest.fixture
def advice():
    return {
        "epsilon": 3.0,
        "shown_epsilon": 3.0,
        "parts": ["counts", "aspects"],
        "dropped": ["pairs"],
        "command": "dptext release '<口コミ>.csv' --epsilon 3 --budget 3 --parts counts,aspects",
        "units": 3000,
        "unit": "author",
        "resampled": False,
        "selects_words": True,
        "judged_by": ["theme_recall", "auc"],
        "missed": {0.3: ["theme_recall", "auc"], 1.0: ["auc"], 3.0: [], 10.0: []},
        "targets": {
            "top_k": 5,
            "overlap": 0.8,
            "metric": "auc",
            "quality": 0.85,
            "reliability": 0.9,
        },
    }
