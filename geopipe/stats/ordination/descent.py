"""Minimises a smooth function of many numbers."""

from __future__ import annotations

from collections.abc import Callable

from scipy.optimize import minimize

from geopipe.records import frozen
from geopipe.stats import Array, Track
from geopipe.stats.threads import one_thread


@frozen
class Minimum:
    at: Array
    value: float
    converged: bool


def descend(
    objective: Callable[[Array], tuple[float, Array]],
    start: Array,
    tolerance: float,
    iterations: int,
    track: Track = iter,
) -> Minimum:
    """L-BFGS, until an iteration gains less than `tolerance`. `objective` gives the value, near 1, and its gradient."""
    ticks = iter(track(range(iterations)))

    def flat_objective(flat: Array) -> tuple[float, Array]:
        value, gradient = objective(flat.reshape(start.shape))
        return value, gradient.ravel()

    # NumPy and SciPy each bring a BLAS, and over many small products their waiting threads crowd each other out.
    with one_thread():
        found = minimize(
            flat_objective,
            start.ravel(),
            jac=True,
            method="L-BFGS-B",
            callback=lambda _: next(ticks, 0),
            options={"maxiter": iterations, "ftol": tolerance, "gtol": 0},
        )
    return Minimum(found.x.reshape(start.shape), float(found.fun), found.nit < iterations)
