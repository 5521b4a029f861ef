from dataclasses import replace

import numpy as np
import pytest

from dptext._parts import PARTS
from dptext._study.attack.bound import epsilon_lower_bound, mu_lower_bound
from dptext._study.attack.games import GAMES
from dptext._study.attack.run import attack

SOUND = [name for name, game in GAMES.items() if game.noise_factor == 1 and "article" not in name]
# These have few trials, or see their counts through other noise.
BLUNT = {"mean", "repeaters", "count_nb", "theme_vote"}


def verdict(name, trials=6000):
    return attack(name, 1, 1e-6, trials, seed=0)["verdict"]


def test_every_part_is_attacked():
    assert all(part.games and set(part.games) <= set(SOUND) for part in PARTS.values())


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_sound_mechanisms_pass_and_planted_faults_are_caught(name):
    assert verdict(name) == ("within" if name in SOUND else "exceeds")


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in SOUND if name != "vocabulary"])
def test_each_game_exposes_too_little_noise(name, monkeypatch):
    factor = 1 / 20 if name in BLUNT else 1 / 2
    monkeypatch.setitem(GAMES, name, replace(GAMES[name], noise_factor=factor))
    assert verdict(name, 10_000) == "exceeds"


def test_the_vocabulary_game_exposes_a_missing_threshold(monkeypatch):
    monkeypatch.setattr(
        "dptext._privacy.accountant.thresholds", lambda scales, *_: [0] * len(scales)
    )
    assert verdict("vocabulary", 1000) == "exceeds"


def test_a_bound_that_is_not_enforced_is_exposed(monkeypatch):
    monkeypatch.setattr("dptext._privacy.counts.choose_bounds", lambda *_: (np.ones(1),) * 3)
    assert verdict("aspects") == "within"
    monkeypatch.setattr("dptext._privacy.clipping.weights_of", np.ones_like)
    assert verdict("aspects") == "exceeds"


def test_the_bounds_approach_known_values_from_below():
    generator = np.random.default_rng(0)
    assert 0.9 < epsilon_lower_bound(*(generator.laplace(at, 1, 50_000) for at in (1, 0)), 0) <= 1
    assert 0.45 < mu_lower_bound(*(generator.normal(at, 2, 50_000) for at in (1, 0))) <= 0.5
