"""Linear discriminant analysis, with leave-one-out predictions in closed form."""

from __future__ import annotations

import math

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array, Undefined
from geopipe.stats.blocks import blocks
from geopipe.stats.clusters.partitions import group_means
from geopipe.stats.ordination.components import orientation
from geopipe.stats.probability.distributions import ChiSquare, F
from geopipe.stats.threads import one_thread

NEGLIGIBLE = 1e-10


class Degenerate(Undefined):
    """These columns, or a combination of them, do not vary within the groups."""

    def __init__(self, columns: list[int]) -> None:
        super().__init__("The columns are exactly collinear within the groups.")
        self.columns = columns


@frozen
class Discriminant:
    labels: Array
    sizes: Array
    means: Array
    whitener: Array  # takes columns to coordinates in which the within-group sums of squares are the identity
    residuals: Array  # each row less its group's mean, in those coordinates
    centers: Array  # the groups' means about the overall one, in those coordinates
    axes: Array  # (coordinates, axes)
    eigenvalues: Array  # the ratio of between-group to within-group sums of squares along each axis
    spreads: Array  # each column's pooled standard deviation

    @property
    def residual_df(self) -> int:
        return len(self.labels) - len(self.sizes)

    @property
    def coefficients(self) -> Array:
        """(columns, axes), scaled so that scores have a pooled within-group variance of 1."""
        return np.asarray(self.whitener @ self.axes * math.sqrt(self.residual_df))

    @property
    def explained(self) -> Array:
        return np.asarray(self.eigenvalues / self.eigenvalues.sum())

    @property
    def wilks(self) -> float:
        return math.exp(-np.log1p(self.eigenvalues).sum())

    def scores(self) -> Array:
        axes = self.axes * math.sqrt(self.residual_df)
        return np.asarray(self.residuals @ axes + (self.centers @ axes)[self.labels])

    def rao(self) -> tuple[float, F]:
        """Rao's F for Wilks' lambda, which is exact for up to three groups or two columns."""
        p, q = len(self.whitener), len(self.sizes) - 1
        root = math.sqrt((p * p * q * q - 4) / (p * p + q * q - 5)) if p * p + q * q > 5 else 1
        df = (self.residual_df - (p - q + 1) / 2) * root - (p * q - 2) / 2
        return math.expm1(np.log1p(self.eigenvalues).sum() / root) * df / (p * q), F(p * q, df)


@one_thread()
def fit(points: Array, labels: Array) -> Discriminant:
    sizes, means = np.bincount(labels), group_means(points, labels)
    residuals = points - means[labels]
    lengths = np.sqrt(np.einsum("ij,ij->j", residuals, residuals))
    if (flat := lengths <= 1e-14 * math.sqrt(len(points)) * np.abs(means).max(axis=0)).any():
        raise Degenerate(np.flatnonzero(flat).tolist())
    triangles = [np.linalg.qr(residuals[rows] / lengths, "r") for rows in blocks(len(points), 8)]
    _, singular, directions = np.linalg.svd(np.vstack(triangles), full_matrices=False)
    if singular[-1] <= NEGLIGIBLE * singular[0]:
        raise Degenerate(np.flatnonzero(np.abs(directions[-1]) > 1e-6).tolist())
    whitener = directions.T / singular / lengths[:, None]
    for rows in blocks(len(points), len(lengths)):
        residuals[rows] = residuals[rows] @ whitener
    centers = (means - sizes @ means / len(points)) @ whitener
    _, between, axes = np.linalg.svd(np.sqrt(sizes)[:, None] * centers, full_matrices=False)
    count = min(len(sizes) - 1, np.count_nonzero(between > NEGLIGIBLE * max(between[0], 1)))
    if not count:
        raise Undefined("The groups have exactly the same means, so no axis can tell them apart.")
    axes = axes[:count].T
    axes = axes * orientation(lengths[:, None] * (whitener @ axes))
    spreads = lengths / math.sqrt(len(points) - len(sizes))
    return Discriminant(labels, sizes, means, whitener, residuals, centers, axes, between[:count] ** 2, spreads)


@one_thread()
def leave_one_out(model: Discriminant) -> Array:
    """Each row's group, by a rule fitted without it. The priors stay those of the whole table, as in R's MASS."""
    predicted = np.empty(len(model.labels), np.int32)
    centers, priors = model.centers, np.log(model.sizes)
    between = np.array([((centers - center) ** 2).sum(axis=1) for center in centers])
    for rows in blocks(len(predicted), len(centers)):
        residuals, own = model.residuals[rows], model.labels[rows]
        everyone, growth = np.arange(len(own)), (model.sizes / (model.sizes - 1))[own]
        squares = np.einsum("ij,ij->i", residuals, residuals)
        products = residuals @ centers.T
        products = products[everyone, own][:, None] - products  # with the line from each centre to the row's own
        # Sherman and Morrison's formula takes the row out of the sums of squares.
        lift = growth / np.maximum(1 - growth * squares, NEGLIGIBLE)
        distances = squares[:, None] + 2 * products + between[own] + lift[:, None] * (squares[:, None] + products) ** 2
        distances[everyone, own] = growth * lift * squares
        predicted[rows] = np.argmax(priors - (model.residual_df - 1) / 2 * distances, axis=1)
    return predicted


@frozen
class Shapes:
    """Box's test that the groups share a covariance, among those with enough rows to have one of their own."""

    statistic: float
    df: int
    p: float
    departure: float  # Box's M for each degree of freedom and column, which does not grow with the rows
    inverse_roots: dict[int, Array]  # by group: whitens the residuals by its own sums of squares


def shapes(model: Discriminant) -> Shapes | None:
    columns = len(model.whitener)
    order = np.argsort(model.labels, kind="stable")
    pooled, logs, roots = np.zeros((columns, columns)), [], {}
    for group, rows in enumerate(np.split(order, np.cumsum(model.sizes)[:-1])):
        if len(rows) > columns + 1:
            residuals = model.residuals[rows]
            scatter = residuals.T @ residuals
            values, vectors = np.linalg.eigh(scatter)
            values = np.maximum(values, NEGLIGIBLE * len(rows) / len(order))
            pooled += scatter
            logs.append(np.log(values / (len(rows) - 1)).sum())
            roots[group] = vectors / np.sqrt(values)
    if len(roots) < 2:
        return None
    dfs = model.sizes[list(roots)] - 1.0
    m = max(float(dfs.sum() * np.linalg.slogdet(pooled / dfs.sum())[1] - dfs @ logs), 0)
    excess = (2 * columns**2 + 3 * columns - 1) / (6 * (columns + 1) * (len(dfs) - 1))
    statistic = m * (1 - excess * float((1 / dfs).sum() - 1 / dfs.sum()))
    df = columns * (columns + 1) * (len(dfs) - 1) // 2
    return Shapes(statistic, df, ChiSquare(df).sf(statistic), m / dfs.sum() / columns, roots)


def johansen_p(model: Discriminant, own: Shapes) -> float:
    """That the groups share a centre, each with its own covariance (Johansen 1980). Those without one are left out."""
    groups = list(own.inverse_roots)
    sizes, centers = model.sizes[groups].astype(float), model.centers[groups]
    weights = np.array([root @ root.T for root in own.inverse_roots.values()]) * (sizes * (sizes - 1))[:, None, None]
    inverse = np.linalg.inv(weights.sum(axis=0))
    offsets = centers - inverse @ np.einsum("gij,gj->i", weights, centers)
    rests = np.eye(len(inverse)) - inverse @ weights
    doubt = float(((np.einsum("gij,gji->g", rests, rests) + np.einsum("gii->g", rests) ** 2) / (2 * sizes - 2)).sum())
    df, squares = len(inverse) * (len(groups) - 1), float((offsets[:, None] @ weights @ offsets[:, :, None]).sum())
    return F(df, df * (df + 2) / (3 * doubt)).sf(squares / (df + 2 * doubt - 6 * doubt / (df + 2)))


def quadratic_leave_one_out(model: Discriminant, own: Shapes) -> Array:
    """As `leave_one_out`, but each group keeps its own covariance. Every group must have one."""
    columns = len(model.whitener)
    predicted, best = np.zeros(len(model.labels), np.int32), np.full(len(model.labels), -np.inf)
    places = model.residuals + model.centers[model.labels]
    for group, root in own.inverse_roots.items():
        size, inside = int(model.sizes[group]), model.labels == group
        offsets = places @ root
        offsets -= model.centers[group] @ root
        squares = np.einsum("ij,ij->i", offsets, offsets)
        penalty = (size - 1) * squares - columns * math.log(size - 1)
        growth = size / (size - 1)
        left = np.maximum(1 - growth * squares[inside], NEGLIGIBLE)
        penalty[inside] = (size - 2) * growth**2 * squares[inside] / left + np.log(left) - columns * math.log(size - 2)
        score = math.log(size) + np.linalg.slogdet(root)[1] - penalty / 2
        predicted[score > best] = group
        np.maximum(best, score, out=best)
    return predicted


def leave_units_out(points: Array, labels: Array, units: Array, most_fits: int = 50) -> Array:
    """Each row's group, by a rule fitted without its unit. Of many units, several are left out at a time."""
    predicted, priors = np.empty(len(labels), np.int32), np.log(np.bincount(labels))
    for fold in range(min(most_fits, units.max() + 1)):
        out = units % most_fits == fold
        known, own = np.unique(labels[~out], return_inverse=True)
        if len(known) == 1:
            predicted[out] = known[0]
            continue
        model = fit(points[~out], own)
        places, centers = points[out] @ model.whitener, model.means @ model.whitener
        nearness = model.residual_df * (places @ centers.T - (centers**2).sum(axis=1) / 2)
        predicted[out] = known[np.argmax(priors[known] + nearness, axis=1)]
    return predicted
