"""Prints what SDMetrics finds on seeded tables without ties. See test_sdmetrics.py."""

import numpy as np
import pandas as pd

NUMBERS = ["a", "b", "c", "d"]


def seeded_tables():
    """Training, held-out and synthetic rows. A fifth of the last are training rows, nudged."""
    rng = np.random.default_rng(20)

    def draw(rows):
        shares = rng.beta(2, 3, (rows, len(NUMBERS)))
        # SDMetrics scales by each table's own range and we by that of both, so they are made equal.
        shares[:2] = [[0], [1]]
        table = pd.DataFrame(shares * [1, 50, 3000, 0.02] - [0, 20, 0, 0], columns=NUMBERS)
        table.loc[2:, "d"] = table.loc[2:, "d"].mask(rng.random(rows - 2) < 0.1)
        return table.assign(
            colour=rng.choice(["red", "green", "blue", None], rows),
            size=rng.choice(["s", "m", "l"], rows),
        )

    train, holdout, fresh = draw(400), draw(400), draw(242)[2:]
    nudged = train[2:62].copy()
    nudged[NUMBERS] *= rng.normal(1, 0.02, (len(nudged), len(NUMBERS)))
    return train, holdout, pd.concat([fresh, nudged], ignore_index=True)


if __name__ == "__main__":
    import sdmetrics
    from sdmetrics.single_table.privacy.dcr_utils import calculate_dcr

    train, holdout, synthetic = seeded_tables()
    kinds = {name: {"sdtype": "numerical" if name in NUMBERS else "categorical"} for name in train}
    to_train = calculate_dcr(synthetic, train, {"columns": kinds})
    to_holdout = calculate_dcr(synthetic, holdout, {"columns": kinds})
    assert (to_train != to_holdout).all()
    print("SDMetrics", sdmetrics.__version__)
    print("MEAN_DCR =", round(to_train.mean(), 8))
    print("MEAN_HELD_OUT_DCR =", round(calculate_dcr(holdout, train, {"columns": kinds}).mean(), 8))
    print("EVERY_50TH_DCR =", to_train[::50].round(8).tolist())
    print("CLOSER_TO_TRAINING =", (to_train < to_holdout).sum())
