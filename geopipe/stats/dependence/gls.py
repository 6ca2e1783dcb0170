"""Generalised least squares under a fitted covariance, with Satterthwaite's degrees of freedom."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.dependence.covariance import Covariance
from geopipe.stats.dependence.reml import Fitted
from geopipe.stats.dependence.terms import Decay
from geopipe.stats.regression.least_squares import Fit
from geopipe.stats.regression.linear_model import Errors, LinearModel

MOST_EXPECTED_ROWS = 400  # past this, the average information stands for the expected, which takes n² numbers


def full_basis(fit: Fit) -> Array:
    """Orthonormal columns for the constant and the predictors."""
    return np.column_stack([np.full(fit.n, fit.n**-0.5), fit.basis])


@frozen
class Generalised:
    model: LinearModel
    ordinary: LinearModel  # the least-squares estimates, with their errors under the same covariance
    surprises: Array  # the inverse covariance times the residuals: what the other rows do not explain of each

    def disagreement(self) -> LinearModel:
        """Its slopes are the model's less the ordinary ones, with the errors of that difference (Hausman's test)."""
        own, plain = self.model.errors, self.ordinary.errors
        assert own.doubts is not None and plain.doubts is not None
        errors = Errors(plain.covariance - own.covariance, own.most_df, plain.doubts - own.doubts)
        return replace(self.model, fit=replace(self.model.fit, slopes=0 * self.model.fit.slopes), errors=errors)


def generalised(fit: Fit, fitted: Fitted, scales: Array | None = None) -> Generalised:
    """With `scales`, the covariance is that of each row's error over its scale, and `ordinary` has no meaning."""
    solver, basis, residuals = fitted.solver, full_basis(fit), fit.residuals
    if scales is not None:
        basis, residuals = basis / scales[:, None], residuals / scales
    weighted = solver.solve(basis)
    covariance = np.linalg.inv(basis.T @ weighted)
    influence = weighted @ covariance  # of each row on each coordinate

    def project(matrix: Array) -> Array:
        return np.asarray(solver.solve(matrix) - influence @ (weighted.T @ matrix))

    surprises, width = project(residuals[:, None]), basis.shape[1]
    exact = fit.n <= MOST_EXPECTED_ROWS
    probes = np.hstack([influence, basis, project(np.eye(fit.n)) if exact else surprises])
    spread = solver.times(probes)
    gradients, changes = [], []
    for nudged, step in _nudges(fitted.covariance):
        change = (fitted.plan.solver(nudged).times(probes) - spread) / step
        gradients.append([influence.T @ change[:, :width], basis.T @ change[:, width : 2 * width]])
        changes.append(change[:, 2 * width :].copy())
    others = [change.T if exact else project(change) for change in changes]
    information = np.array([[np.vdot(change, other) for other in others] for change in changes]) / 2
    own, plain = np.einsum("jk,jmab->mkab", _root_of_inverse(information), np.array(gradients))
    total, df = fitted.covariance.total, fit.residual_df
    return Generalised(
        LinearModel(fit, Errors(covariance, df, own), total, influence.T @ residuals),
        LinearModel(fit, Errors(basis.T @ spread[:, width : 2 * width], df, plain), total, np.zeros(width)),
        surprises[:, 0],
    )


def _nudges(covariance: Covariance) -> Iterator[tuple[Covariance, float]]:
    """The covariance with each parameter raised in turn, and by how much. A range that was fitted is in doubt too."""
    step = 1e-4
    yield replace(covariance, noise=covariance.noise + step * covariance.total), step
    for at, reach in enumerate(covariance.ranges):
        variances, ranges = list(covariance.variances), list(covariance.ranges)
        variances[at] += step * covariance.total
        yield replace(covariance, variances=tuple(variances)), step
        if isinstance(term := covariance.terms[at], Decay) and reach and len(set(term.ranges or ())) != 1:
            ranges[at] *= 1 + step
            yield replace(covariance, ranges=tuple(ranges)), step


def _root_of_inverse(information: Array) -> Array:
    """Columns that are one standard error along each direction that the information fixes."""
    scales = np.sqrt(np.maximum(np.diag(information), 1e-300))
    sizes, axes = np.linalg.eigh((information + information.T) / 2 / np.outer(scales, scales))
    fixed = sizes > 1e-9
    return np.asarray(axes[:, fixed] / np.sqrt(sizes[fixed]) / scales[:, None])
