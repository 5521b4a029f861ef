"""Series, planted differences, false marks and the time that groups take, on made-up reviews.

Usage: python benchmarks/groups.py
"""

import json
import random
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
from measure import dptext
from simulation import made_up, show

from dptext._config.flags import config_with_flags
from dptext._measure.recipe import privacy_unit
from dptext._parts import measure
from dptext._privacy.accountant import Accountant
from dptext._privacy.noise import SeededNoise
from dptext._release.preparation import read_source, tagged_corpus
from dptext._release.recipes import budget_of, make_recipe

REVIEWS, EPSILON, RELEASES, DATASETS = 20_000, 3, 100, 10
SAMPLE = Path(__file__).parents[1] / "data" / "synthetic_reviews.csv"
DIRTY_BATH = [
    "お風呂が汚れていました。",
    "バスタブのふちが黒カビだらけ。",
    "浴室が掃除されていない。",
    "湯船に前の人の髪が残っていた。",
    "大浴場の床がぬめっていて不潔。",
]


class Releases:
    """Default releases of a table with these flags, at `EPSILON`."""

    def __init__(self, table: pd.DataFrame, **flags: object) -> None:
        config = config_with_flags(None, [], {"dataset": "made_up", **flags})
        reviews = read_source(table, "made_up", config)
        unit = privacy_unit(config.privacy.unit, "author" in reviews.table)
        self._recipe = make_recipe(config, "made_up", unit)
        self._budget = budget_of(config.release, self._recipe, EPSILON)
        self._corpus = tagged_corpus(reviews, self._recipe, self._budget)

    def tables(self, seed: int, shuffled: bool = False) -> dict[str, pd.DataFrame]:
        """If `shuffled`, rows get their groups at random, so that the groups are all alike."""
        corpus = self._corpus
        if shuffled:
            order = np.random.default_rng(seed).permutation(len(corpus.labels))
            corpus = replace(corpus, groups=[of[order] for of in corpus.groups], ratings=None)
        accountant = Accountant(self._budget, SeededNoise(seed))
        return measure(corpus, self._recipe, accountant, {"phrases", "pairs", "classifier"}).tables

    def share_marking_anything(self) -> float:
        return np.mean(
            [len(self.tables(seed, shuffled=True)["differences"]) > 0 for seed in range(RELEASES)]
        )


def higher_in(tables: dict[str, pd.DataFrame], theme: str) -> set[str]:
    """The groups that are marked as saying more of a theme whose title holds `theme`."""
    marked = tables["differences"].query("kind == 'theme' and direction == 'higher'")
    is_named = marked["subject"].str.contains(theme) & (marked["stance"] == "complaint")
    return set(marked.loc[is_named, "group"])


def over_datasets(releases: Iterable[Releases]) -> list[dict[str, pd.DataFrame]]:
    each = RELEASES // DATASETS
    return [own.tables(each * at + draw) for at, own in enumerate(releases) for draw in range(each)]


def sample() -> dict[str, float]:
    by = ["店舗=渋谷,新宿,池袋,横浜", "投稿日=month:2026-01..2026-12"]
    releases = Releases(pd.read_csv(SAMPLE, dtype=str), aspects="hotel", by=by)
    found = [higher_in(releases.tables(seed), "外の音や機械の音") for seed in range(RELEASES)]
    return {
        "sample: 池袋 and July are both marked": np.mean(
            [{"池袋", "2026-07"} <= own for own in found]
        ),
        "sample, shuffled: anything is marked": releases.share_marking_anything(),
    }


def bath_reviews(seed: int) -> pd.DataFrame:
    """1,500 people. A quarter speak of the bath: at A it is dirty, and at B and C it is good."""
    rng, rows = random.Random(seed), []
    for number in range(1500):
        branch = "ABC"[number % 3]
        text = rng.choice(["部屋", "窓", "廊下", "机", "庭"]) + "が"
        text += rng.choice(["広い。", "狭い。", "古い。", "新しい。", "明るい。", "暗い。"])
        if rng.random() < 0.25:
            text += rng.choice(DIRTY_BATH) if branch == "A" else "お風呂が気持ちよかった。"
        label = rng.choice(["positive", "neutral", "negative"])
        rows.append({"text": text, "label": label, "author": f"u{number}", "店舗": branch})
    return pd.DataFrame(rows)


def bath() -> dict[str, float]:
    flags = {"aspects": "hotel", "by": ["店舗=A,B,C"]}
    found = over_datasets(Releases(bath_reviews(seed), **flags) for seed in range(DATASETS))
    return {"bath: A is marked": np.mean(["A" in higher_in(own, "風呂|浴") for own in found])}


def staff() -> dict[str, float]:
    survey = import_module("staff_survey")
    flags = {
        "text_column": ["良い点=praise", "困っている点=complaint"],
        "no_labels": True,
        "ignore_author": True,
        "themes": "workplace",
        "by": ["部署=" + ",".join(survey.DEPARTMENTS)],
    }
    shares = {}
    for name, parts in {"staff": None, "staff, themes and groups alone": "themes,groups"}.items():
        surveys = [
            Releases(survey.generate(seed=seed), parts=parts, **flags) for seed in range(DATASETS)
        ]
        found = over_datasets(surveys)
        named = [set(own["themes"].query("clear == 1")["theme"]) for own in found]
        marked = [higher_in(own, survey.HOT_COMPLAINT) for own in found]
        shares |= {
            f"{name}: all five are named": np.mean([set(survey.PLANTED) <= own for own in named]),
            f"{name}: the department is marked": np.mean(
                [survey.HOT_DEPARTMENT in own for own in marked]
            ),
            f"{name}, shuffled: anything is marked": surveys[0].share_marking_anything(),
        }
    return shares


def differences() -> None:
    show(f"Shares of {RELEASES} releases at ε = {EPSILON}", pd.Series(sample() | bath() | staff()))


def costs(folder: Path) -> None:
    rng, reviews = np.random.default_rng(0), made_up("hotel", REVIEWS, 0)
    days = pd.Timestamp("2025-01-01") + pd.to_timedelta(rng.integers(730, size=REVIEWS), "D")
    reviews.assign(店舗=rng.integers(50, size=REVIEWS), 投稿日=days).to_csv(
        folder / "a.csv", index=False
    )

    def release(name: str, *flags: object) -> tuple[float, float]:
        places = "--ledger", folder / f"{name}.json", "--out", folder / name
        run = dptext("release", folder / "a.csv", "--budget", 6, "--ignore-author", *places, *flags)
        label = json.loads((folder / name / "privacy.json").read_bytes())
        return run.seconds, label["split"]["counts"]["noise_scales"]["counts"][0]

    series = "--epsilon", 6, "--series", "s", "--editions", 12, "--edition", "2026-04"
    monthly = release("monthly", "--epsilon", 0.5)[1]  # First, so that no timed run starts cold.
    seconds, single = release("single", "--epsilon", 6)
    by = "--by", f"店舗={','.join(map(str, range(50)))}", "--by", "投稿日=month:2025-01..2026-12"
    ratios = {
        "noise: an edition of 12 at ε = 6, over a release at 0.5": release("shared", *series)[1]
        / monthly,
        "noise: a disjoint edition, over a release at 6": release(
            "disjoint", *series, "--period-column", "投稿日"
        )[1]
        / single,
        "time: 50 groups and 24 months, over none": release("grouped", "--epsilon", 6, *by)[0]
        / seconds,
    }
    show("Ratios", pd.Series(ratios))


if __name__ == "__main__":
    differences()
    with tempfile.TemporaryDirectory() as scratch:
        costs(Path(scratch))
