"""Whether nearby samples are alike at all, and whether they are as alike in every direction."""

from __future__ import annotations

import numpy as np
from scipy.special import ndtr, ndtri

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.space import pairs
from geopipe.stats.space.model import Model
from geopipe.stats.space.pairs import Sector
from geopipe.stats.space.samples import Samples
from geopipe.stats.threads import one_thread

NEIGHBOURS = 6
MOST_LINKED = 5000  # samples, whose neighbours are looked up
MOST_SIMULATED = 700  # samples
SIMULATIONS = 199
LEAST_PAIRS = 30  # in each sector that is compared
SECTORS = tuple(Sector(direction, 22.5) for direction in (0, 45, 90, 135))


def _normal_scores(values: Array) -> Array:
    """So that a few wild values decide nothing."""
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    scores = ndtri((np.cumsum(counts) - counts / 2) / len(values))[codes]
    return np.asarray((scores - scores.mean()) / (scores.std() or 1))


def likeness_p(samples: Samples) -> float:
    """How often values placed at random would be as like their nearest neighbours: Moran's I, by its normal form."""
    n, scores = len(samples), _normal_scores(samples.values)
    rows = np.arange(0, n, max(1, n // MOST_LINKED))
    nearest = samples.tree.query(samples.places[:, rows].T, range(2, min(NEIGHBOURS, max(1, n // 4)) + 2))[1]
    first, second = np.divmod(np.unique(np.minimum(rows[:, None], nearest) * n + np.maximum(rows[:, None], nearest)), n)
    variance = (1 - 2 * len(first) / (n * (n - 1))) / len(first)
    return float(ndtr(-(np.mean(scores[first] * scores[second]) + 1 / (n - 1)) / np.sqrt(variance)))


@frozen
class Anisotropy:
    smoothest: float  # the direction in which pairs differ least, in degrees from north
    ratio: float  # of the semivariance in the roughest direction to that in the smoothest
    p: float
    reach: float  # of the pairs that were compared
    which: Array  # the samples that were


@one_thread()
def anisotropy(samples: Samples, model: Model, cutoff: float, rng: np.random.Generator) -> Anisotropy | None:
    """Compares four directions, against fields simulated from the model. None if two cannot be compared.

    Pairs share samples, and samples are alike, so directions differ by chance far more than their many pairs suggest.
    """
    reach = min(cutoff, max(model.practical_range, samples.typical_distance(20)))
    which = _patch(samples, 3 * reach, rng)
    places = samples.places.take(which, axis=1)
    apart = pairs.all_distances(places, places)
    first, second = np.nonzero(np.triu((apart > 0) & (apart <= reach)))
    ends = places.take(first, axis=1), places.take(second, axis=1)
    held = {sector: mask for sector in SECTORS if (mask := sector.holds(*ends)).sum() >= LEAST_PAIRS}
    if len(held) < 2:
        return None
    covariance = model.covariance(apart) / model.sill
    covariance[np.diag_indices_from(covariance)] += max(model.nugget / model.sill, 1e-7)
    try:
        simulated = np.linalg.cholesky(covariance) @ rng.normal(size=(len(which), SIMULATIONS))
    except np.linalg.LinAlgError:  # a Gaussian model that spans the globe
        return None
    fields = np.column_stack([_normal_scores(field) for field in (samples.values[which], *simulated.T)])
    # Each pair counts against what the model expects at its distance, since the sectors' distances differ.
    weights = model.sill / np.maximum(model.semivariance(apart[first, second]), 1e-7 * model.sill)
    levels = np.array([_mean_square(fields, first[mask], second[mask], weights[mask]) for mask in held.values()])
    ratios = levels.max(axis=0) / np.maximum(levels.min(axis=0), 1e-3 * levels.max(axis=0) + 1e-300)
    smoothest = list(held)[int(levels[:, 0].argmin())].direction
    return Anisotropy(smoothest, float(ratios[0]), float(np.mean(ratios >= ratios[0])), reach, which)


def _patch(samples: Samples, radius: float, rng: np.random.Generator) -> Array:
    """Few enough samples to simulate, from the middle of the survey, so that they still make close pairs."""
    if len(samples) <= MOST_SIMULATED:
        return np.arange(len(samples))
    middle = samples.nearest(np.median(samples.places, axis=1, keepdims=True))[1]
    apart = pairs.all_distances(samples.places[:, middle], samples.places)[0]
    within = np.flatnonzero(apart <= max(radius, np.partition(apart, MOST_SIMULATED)[MOST_SIMULATED]))
    return np.sort(rng.choice(within, MOST_SIMULATED, replace=False))


def _mean_square(fields: Array, first: Array, second: Array, weights: Array) -> Array:
    """For each column of `fields`, the mean of the pairs' weighted squared differences."""
    links = np.zeros((len(fields), len(fields)))
    links[first, second] = weights
    degrees = links.sum(axis=0) + links.sum(axis=1)
    return np.asarray((degrees @ fields**2 - 2 * np.einsum("ij,ij->j", fields, links @ fields)) / len(first))
