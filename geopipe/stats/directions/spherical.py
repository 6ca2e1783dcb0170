"""Directions and axes in space, as rows of unit vectors: north, east, down."""

from __future__ import annotations

import math

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array, Undefined
from geopipe.stats.probability.distributions import ChiSquare, F

ROUNDING = 1e-12


def unit_vectors(trend: Array, plunge: Array) -> Array:
    azimuth, dip = np.radians(trend), np.radians(plunge)
    return np.column_stack([np.cos(dip) * np.cos(azimuth), np.cos(dip) * np.sin(azimuth), np.sin(dip)])


def angles(vector: Array) -> tuple[float, float]:
    """Trend in [0, 360), and plunge. A vertical line gets the trend 0."""
    north, east, down = (float(part) if abs(part) > ROUNDING else 0.0 for part in vector)
    return math.degrees(math.atan2(east, north)) % 360, math.degrees(math.atan2(down, math.hypot(north, east)))


def downward(axis: Array) -> Array:
    """The end of an axis in the lower hemisphere; of a level one, the end with a trend below 180°."""
    trend, plunge = angles(axis)
    return -axis if plunge < 0 or (plunge == 0 and trend >= 180) else axis


def equal_area(vectors: Array) -> tuple[Array, Array]:
    """East and north on a Lambert net of radius 1. Upward vectors are shown on the upper hemisphere."""
    shrink = 1 / np.sqrt(1 + np.abs(vectors[..., 2]))
    return vectors[..., 1] * shrink, vectors[..., 0] * shrink


def from_equal_area(east: Array, north: Array) -> Array:
    """The downward vectors at these places on the net."""
    squared = np.minimum(east**2 + north**2, 1)
    return np.stack([north * np.sqrt(2 - squared), east * np.sqrt(2 - squared), 1 - squared], axis=-1)


def small_circle(axis: Array, radius: float, points: int = 181) -> Array:
    """The vectors at `radius` degrees from an axis."""
    across = np.linalg.svd(axis[None, :])[2][1:]
    turn, opening = np.linspace(0, math.tau, points), math.radians(radius)
    ring = np.column_stack([np.cos(turn), np.sin(turn)]) @ across
    return np.asarray(math.cos(opening) * axis + math.sin(opening) * ring)


@frozen
class FisherMean:
    n: int
    direction: Array
    length: float  # of the resultant, R

    @property
    def kappa(self) -> float:
        shortfall = self.n - self.length
        return (self.n - 1) / shortfall if shortfall > ROUNDING * self.n else math.inf

    def cone(self, alpha: float) -> float | None:
        """The radius of the mean's confidence cone (Fisher 1953); None if it covers the sphere."""
        drop = max(self.n - self.length, 0) / self.length * math.expm1(-math.log(alpha) / (self.n - 1))
        return math.degrees(math.acos(1 - drop)) if drop < 2 else None

    @property
    def statistic(self) -> float:
        """Rayleigh's, against uniformity: chi-square on 3 degrees of freedom."""
        return 3 * self.length**2 / self.n

    @property
    def p(self) -> float:
        return ChiSquare(3).sf(self.statistic)


def fisher_mean(vectors: Array) -> FisherMean:
    resultant = vectors.sum(axis=0)
    length = float(np.linalg.norm(resultant))
    if length < 1e-9 * len(vectors):
        raise Undefined("The directions cancel, so they have no mean. If they are lines with no sense, set `axial`.")
    return FisherMean(len(vectors), resultant / length, length)


@frozen
class Fabric:
    """The orientation tensor's eigenvalues, which sum to 1, and its axes (as rows), the principal one first."""

    n: int
    eigenvalues: Array
    axes: Array
    variances: Array | None  # of the principal axis, along its error ellipse's two axes, in square radians

    def cone(self, alpha: float) -> float | None:
        """The radius of the principal axis's confidence cone; None if that axis is not determined."""
        return _cone(self.variances, self.n, alpha)

    @property
    def shape(self) -> float:
        """Woodcock's (1977) K, which is below 1 for a girdle."""
        first, second, third = self.eigenvalues.tolist()
        third = max(third, 1e-3)  # which keeps a tight, flat fan a cluster
        return math.log(first / second) / math.log(second / third) if second > third else math.inf

    @property
    def statistic(self) -> float:
        """Bingham's, against uniformity: chi-square on 5 degrees of freedom."""
        return 7.5 * self.n * float(((self.eigenvalues - 1 / 3) ** 2).sum())

    @property
    def p(self) -> float:
        return ChiSquare(5).sf(self.statistic)


def fabric(vectors: Array) -> Fabric:
    n = len(vectors)
    sizes, directions = np.linalg.eigh(vectors.T @ vectors / n)
    sizes, axes = np.maximum(sizes[::-1], 0), np.array([downward(axis) for axis in directions.T[::-1]])
    return Fabric(n, sizes, axes, _variances(vectors, sizes, axes, 0))


def girdle_cone(vectors: Array, found: Fabric, alpha: float) -> float | None:
    """The radius of the confidence cone of the girdle's pole; None if that pole is not determined."""
    n, variances = found.n, _variances(vectors, found.eigenvalues, found.axes, 2)
    if variances is None or n < 4:
        return None
    # The girdle was fitted to these rows with two angles, so they lie closer to it than to the true one.
    return _cone(variances * n * (n - 1) / (n - 2) ** 2, n - 1, alpha)


def _variances(vectors: Array, sizes: Array, axes: Array, which: int) -> Array | None:
    """Of one of the tensor's axes, in large samples."""
    n, others = len(vectors), [other for other in range(3) if other != which]
    gaps = sizes[which] - sizes[others]
    if n < 2 or np.abs(gaps).min() < ROUNDING:
        return None
    along = vectors @ axes.T
    pulls = along[:, [which]] * along[:, others] / gaps  # how each line tilts that axis
    return np.linalg.eigvalsh(pulls.T @ pulls) / (n * (n - 1))


def _cone(variances: Array | None, n: int, alpha: float) -> float | None:
    if variances is None or n < 3:
        return None
    total = float(variances.sum())
    if total < ROUNDING**2:
        return 0.0
    df = total**2 / float(variances @ variances)  # Satterthwaite's: 2 for a circle, 1 for a line
    sine = math.sqrt(total * F(df, df * (n - 1)).isf(alpha))
    return math.degrees(math.asin(sine)) if sine < 1 else None


@frozen
class Cluster:
    """Directions about their Fisher mean, or axes about their principal one."""

    axial: bool
    fabric: Fabric
    fisher: FisherMean  # of axes, once each is turned towards the principal one
    opposed: int  # how many point away from the principal axis

    @property
    def n(self) -> int:
        return self.fabric.n

    @property
    def mean(self) -> Array:
        return np.asarray(self.fabric.axes[0] if self.axial else self.fisher.direction)

    def cone(self, alpha: float) -> float | None:
        if self.n < 2:
            return None
        return (self.fabric if self.axial else self.fisher).cone(alpha)


def cluster(vectors: Array, axial: bool) -> Cluster:
    found = fabric(vectors)
    opposed = vectors @ found.axes[0] < 0
    turned = np.where(opposed[:, None], -vectors, vectors) if axial else vectors
    return Cluster(axial, found, fisher_mean(turned), int(np.count_nonzero(opposed)))


def angle_between(first: Array, second: Array, axial: bool) -> float:
    cosine = float(first @ second)
    return math.degrees(math.acos(max(-1, min(abs(cosine) if axial else cosine, 1))))


def plane_of(pole: Array) -> tuple[float, float, float]:
    """Its strike by the right-hand rule, its dip, and its dip direction."""
    trend, plunge = angles(downward(pole))
    return (trend + 90) % 360, 90 - plunge, (trend + 180) % 360
