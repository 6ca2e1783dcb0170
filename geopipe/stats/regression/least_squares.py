"""Ordinary least squares, by QR on centred and scaled predictors."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geopipe.stats import Array, Undefined
from geopipe.stats.description.summary import center
from geopipe.stats.probability.distributions import F

LARGEST_CONDITION = 1e12


class Collinear(Undefined):
    def __init__(self, columns: list[int]) -> None:
        super().__init__("The predictors are exactly collinear.")
        self.columns = columns


@dataclass
class Fit:
    intercept: float
    slopes: Array
    means: Array
    y_mean: float
    basis: Array  # orthonormal columns that span the centred predictors
    unmix: Array  # takes centred predictors to that basis
    residuals: Array
    model_ss: float
    error_ss: float

    @property
    def n(self) -> int:
        return len(self.residuals)

    @property
    def df(self) -> tuple[int, int]:
        return len(self.slopes), self.residual_df

    @property
    def r2(self) -> float:
        return self.model_ss / (self.model_ss + self.error_ss)

    @property
    def perfect(self) -> bool:
        """What is left is rounding error, which no check should read anything into."""
        return self.error_ss <= 1e-26 * self.model_ss + len(self.residuals) * (4e-16 * self.y_mean) ** 2

    @property
    def residual_df(self) -> int:
        return len(self.residuals) - len(self.slopes) - 1

    @property
    def r2_adjusted(self) -> float:
        return 1 - (1 - self.r2) * (len(self.residuals) - 1) / self.residual_df

    @property
    def residual_sd(self) -> float:
        return math.sqrt(self.error_ss / self.residual_df)

    @property
    def error_variance(self) -> float:
        return self.error_ss / self.df[1]

    @property
    def statistic(self) -> float:
        return (
            math.inf
            if self.perfect and self.model_ss > self.error_ss
            else self.model_ss / self.df[0] / self.error_variance
        )

    @property
    def p(self) -> float:
        return F(*self.df).sf(self.statistic)

    @property
    def slope_se(self) -> Array:
        return np.asarray(np.sqrt(self.error_variance * (self.unmix**2).sum(axis=1)))

    @cached_property
    def centred_fit(self) -> Array:
        return np.asarray(self.basis @ np.linalg.solve(self.unmix, self.slopes))

    @property
    def fitted(self) -> Array:
        return self.y_mean + self.centred_fit

    @cached_property
    def leverage(self) -> Array:
        return np.asarray(np.einsum("ij,ij->i", self.basis, self.basis) + 1 / len(self.residuals))

    @cached_property
    def cooks(self) -> Array:
        """Cook's distances; infinite for a row that fixes a coefficient by itself."""
        room = 1 - self.leverage
        alone = room < 1e-10
        room[alone] = 1
        scale = 0 if self.perfect else 1 / (self.residual_sd**2 * (len(self.slopes) + 1))
        distances: Array = np.divide(self.residuals, room, out=room)
        distances *= distances
        distances *= self.leverage
        distances *= scale
        distances[alone] = math.inf
        return distances

    def anova(self) -> dict[str, dict[str, float]]:
        return anova_table(self.model_ss, len(self.slopes), self.error_ss, self.residual_df)


def anova_table(model_ss: float, model_df: int, error_ss: float, error_df: int) -> dict[str, dict[str, float]]:
    rows = {"model": (model_ss, model_df), "error": (error_ss, error_df)}
    rows["total"] = (model_ss + error_ss, model_df + error_df)
    return {name: {"ss": ss, "df": df, "ms": ss / df} for name, (ss, df) in rows.items()}


def fit(predictors: list[Array], y: Array) -> Fit:
    n, k = len(y), len(predictors)
    design = np.empty((n, k), order="F")
    means, scales = np.empty(k), np.empty(k)
    for index, predictor in enumerate(predictors):
        means[index], deviations = center(predictor)
        scales[index] = math.sqrt(deviations @ deviations) or 1
        np.divide(deviations, scales[index], out=design[:, index])
    basis, unmix = design, np.diag(1 / scales)
    if k > 1 or (k and not design.any()):  # one unit vector is a basis already
        basis, triangle = np.linalg.qr(design)
        _refuse_collinear(triangle)
        unmix = np.linalg.inv(triangle) / scales[:, None]
    y_mean, residuals = center(y)
    coordinates = residuals @ basis
    if k:
        residuals -= basis @ coordinates if k > 1 else basis[:, 0] * coordinates[0]  # BLAS is slow with one column
    slopes = unmix @ coordinates
    model_ss, error_ss = float(coordinates @ coordinates), float(residuals @ residuals)
    return Fit(y_mean - float(means @ slopes), slopes, means, y_mean, basis, unmix, residuals, model_ss, error_ss)


def fit_spanned(predictors: list[Array], y: Array) -> Fit:
    """The same, leaving out predictors that follow from the others, for when only the residuals matter."""
    while True:
        try:
            return fit(predictors, y)
        except Collinear as collinear:
            predictors = [x for at, x in enumerate(predictors) if at != collinear.columns[-1]]


def _refuse_collinear(triangle: Array) -> None:
    _, sizes, directions = np.linalg.svd(triangle)
    null = directions[sizes * LARGEST_CONDITION <= sizes[0]]
    if len(null):
        raise Collinear(np.flatnonzero(np.abs(null).max(axis=0) > 1e-6).tolist())
