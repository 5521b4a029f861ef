"""Values against hand calculations and independent implementations."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.metrics import roc_auc_score

from dptext._audit.groups import Groups
from dptext._audit.membership import _share_below, _true_positive_rate, membership
from dptext._audit.neighbours import RealIndex
from dptext._audit.rows import TokenRows
from dptext._audit.verdicts import Bracketed, Evidence, judge


def column(*values):
    return pd.DataFrame({"x": values}).astype(str)


def test_dcr_and_both_ratios_by_hand(audit):
    # The range is 100. 12 is 2 from 10 and 8 from 20, and 10 is 10 from its own neighbour.
    values = audit(column(0, 10, 20, 100), column(50, 70), column(12))["value"]
    assert values[["dcr", "nndr", "nndr_article"]].tolist() == pytest.approx([0.02, 2 / 8, 2 / 10])


def test_a_repeated_training_row_is_not_its_own_second_neighbour(audit):
    values = audit(column(0, 10, 10, 20, 100), column(50, 70), column(12))["value"]
    assert values[["nndr", "nndr_article"]].tolist() == pytest.approx([2 / 8, 2 / 10])


def test_keyword_rows_are_at_the_jaccard_distance():
    cells = np.random.default_rng(0).random((60, 12)) < 0.3
    cells[:, 0] = True
    rows = TokenRows(sparse.csr_array(cells.astype(np.float32)))
    distances = np.vstack(list(rows.distances(rows)))
    assert distances == pytest.approx(cdist(cells, cells, "jaccard"), abs=1e-6)


def test_overlaps_and_neighbours_agree_with_plain_arithmetic():
    rng = np.random.default_rng(3)
    cells = rng.random((400, 60)) < 1 / np.arange(1, 61)  # common and rare tokens, repeated rows
    rows, weights = TokenRows(sparse.csr_array(cells.astype(np.float32))), rng.random(60)
    real, queries = rows.take(np.arange(300)), rows.take(np.arange(300, 400))
    shared = np.vstack(list(queries.overlaps(real, weights.astype(np.float32))))
    assert shared == pytest.approx(cells[300:] * weights @ cells[:300].T, abs=1e-5)

    found = RealIndex(real, np.arange(300) < 150).search(queries)
    for nearest, among in [(found.train, cells[:150]), (found.real, cells[:300])]:
        ordered = np.sort(cdist(cells[300:], np.unique(among, axis=0), "jaccard"))
        assert nearest.first == pytest.approx(ordered[:, 0], abs=1e-6)
        assert nearest.second == pytest.approx(ordered[:, 1], abs=1e-6)


def test_all_ties_are_kept_unless_they_are_a_crowd():
    # Real row n holds token n, and the first three share the last token.
    cells = sparse.eye_array(3000, 3002, dtype=np.float32, format="lil")
    cells[:3, -1] = 1
    index = RealIndex(TokenRows(cells.tocsr()), np.arange(3000) % 2 == 0)
    queries = TokenRows(sparse.eye_array(2, 3002, k=3000, dtype=np.float32, format="csr"))
    found = index.search(queries)
    assert found.real.first.tolist() == [1, 0.5]
    assert found.ties.sum(axis=1).tolist() == [0, 3]


def test_k_anonymity_and_l_diversity_by_hand(audit):
    def table(towns, illnesses):
        return pd.DataFrame({"town": list(towns), "illness": list(illnesses)})

    synthetic = table("aaaabbb", "xyzxxyy")
    found = audit(table("aab", "xxy"), table("abbb", "zxxx"), synthetic, secret="illness")
    assert found.loc[["k_anonymity", "l_diversity"], "value"].tolist() == [3, 2]
    assert found.loc[["k_anonymity", "l_diversity"], "baseline"].tolist() == [1, 1]


def test_auc_and_true_positive_rate_with_tied_scores():
    in_train = np.arange(2000) < 1000
    scores = np.random.default_rng(1).integers(5, size=2000) + in_train
    groups = Groups(in_train, np.arange(2000))
    lead = groups.difference(_share_below(scores, groups.row_weights))
    assert 0.5 + lead.value == pytest.approx(roc_auc_score(in_train, scores))

    # 100 members score 2. Of the 100 of each table who tie at 1, a tenth can be accused.
    scores = np.repeat([2, 1, 0, 1, 0], [100, 100, 800, 100, 900])
    assert _true_positive_rate(scores, groups).value == pytest.approx(0.11)


def test_the_attack_learns_from_the_generators_loss():
    rng = np.random.default_rng(2)
    alike = TokenRows(sparse.csr_array(np.ones((2000, 1), np.float32)))
    groups = Groups(np.arange(2000) < 1000, np.arange(2000))
    losses = rng.normal(size=2000) - groups.in_train
    auc = membership(alike, alike, losses, groups, 2000, rng)[0].estimate
    assert auc.low < roc_auc_score(groups.in_train, -losses) < auc.high
    assert membership(alike, alike, None, groups, 2000, rng)[0].estimate.value == 0.5


@pytest.mark.parametrize(
    ("measure", "p_value", "high", "faint", "verdict"),
    [
        ("dcr", 0.0005, 0.01, False, "risk"),
        ("dcr", 0.003, 0.01, False, "inconclusive"),
        ("dcr", 0.005, 0.2, True, "risk"),
        ("dcr", 0.5, 0.11, False, "inconclusive"),
        ("dcr", 0.5, np.nan, False, "inconclusive"),
        ("dcr", 0.5, 0.04, False, "ok"),
        ("attribute", 0.0005, 0.04, False, "ok"),
        ("attribute", 0.0005, 0.06, False, "risk"),
    ],
)
def test_verdicts(measure, p_value, high, faint, verdict):
    finding = Evidence(measure, excess=Bracketed(0, 0, high), p_value=p_value, faint=faint)
    assert judge(finding, enough_rows=True)[0] == verdict
    assert judge(finding, enough_rows=False)[0] == verdict.replace("ok", "inconclusive")
