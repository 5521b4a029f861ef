"""Intervals and marks with two questions, a multi-select column and NPS, against pandas."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from dptext._config.flags import config_with_flags
from dptext._parts import measure
from dptext._privacy.accountant import Accountant
from dptext._privacy.noise import SeededNoise
from dptext._release.preparation import corpus_of
from dptext._release.recipes import budget_of, make_recipe

QUESTIONS, CHOICES, N_THEMES = ["first", "second"], list("ABCD"), 6
FLAGS = {
    "dataset": "survey",
    "text_column": QUESTIONS,
    "no_labels": True,
    "themes": "hotel",
    "by": ["used=any:A,B,C,D"],
    "mean": "score=nps",
    "parts": "themes,groups,mean",
}


def survey(seed, people=1200):
    """Nothing depends on the choices. B, C and D are mostly ticked together, and A apart."""
    rng = np.random.default_rng(seed)
    ticks = rng.random((people, 4)) < np.where(
        rng.random((people, 1)) < 0.4, [0.9, 0.1, 0.1, 0.1], [0.1, 0.8, 0.8, 0.8]
    )
    table = pd.DataFrame({"label": "all", "value": rng.integers(4, 11, people).astype(float)})
    table["choices"] = [np.array(CHOICES)[own].tolist() or ["other"] for own in ticks]
    table["group:used"] = table["choices"].str.join(";")
    for number, question in enumerate(QUESTIONS):
        says = rng.random((people, N_THEMES)) < 0.25 / (number + 1)
        table[question] = [np.flatnonzero(own).tolist() for own in says]
        table[f"answer:{number}"] = "text"
    return table


def released(table, seed):
    config = config_with_flags(None, [], FLAGS)
    recipe = make_recipe(config, "survey", "review")
    answers = [
        {"themes": own, "stances": [0], "best_bank": []}
        for question in QUESTIONS
        for own in table[question]
    ]
    corpus = corpus_of(table, recipe, [pa.Table.from_pylist(answers, recipe.features.schema)])
    accountant = Accountant(budget_of(config.release, recipe, 3), SeededNoise(seed))
    titles = [theme.title for theme in recipe.needs.banks[0].themes]
    return measure(corpus, recipe, accountant).tables, titles


def held(table, tables, titles):
    """For each kind of interval, whether each holds its truth."""
    table = table.assign(nps=100 * ((table["value"] >= 9).astype(int) - (table["value"] <= 6)))
    chosen = table.explode("choices").rename(columns={"choices": "group"})

    def said(rows, *keys):
        rows = rows.melt(list(keys), QUESTIONS, "question", "theme").explode("theme").dropna()
        return rows.assign(theme=[titles[code] for code in rows["theme"]]).value_counts()

    truths = {
        "themes": said(table),
        "group_themes": said(chosen, "group"),
        "groups": chosen.groupby("group").size(),
        "group_means": chosen.groupby("group")["nps"].mean(),
        "mean": pd.Series([table["nps"].mean()], pd.Index(["score"], name="column")),
    }
    for name, truth in truths.items():
        rows = tables[name].join(truth.rename("truth"), on=truth.index.names).fillna({"truth": 0})
        yield pd.DataFrame(
            {"kind": name, "holds": rows["truth"].between(rows["low"], rows["high"])}
        )


@pytest.mark.slow
def test_intervals_hold_and_alike_choices_are_seldom_marked():
    intervals, marked = [], 0
    for seed in range(40):
        table = survey(seed)
        tables, titles = released(table, seed)
        intervals += held(table, tables, titles)
        marked += not tables["differences"].empty
    holds = pd.concat(intervals).groupby("kind")["holds"].mean()
    assert holds.drop("mean").min() >= 0.92 and holds["mean"] >= 0.85, holds
    assert marked <= 2
