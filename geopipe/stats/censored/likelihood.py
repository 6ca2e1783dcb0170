"""Normal maximum likelihood for a linear model whose response has censored cells, as R's `survival::survreg`.

In the parameters (coefficients / sigma, 1 / sigma) the log-likelihood is concave (Olsen 1978), so Newton's method
finds its one maximum from any start. Likelihood ratios are referred to F, which is exact without censored cells and
holds its level better than chi-square in small samples.
"""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
from scipy.special import log_ndtr

from geopipe.records import frozen
from geopipe.stats import Array, Undefined
from geopipe.stats.censored.sample import Sample
from geopipe.stats.probability.distributions import F, Interval, T, p_value

MOST_ITERATIONS = 100
LOG_ROOT_TWO_PI = math.log(2 * math.pi) / 2
UNBOUNDED = 1e3  # a standard error this many times that without censoring shows a likelihood with no peak


@frozen
class Ratio:
    """A likelihood-ratio test."""

    chi_square: float  # twice the gain in log-likelihood
    statistic: float  # the same as an F
    df: tuple[int, int]

    @property
    def p(self) -> float:
        return F(*self.df).sf(self.statistic)


def tail_terms(z: Array) -> tuple[Array, Array]:
    """The logarithm of the normal chance of lying under z, and its slope."""
    logs = log_ndtr(z)
    return logs, np.exp(-z * z / 2 - LOG_ROOT_TWO_PI - logs)


class Surface:
    """The log-likelihood as a function of parameters that make each standardised residual `terms @ parameters`.

    The last parameter is 1 / sigma. The observed rows are reduced once to their cross-products.
    """

    def __init__(self, terms: Array, y: Sample) -> None:
        seen = terms[y.observed]
        self.count, self.products = len(seen), seen.T @ seen
        self.bounds = np.concatenate([terms[y.below], -terms[y.above]])

    def at(self, parameters: Array) -> tuple[float, Array, Array]:
        """Its value, its gradient and the observed information."""
        precision, pull, z = float(parameters[-1]), self.products @ parameters, self.bounds @ parameters
        logs, hazards = tail_terms(z)
        value = self.count * (math.log(precision) - LOG_ROOT_TWO_PI) - pull @ parameters / 2 + logs.sum()
        gradient = hazards @ self.bounds - pull
        information = self.products + (self.bounds.T * (hazards * (hazards + z))) @ self.bounds
        gradient[-1] += self.count / precision
        information[-1, -1] += self.count / precision**2
        return float(value), gradient, information

    def peak(self, start: Array, free: Array) -> tuple[float, Array, Array]:
        """The highest value, its place and the information there, moving from `start` along the columns of `free`."""
        here, (value, gradient, information) = start, self.at(start)
        for _ in range(MOST_ITERATIONS):
            curvature = free.T @ information @ free
            step = free @ np.linalg.solve(curvature + 1e-13 * np.eye(len(curvature)), gradient @ free)
            if not gradient @ step > 1e-12 * (1 + len(self.bounds) / 100):
                break
            for _ in range(40):
                if (here + step)[-1] > 0 and (trial := self.at(here + step))[0] >= value:
                    break
                step /= 2
            else:
                break
            here, (value, gradient, information) = here + step, trial
            if here[-1] > 1e6:
                raise Undefined("The detected values have no scatter, so the likelihood has no maximum.")
        return value, here, information


class Model:
    """y = design @ coefficients + normal errors. The design holds its own constant, and must have full rank."""

    def __init__(self, design: Array, y: Sample) -> None:
        self.n, size = design.shape
        self.df = self.n - size
        if np.count_nonzero(y.observed) < 2 or self.df < 1:
            raise Undefined("Too few values were detected for a fit by likelihood.")
        # The search runs on an orthonormal basis and the scaled least-squares residuals, where it is well conditioned.
        basis, triangle = np.linalg.qr(design)
        self._ordinary = np.linalg.solve(triangle, basis.T @ y.values)
        residuals = y.values - design @ self._ordinary
        self._scale = math.sqrt(residuals @ residuals / self.n)
        if not self._scale > 1e-12 * np.abs(y.values).max():
            raise Undefined("The detected values have no scatter, so the likelihood has no maximum.")
        self._unmix = np.linalg.inv(triangle) * self._scale * math.sqrt(self.n)
        self._surface = Surface(np.column_stack([-basis * math.sqrt(self.n), residuals / self._scale]), y)
        self._top, self._best, information = self._surface.peak(np.eye(size + 1)[-1], np.eye(size + 1))
        precision, shift = float(self._best[-1]), self._unmix @ self._best[:-1] / self._best[-1]
        self.coefficients: Array = self._ordinary + shift
        self.sigma = self._scale / precision
        self.log_likelihood = self._top - self._surface.count * math.log(self._scale)
        change = np.vstack([np.column_stack([self._unmix, -shift]), np.append(np.zeros(size), -self.sigma)]) / precision
        # Of the coefficients, and last of sigma.
        self.joint_covariance: Array = change @ np.linalg.solve(information + 1e-13 * np.eye(size + 1), change.T)
        self.covariance = self.joint_covariance[:-1, :-1]

    def se(self, contrast: Array) -> float:
        return math.sqrt(max(contrast @ self.covariance @ contrast, 0))

    def estimate(self, contrast: Array) -> float | None:
        """None where the data set it no bound, as for the mean of a group in which nothing was detected."""
        return float(contrast @ self.coefficients) if self.se(contrast) < UNBOUNDED * self._plain_se(contrast) else None

    def _plain_se(self, contrast: Array) -> float:
        return float(np.linalg.norm(contrast @ self._unmix) / self._best[-1]) / math.sqrt(self.n)

    def _loss(self, contrasts: Array, value: float) -> float:
        """Twice the log-likelihood that is lost by holding each contrast at this value."""
        held = np.column_stack([contrasts @ self._unmix, contrasts @ self._ordinary - value])
        shift = np.linalg.lstsq(held[:, :-1], -held[:, -1])[0]
        start = np.append(shift, 1) / math.sqrt(1 + shift @ shift)
        return max(0.0, 2 * (self._top - self._surface.peak(start, np.linalg.svd(held)[2][len(held) :].T)[0]))

    def test(self, contrasts: Array, value: float = 0.0) -> Ratio:
        """That every row of `contrasts`, times the coefficients, equals `value`."""
        contrasts = np.atleast_2d(contrasts)
        loss = self._loss(contrasts, value)
        return Ratio(loss, math.expm1(loss / self.n) * self.df / len(contrasts), (len(contrasts), self.df))

    def t(self, contrast: Array, value: float = 0.0) -> float:
        """The signed root of the F of one contrast, on `df` degrees of freedom."""
        return math.copysign(math.sqrt(self.test(contrast, value).statistic), contrast @ self.coefficients - value)

    def p(self, contrast: Array, value: float = 0.0, alternative: str = "two-sided") -> float:
        return p_value(T(self.df), self.t(contrast, value), alternative)

    def interval(self, contrast: Array, alpha: float, alternative: str = "two-sided") -> Interval:
        """By profile likelihood: the values that `p` does not reject. An end is None if there is none."""
        reach = T(self.df).isf(alpha / 2 if alternative == "two-sided" else alpha)
        middle, step = float(contrast @ self.coefficients), min(self.se(contrast), 3 * self._plain_se(contrast))
        return [
            None if alternative == open_on else crossing(lambda v: abs(self.t(contrast, v)), middle, way * step, reach)
            for way, open_on in ((-1, "less"), (1, "greater"))
        ]


def crossing(distance: Callable[[float], float], start: float, step: float, reach: float) -> float | None:
    """Where `distance`, which is 0 at `start` and grows by about 1 with each `step`, comes to `reach`; else None.

    It is nearly straight, so false position needs few trials, and saves the time that `scipy.optimize` takes to load.
    """
    near, short, far = 0.0, -reach, reach
    while (over := distance(start + far * step) - reach) < 0:
        near, short, far = far, over, 2 * far
        if far > 1e4 * reach:
            return None
    for _ in range(MOST_ITERATIONS):
        trial = far - over * (far - near) / (over - short)
        miss = distance(start + trial * step) - reach
        if abs(miss) < 1e-7 * reach:
            break
        near, short = (far, over) if miss * over < 0 else (near, short * max(1 - miss / over, 0.1))
        far, over = trial, miss
    return start + trial * step
