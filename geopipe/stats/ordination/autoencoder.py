"""Nonlinear principal components: a network that rebuilds its input through a bottleneck (Kramer 1991)."""

from __future__ import annotations

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array, Track
from geopipe.stats.ordination.components import Components, principal_components
from geopipe.stats.ordination.descent import descend

MOST_AXES = 20  # the network sees this many linear components
MOST_ROWS = 3_000  # and is fitted to this many rows
STARTS = 3
NORMAL_SAMPLES = 4
MOST_ITERATIONS = 400
TOLERANCE = 1e-7
BLOCK = 16_384

Half = list[Array]  # the weights of the straight path, into the hidden units, their offsets, out of them, and an offset


def _forward(half: Half, inputs: Array) -> tuple[Array, Array]:
    """The outputs and the hidden units. Here, rows of the table are columns."""
    straight, inward, offsets, outward, shift = half
    hidden = np.tanh(inward @ inputs + offsets)
    return straight @ inputs + outward @ hidden + shift, hidden


def _backward(half: Half, inputs: Array, hidden: Array, slopes: Array) -> tuple[Half, Array]:
    """From the gradient in the outputs, those in the weights and in the inputs."""
    straight, inward, _, outward, _ = half
    inner = (outward.T @ slopes) * (1 - hidden**2)
    weights = [slopes @ inputs.T, inner @ inputs.T, inner.sum(axis=1), slopes @ hidden.T, slopes.sum(axis=1)]
    return weights, straight.T @ slopes + inward.T @ inner


def _train(scores: Array, dimensions: int, rng: np.random.Generator) -> tuple[float, Half, Half]:
    """Starts as linear PCA, with the hidden units silent, so that it can only do better."""
    size, n = scores.shape
    units = 4 + 2 * dimensions
    start: list[Array] = []
    for ins, outs in ((size, dimensions), (dimensions, size)):
        hidden = [rng.normal(size=(units, ins)), rng.normal(0, 0.7, (units, 1)), np.zeros((outs, units))]
        start += [np.eye(outs, ins), *hidden, np.zeros((outs, 1))]
    cuts = np.cumsum([part.size for part in start])[:-1]
    # Weight decay keeps the curve from threading through the noise, the more so when rows are few.
    decay = (2e-4 + 0.05 / n) * np.concatenate(
        [np.full(part.size, at % 5 in (0, 1, 3)) for at, part in enumerate(start)]
    )
    origin = np.concatenate([part.ravel() * (at % 5 == 0) for at, part in enumerate(start)])

    def halves(flat: Array) -> tuple[Half, Half]:
        parts = [piece.reshape(part.shape) for piece, part in zip(np.split(flat, cuts), start, strict=True)]
        return parts[:5], parts[5:]

    def objective(flat: Array) -> tuple[float, Array]:
        encoder, decoder = halves(flat)
        codes, first = _forward(encoder, scores)
        rebuilt, second = _forward(decoder, codes)
        errors = rebuilt - scores
        late, slopes = _backward(decoder, codes, second, errors * (2 / n))
        early, _ = _backward(encoder, scores, first, slopes)
        pull = decay * (flat - origin)
        gradient = np.concatenate([part.ravel() for part in (*early, *late)])
        return float(np.vdot(errors, errors) / n + pull @ (flat - origin)), gradient + 2 * pull

    found = descend(objective, np.concatenate([part.ravel() for part in start]), TOLERANCE, MOST_ITERATIONS)
    return found.value, *halves(found.at)


@frozen
class CurvedComponents:
    linear: Components
    decoder: Half
    codes: Array  # (rows, dimensions), as the bottleneck has them
    explained: float
    chance_gain: float  # the most over linear PCA, in samples of normal data of the same covariance

    @property
    def linear_explained(self) -> float:
        return float(min(self.linear.explained[: self.codes.shape[1]].sum(), 1))

    def points_at(self, codes: Array) -> Array:
        """The points of the curve or surface, in the columns that were analysed."""
        scores = _forward(self.decoder, codes.T)[0].T * np.sqrt(self.linear.eigenvalues.sum())
        return np.asarray(self.linear.mean + scores @ self.linear.loadings[:, : scores.shape[1]].T)


def _fit(scores: Array, dimensions: int, rng: np.random.Generator, track: Track) -> tuple[Half, Array, float]:
    """The decoder, every row's codes, and the variance that is rebuilt."""
    n = len(scores)
    seen = np.ascontiguousarray(scores[rng.choice(n, MOST_ROWS, replace=False) if n > MOST_ROWS else slice(None)].T)
    _, encoder, decoder = min((_train(seen, dimensions, rng) for _ in track(range(STARTS))), key=lambda fit: fit[0])
    codes, kept = np.empty((n, dimensions)), 0.0
    for start in range(0, n, BLOCK):
        block = scores[start : start + BLOCK].T
        encoded = _forward(encoder, block)[0]
        codes[start : start + BLOCK] = encoded.T
        kept += np.sum(block**2) - np.sum((_forward(decoder, encoded)[0] - block) ** 2)
    return decoder, codes, kept / (n - 1)


def curved_components(
    points: Array, linear: Components, dimensions: int, rng: np.random.Generator, track: Track = iter
) -> CurvedComponents:
    """`linear` is of these points, and has at least `dimensions` axes."""
    scores = linear.scores(points, MOST_AXES) / np.sqrt(linear.eigenvalues.sum())
    decoder, codes, explained = _fit(scores, dimensions, rng, track)
    shares = linear.explained[:MOST_AXES]
    chance = max(_chance_gain(len(points), shares, dimensions, rng) for _ in track(range(NORMAL_SAMPLES)))
    return CurvedComponents(linear, decoder, codes, min(explained, 1), max(chance, 0))


def _chance_gain(n: int, shares: Array, dimensions: int, rng: np.random.Generator) -> float:
    """A curve gains on a line even in a cloud with no curvature. This is how much, in one such cloud."""
    normal = rng.normal(size=(min(n, MOST_ROWS), len(shares)))
    white = principal_components(normal)
    cloud = white.scores(normal) * np.sqrt(shares / white.eigenvalues)
    return float(_fit(cloud, dimensions, rng, iter)[2] - shares[:dimensions].sum())
