import math

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from dptext._audit.verdicts import RULES
from dptext._errors import DptextError
from dptext._pages.figures.style import figure_bytes
from dptext._study.figures.captions import Captioner
from dptext._study.figures.privacy_utility import privacy_utility_figure
from dptext._study.synthetic.controls import changed_copy, partial_copy
from dptext._study.synthetic.keyword_rows import KeywordRows, Vocabulary
from dptext._study.synthetic.study import SyntheticStudy, split_units
from dptext._study.synthetic.utility import Utility
from dptext._tables import read_csv, write_csv

LABELS = ["positive", "negative"]


def reviews(rows, authors=None, seed=0):
    """One to five words of a long-tailed vocabulary, so that short rows often tie."""
    rng = np.random.default_rng(seed)
    negative = rng.random(rows) < 0.3
    ranks = np.minimum(rng.zipf(1.3, (rows, 5)), 3000)
    telling = negative[:, None] & (ranks < 10) & (rng.random(ranks.shape) < 0.6)
    words = np.char.add(np.where(telling, "bad", "word"), ranks.astype(str)).tolist()
    return pd.DataFrame(
        {
            "label": np.array(LABELS)[negative * 1],
            "words": [row[: rng.integers(1, 6)] for row in words],
            "unit": rng.integers(authors, size=rows) if authors else np.arange(rows),
        }
    )


def study_of(table, **changes):
    settings = {"target": "positive", "max_words": 5, "limit": 5, "delta": 1e-6, "seed": 0}
    return SyntheticStudy(table, labels=LABELS, **settings | changes)


@pytest.fixture(scope="module", params=[None, 3000], ids=["reviews", "authors"])
def study(request):
    return study_of(reviews(5000, request.param))


@pytest.fixture(scope="module")
def controls(study):
    return study.audit_controls()


@pytest.fixture(scope="module")
def sweep(study):
    return pd.concat([study.audit_generator(epsilon, 0) for epsilon in (0.01, 1, 10)])


def test_copies_are_caught_and_fresh_rows_are_not(controls):
    verdicts = controls.pivot(index="source", columns="measure", values="verdict")
    assert len(verdicts) == 5
    assert set(verdicts) == {*RULES, "utility_auc", "word_distance", "pair_distance"}
    assert set(verdicts.loc[["exact_copy", "changed_copy", "partial_copy"], "dcr"]) == {"risk"}
    assert verdicts.loc["noiseless_generator", "membership"] == "risk"
    assert "risk" not in set(verdicts.loc["fresh_real"])


def test_utility_grows_with_epsilon_and_small_ones_leak_nothing(sweep):
    values = sweep.pivot(index="epsilon", columns="measure", values="value")
    assert values.loc[0.01, "utility_auc"] == 0.5
    assert values.loc[10, "utility_auc"] > 0.75
    assert (values["word_distance"].diff().dropna() < 0).all()
    assert "risk" not in set(sweep.query("epsilon <= 1")["verdict"])


def test_a_cell_depends_on_its_own_name_alone(study, sweep):
    again = study.audit_generator(1, 0)
    pd.testing.assert_frame_equal(again, sweep.query("epsilon == 1"))
    assert not np.allclose(study.audit_generator(1, 1)["value"], again["value"])


def test_a_word_of_one_prolific_author_is_never_generated():
    table = reviews(1500)
    trained = np.flatnonzero(split_units(table["unit"].to_numpy(), 0) == 0)[0]
    prolific = pd.DataFrame({"label": "positive", "words": [["秘密"]] * 300, "unit": trained})
    study = study_of(pd.concat([table, prolific]), limit=20)

    def generated(epsilon):
        tables = (study._generate(epsilon, repetition)[0] for repetition in range(8))
        return {word for rows in tables for row in study._vocabulary.spell(rows) for word in row}

    assert "秘密" in generated(math.inf)
    assert "word1" in generated(10) and "秘密" not in generated(10)


def test_an_author_stays_in_one_part():
    units = np.random.default_rng(0).integers(1000, size=20_000)
    parts = pd.Series(split_units(units, 0)).groupby(units)
    assert (parts.nunique() == 1).all()
    assert parts.first().value_counts().sort_index().tolist() == [400, 300, 300]


def test_the_controls_are_what_they_are_called():
    rng = np.random.default_rng(0)
    train = KeywordRows(np.zeros(200, int), np.arange(600).reshape(200, 3))
    fresh = KeywordRows(np.ones(100, int), np.full((100, 3), -1))
    changes = (changed_copy(train, rng).words != train.words).sum(axis=1)
    assert set(changes) == {1}
    assert np.bincount(partial_copy(train, fresh, rng).labels).tolist() == [10, 90]


def test_utility_against_scikit_learn_and_by_hand():
    vocabulary = Vocabulary(LABELS, ["abc"])

    def rows(*texts):
        cells = np.array([[*text[1:], "", ""][:2] for text in texts], dtype=object)
        return vocabulary.encode([LABELS[text[0] == "-"] for text in texts], cells)

    holdout = rows("+ab", "+a", "-bc", "-a", "+c")
    synthetic = rows("+ba", "-c", "+a", "-ac")
    utility = Utility(vocabulary, holdout, holdout, np.arange(5), 0, np.random.default_rng(0))
    found = utility.table(synthetic, "en").set_index("measure")
    model = LogisticRegression().fit(vocabulary.bag_of_words(synthetic), synthetic.labels)
    auc = roc_auc_score(holdout.labels, model.decision_function(vocabulary.bag_of_words(holdout)))
    # Words: 3, 2, 2 of 7 against 3, 1, 2 of 6. Pairs: ab and bc against ab and ac.
    assert found["value"].tolist() == pytest.approx([auc, 2 / 7 - 1 / 6, 1 / 2])
    assert found["baseline"].tolist()[1:] == pytest.approx([0, 0], abs=1e-6)


@pytest.mark.parametrize(
    "table",
    [
        reviews(1),
        reviews(12),
        reviews(300, authors=3),
        reviews(60).assign(label="positive"),
        reviews(60).assign(words=[[]] * 60),
    ],
    ids=["one row", "a dozen", "three authors", "one label", "no words"],
)
def test_poor_data_never_passes_and_is_still_drawn(table):
    study = study_of(table)
    found = pd.concat([study.audit_controls(), study.audit_generator(1, 0)])
    assert "ok" not in set(found["verdict"])
    assert found.loc[found["value"].isna(), "note"].all()
    figure = privacy_utility_figure(
        found.assign(delta=1e-6, neighbours="add/remove", unit="review"), Captioner("shop")
    )
    assert len(figure.axes) == 4


def test_rows_of_one_word_have_no_pair_distance():
    found = study_of(reviews(60), max_words=1).audit_generator(1, 0).set_index("measure")
    assert np.isnan(found.loc["pair_distance", "value"])
    assert found.loc[list(RULES), "value"].notna().all()


def test_an_unknown_label_is_refused():
    with pytest.raises(DptextError, match="positive, negative"):
        study_of(reviews(10), target="neutral")


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize("study", [None], indirect=True)
@pytest.mark.parametrize(
    ("language", "label"), [("en", "Exact copy: Risk"), ("ja", "完全なコピー")]
)
def test_the_figure_shows_the_table(language, label, controls, sweep, tmp_path):
    table = pd.concat([controls, sweep]).assign(delta=1e-6, neighbours="add/remove", unit="review")
    write_csv(tmp_path / "audit.csv", table)
    figure = privacy_utility_figure(read_csv(tmp_path / "audit.csv"), Captioner("shop", language))
    utility, _, attack, trade = figure.axes
    for axes, measure in [(utility, "utility_auc"), (attack, "membership")]:
        expected = sweep.loc[sweep["measure"] == measure, ["epsilon", "value"]].to_numpy()
        assert axes.lines[0].get_xydata() == pytest.approx(expected)
    assert any(label in text.get_text() for text in trade.get_legend().get_texts())
    assert "δ = 1e-06" in figure.get_supxlabel()
    assert figure_bytes(figure, "png").startswith(b"\x89PNG")
