"""Whether zones are sharper than those that CONISS finds in noise of the same autocorrelation.

The share of the variance that zones explain is a poor guide: a steady trend scores high, and real steps make the fitted
noise wander so far that it scores as high as they do. So zones are scored by generalised least squares, which rewards a
jump that the noise would not make.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.dependence.solvers import Solver
from geopipe.stats.ecology.zonation import coniss
from geopipe.stats.ordination.components import principal_components
from geopipe.stats.series import noise
from geopipe.stats.series.bins import block_means
from geopipe.stats.series.evening import evened
from geopipe.stats.threads import one_thread

RUNS, MOST_AS_SHARP = 99, 4  # a level of 0.05
BATCH = 20  # runs; noise seldom needs a second batch to show as noise
MOST_COMPONENTS, LEAST_COMPONENT = 5, 0.02  # of the first one's variance
MOST_ZONES = 30
MOST_ROWS, ROWS_PER_ZONE = 300, 20  # a longer record is averaged in blocks, down to the larger of these
LEAST_SPARE_ROWS = 4


@frozen
class Trial:
    runs: int
    as_sharp: int  # the simulated records whose zones scored at least as high

    @property
    def beyond_noise(self) -> bool:
        return self.as_sharp <= MOST_AS_SHARP


@one_thread()
def against_noise(rows: Array, depths: Array, k: int, rng: np.random.Generator) -> Trial | None:
    """`rows` are sorted by `depths`. None if they are too few to fit the noise beside k zones."""
    spare, k = len(rows) - k, min(k, MOST_ZONES)
    rows, depths = (block_means(each, max(MOST_ROWS, ROWS_PER_ZONE * k)) for each in (rows, depths))
    if spare < LEAST_SPARE_ROWS or not noise.along(depths).ranges or not np.ptp(rows, axis=0).any():
        return None
    rows = evened(rows[:, np.ptp(rows, axis=0) > 0])
    # CONISS is the same in any rotation, and in this one the columns can be simulated one by one.
    axes = principal_components(rows)
    count = min(int(np.count_nonzero(axes.eigenvalues >= LEAST_COMPONENT * axes.eigenvalues[0])), MOST_COMPONENTS)
    scores = axes.scores(rows, count)
    fits = [noise.RedNoise.fitted(depths, noise.trend_basis(depths, False), column) for column in scores.T]
    solvers = [fit.solver for fit in fits]
    observed = _sharpness(scores, k, solvers)
    runs = as_sharp = 0
    while runs < RUNS and as_sharp <= MOST_AS_SHARP:
        size = min(BATCH, RUNS - runs)
        records = np.stack([fit.simulate(size, rng) for fit in fits], axis=-1)
        as_sharp += sum(_sharpness(record, k, solvers) >= observed for record in records)
        runs += size
    return Trial(runs, as_sharp)


def _sharpness(rows: Array, k: int, solvers: Sequence[Solver]) -> float:
    """Over the columns, the sum of the logarithm of the factor by which k zones cut the whitened sum of squares."""
    steps = np.arange(len(rows))[:, None] >= np.append(0, coniss(rows).cuts[: k - 1])
    score = 0.0
    for column, solver in zip(rows.T, solvers, strict=True):
        matrix = np.column_stack([steps, column - column.mean()])
        products = matrix.T @ solver.solve(matrix)
        design, cross, squares = products[:-1, :-1], products[:-1, -1], products[-1, -1]
        about_mean = squares - cross[0] ** 2 / design[0, 0]
        about_zones = squares - cross @ np.linalg.solve(design, cross)
        score -= math.log(max(about_zones / about_mean, 1e-12))
    return score
