"""How many cells a unit may fill, chosen from noisy histograms of how many they do fill."""

from typing import NamedTuple

import numpy as np

from dptext._privacy.clipping import weights_of
from dptext._privacy.noisy import Noisy

_MOST_LOST, _MOST_UNSEEN = 0.15, 0.08
_USUAL_SIZE = 4  # the bound where the histogram is all noise
_CLEAR = 3  # scales
_LOSS_PER_NOISE = 0.5
# Bounds that leave room are at least this much larger, and the mean unit fills this share of one.
_LEAST_ROOMINESS, _USUAL_LOAD = 1.3, 0.4


class Bounds(NamedTuple):
    """One value for each stratum."""

    bounds: np.ndarray
    kept: np.ndarray  # the share of a usual count that the bound should leave
    doubt: np.ndarray  # the standard error of that share, beside those of the other strata


def choose_bounds(
    overall: Noisy,
    by_stratum: Noisy | None,
    sizes: np.ndarray,
    typical: np.ndarray,
    scale: float,
    leaves_room: bool = False,
) -> Bounds:
    """For each stratum, the smallest of `sizes` that takes little from a `typical` count.

    `overall` counts the units of each size, and `by_stratum` does so as strata × sizes. `scale` is
    that of the noise that a count would get under the bound 1. With `leaves_room` the bounds are
    larger, so that most units have room for other sums in the same draw.
    """
    can_lose, strata = sizes < sizes[-1], np.arange(len(typical))
    roominess = _LEAST_ROOMINESS if leaves_room else 1.0
    is_clear = overall.values > _CLEAR * overall.scale
    if not is_clear.any():
        chosen = np.full(len(strata), np.searchsorted(sizes[:-1], _USUAL_SIZE))
        unseen = np.where(can_lose[chosen], _MOST_UNSEEN / roominess**2, 0)
        return Bounds(roominess * sizes[chosen], 1 - unseen, np.zeros(len(strata)))

    # A tail fades into the noise, so the sizes up to two past the last clear one are believed too.
    is_believed = np.arange(len(sizes)) <= np.flatnonzero(is_clear).max() + 2
    is_believed &= overall.values > overall.scale
    units = overall.values[is_believed]
    middles = ((sizes + np.append(0, sizes[:-1]) + 1) / 2)[is_believed]
    # Wordy units hold more than their share of a common cell, though not in full proportion.
    presence = np.sqrt(middles)
    mass = units * presence / (units @ presence)

    def lost_under(bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Strata × bounds: the share of a usual count that is lost, and the error of that."""
        losses = 1 - weights_of(middles / bounds[:, None])  # bounds × believed sizes
        lost_overall = losses @ mass
        excess = doubt = np.zeros((len(strata), len(sizes)))
        if by_stratum:
            deviations = losses - lost_overall[:, None]
            excess, doubt = _excess(by_stratum[:, is_believed], deviations, presence, mass)
        return np.clip(lost_overall + excess, 0, losses.max(axis=1)), doubt

    lost, _ = lost_under(sizes)
    noise = scale * np.sqrt(sizes)
    is_ample = (typical[:, None] * lost <= _LOSS_PER_NOISE * noise) & (lost <= _MOST_LOST)
    # Noise of less than one unit is not worth any loss.
    is_ample &= (lost == 0) | (noise > 1)
    chosen = is_ample.argmax(axis=1)
    if leaves_room:
        mean_size, largest_stratum = units @ middles / units.sum(), typical.argmax()
        roominess = max(roominess, mean_size / _USUAL_LOAD / sizes[chosen[largest_stratum]])
    lost, doubt = (each[strata, chosen] for each in lost_under(roominess * sizes))

    # What is too thin a tail to be seen is lost too.
    thin_tail = min(float(overall.scale) / units.sum(), _MOST_UNSEEN) / roominess**2
    kept = 1 - lost - np.where(can_lose[chosen], thin_tail, 0)
    # Cells do not all lose alike. That cancels only between strata that lose as much.
    return Bounds(roominess * sizes[chosen], kept, np.hypot(doubt, lost - lost.min()))


def _excess(
    histograms: Noisy, deviations: np.ndarray, presence: np.ndarray, mass: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Strata × bounds: how much more than the whole a stratum loses, and the error of that.

    Complaints are often few and long. Strata are taken to differ as much as units do, so a small
    one, whose histogram is mostly noise, is drawn toward the whole.
    """
    prior_variance = deviations**2 @ mass
    weighted = deviations * presence
    stratum_size = np.maximum(histograms.values @ presence, 0)[:, None]
    noise_variance = histograms.scales.max() ** 2 * (weighted**2).sum(axis=1)
    trust = prior_variance / np.maximum(stratum_size**2 * prior_variance + noise_variance, 1e-12)
    excess = histograms.values @ weighted.T * stratum_size * trust
    # The cells of a stratum that is unlike the rest do not all lose alike, either.
    return excess, np.hypot(np.sqrt(noise_variance * trust), excess / 3)
