"""The label against the noise that real releases draw. None of dptext's accounting is used.

tests/privacy shows that a unit moves each noised sum by at most 1, and that OpenDP's noise has
the scale that it is asked for.
"""

import math

import numpy as np
import pytest
from scipy import optimize, stats

import dptext
from dptext._privacy import accountant, noise

pytestmark = pytest.mark.slow

EVERYTHING = {
    "aspects": "hotel",
    "by": ["店舗=渋谷,新宿", "投稿日=quarter:2026-Q1..2026-Q4"],
    "config": {"release": {"mean": {"column": "rating", "bounds": [1, 5]}}},
}


def epsilon_of(scales, delta):
    """Canonne, Kamath and Steinke's conversion, with the margin on the sensitivity."""
    rho = sum(1.0001**2 / (2 * scale**2) for scale in scales)

    def at(order):
        return (
            order * rho + math.log1p(-1 / order) - (math.log(delta) + math.log(order)) / (order - 1)
        )

    return optimize.minimize_scalar(at, bounds=(1.01, 1e4), options={"xatol": 1e-9}).fun


@pytest.fixture
def release(monkeypatch, sample, tmp_path):
    """Gives the label, the scales that OpenDP drew with, and the δ that the thresholds leave."""
    scales, chances = [], []
    measurement, thresholds = noise.gaussian_measurement, accountant.thresholds

    class Watched:
        def __init__(self, scale):
            self.scale, self.real = scale, measurement(scale)

        def __call__(self, values):
            scales.append(self.scale * 2.0**-24)
            return self.real(values)

    def watched_thresholds(*arguments):
        levels = thresholds(*arguments)
        chances.append(levels)
        return levels

    def secure(self, values, scale, draw=noise.SecureNoise.gaussian):
        with monkeypatch.context() as patch:
            patch.setattr(noise, "gaussian_measurement", Watched)
            return draw(self, values, scale)

    monkeypatch.setattr(noise.SecureNoise, "gaussian", secure)
    monkeypatch.setattr(accountant, "thresholds", watched_thresholds)
    # Its thresholds are those of a release of nobody.
    monkeypatch.setattr("dptext._release.rehearsal.rehearse", lambda *_: None)
    monkeypatch.setattr("dptext._release.bundle.release_files", lambda *_, **__: {})

    def run(table=None, **flags):
        scales.clear()
        chances.clear()
        places = {"out": tmp_path / "out", "ledger": tmp_path / "ledger.json", "dataset": "d"}
        label = dptext.release(
            sample.head(500) if table is None else table, budget=50, **places, **flags
        )
        words, chance = label["contribution_bounds"]["word_label_pairs_per_unit"], 0
        for levels in chances:
            drawn = label["split"]["counts"]["noise_scales"]
            rounds = np.array(drawn["selection"] + drawn["selection+counts"])
            assert set(rounds) <= set(scales)
            pooled = np.cumsum(rounds**-2) ** -0.5
            chance += words * stats.norm(1, pooled).sf(levels).sum()
        return label, list(scales), chance

    return run


@pytest.mark.parametrize(
    "flags",
    [
        EVERYTHING,
        {"parts": "aspects", "aspects": "hotel"},
        {"parts": "classifier", "classes": "all"},
    ],
    ids=["everything", "aspects", "classes"],
)
def test_the_label_states_what_the_noise_gives_and_no_scale_could_be_halved(release, flags):
    label, scales, chance = release(epsilon=2, **flags)
    assert chance <= label["accounting"]["selection_delta"]
    delta = label["delta"] - label["accounting"]["selection_delta"]
    assert 0.999 * 2 < epsilon_of(scales, delta) <= 2 * (1 + 1e-7)
    for halved in np.eye(len(scales)):
        assert epsilon_of(scales / (1 + halved), delta) > 2 * (1 + 1e-7)

    listed = [each for part in label["split"].values() for each in part["noise_scales"].values()]
    assert sorted(np.concatenate(listed)) == pytest.approx(sorted(scales))
    for part in label["split"].values():
        own = np.concatenate(list(part["noise_scales"].values()))
        assert part["rho"] == pytest.approx(sum(0.5 / own**2), rel=1e-3)


def test_the_editions_of_a_series_together_stay_within_its_epsilon(release):
    editions = [
        release(epsilon=6, series="s", editions=3, edition=name, parts=parts, aspects="hotel")
        for name, parts in (("a", "counts"), ("b", "aspects"), ("c", "counts,pairs"))
    ]
    delta = 1e-6 - sum(chance for *_, chance in editions)
    assert 5.9 < epsilon_of(np.concatenate([scales for _, scales, _ in editions]), delta) <= 6
    assert editions[-1][0]["total_spent"]["epsilon"] == 6
    assert editions[-1][0]["series"] == {"name": "s", "editions": 3, "number": 3, "disjoint": False}


@pytest.mark.parametrize(("ignore_author", "share"), [(True, 1), (False, 1 / 12)])
def test_only_reviews_in_disjoint_periods_each_get_the_whole_budget(release, ignore_author, share):
    monthly = {"series": "s", "editions": 12, "period_column": "投稿日", "edition": "2026-04"}
    flags = {"epsilon": 6, "parts": "counts", "ignore_author": ignore_author}
    alone, edition = release(**flags)[0], release(**flags, **monthly)[0]
    assert edition["accounting"]["rho"] == pytest.approx(share * alone["accounting"]["rho"])
