"""Monte Carlo tests that stop as soon as their answer is plain (Besag and Clifford 1991)."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array, Track

LEAST_RUNS, USUAL_RUNS = 199, 999
# The runs for a p to pass a level, times that level. Fewer cost a little power, and never add false claims.
AMPLE, BARE = 5, 2
ENOUGH = 40  # runs as extreme as the data, which give p to about a sixth of itself
CELLS_AT_ONCE = 2_000_000
USUAL_CELLS = 60_000_000  # a long series gets fewer runs
AT_ONCE = 8  # series, at the least: Fourier transforms are quickest in fours, and one may give two series

Simulator = Callable[[int, np.random.Generator], Array]  # gives that many series, a row for each


@frozen
class Trials:
    """How a step simulates. `finest` is the smallest p that a decision could turn on."""

    rng: np.random.Generator
    finest: float = 0.05
    track: Track = iter

    def run(self, statistics: Callable[[int], Array], observed: Array | float, cells: int) -> Array:
        """The statistics of simulated series, a row for each. `cells` measures the work that one series takes."""
        needed = max(LEAST_RUNS, min(math.ceil(AMPLE / self.finest), USUAL_RUNS), math.ceil(BARE / self.finest))
        most = max(needed, min(USUAL_RUNS, USUAL_CELLS // cells // 100 * 100 - 1))
        size = min(LEAST_RUNS + 1, AT_ONCE * max(1, CELLS_AT_ONCE // cells // AT_ONCE))
        batches, as_extreme = [], np.zeros(1)
        for done in self.track(range(0, most, size)):
            batches.append(statistics(min(size, most - done)))
            as_extreme = as_extreme + (batches[-1] >= observed).sum(axis=0)
            if done + size >= LEAST_RUNS and as_extreme.min() >= ENOUGH:
                break
        return np.concatenate(batches, dtype=float)


def p_value(simulated: Array, observed: float) -> float:
    return (1 + int(np.count_nonzero(simulated >= observed))) / (1 + len(simulated))


def threshold(simulated: Array, alpha: float) -> float:
    """The value that a statistic must exceed for its `p_value` to be at most alpha."""
    return float(np.sort(simulated)[-max(1, math.floor(alpha * (1 + len(simulated)) + 1e-9))])
