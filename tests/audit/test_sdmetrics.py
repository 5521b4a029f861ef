"""Our DCR against numbers recorded from SDMetrics 0.32.0, which is not a dependency.

To record them again, install `sdmetrics` in an environment of its own, run
`python tests/audit/record_sdmetrics.py` there, and paste what it prints below.
"""

import runpy
from pathlib import Path

import numpy as np
import pytest

from dptext._audit.columns import read_column
from dptext._audit.encoding import encode
from dptext._audit.neighbours import RealIndex

MEAN_DCR = 0.04841901
MEAN_HELD_OUT_DCR = 0.06108846
EVERY_50TH_DCR = [0.03852481, 0.05676384, 0.09706596, 0.04563982, 0.08230068, 0.00441649]
CLOSER_TO_TRAINING = 186


@pytest.fixture(scope="module")
def tables():
    seeded_tables = runpy.run_path(Path(__file__).with_name("record_sdmetrics.py"))["seeded_tables"]
    return [table.astype(str).fillna("") for table in seeded_tables()]


def test_the_reported_dcr_and_its_baseline_agree(tables, audit):
    dcr = audit(*tables).loc["dcr"]
    assert dcr["value"] == pytest.approx(MEAN_DCR, rel=1e-5)
    assert dcr["baseline"] == pytest.approx(MEAN_HELD_OUT_DCR, rel=1e-5)
    assert dcr["verdict"] == "risk"


def test_single_distances_and_the_closer_table_agree(tables):
    in_train = np.repeat([True, False], [len(tables[0]), len(tables[1])])
    columns = [read_column(name, *(table[name] for table in tables)) for name in tables[0]]
    real, synthetic = encode(columns, len(in_train), columns, None)
    found = RealIndex(real.rows, in_train).search(synthetic.rows)
    assert found.train.first[::50] == pytest.approx(EVERY_50TH_DCR, abs=1e-6)
    assert np.sum(found.train.first == found.real.first) == CLOSER_TO_TRAINING
