"""Generated tables with three unrelated columns, x, y and z, of variance 1, in groups that do not differ.

`shift` is added to y in the first group, and `spread` multiplies it there.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

Array = np.typing.NDArray[Any]
Columns = dict[str, Array]
Design = Callable[[np.random.Generator], Columns]


def _table(values: Array, groups: Array, shift: float = 0, spread: float = 1) -> Columns:
    x, y, z = values.T
    y = np.where(groups == 0, y * spread + shift, y)
    return {"group": np.array(list("ABCD"))[groups], "x": x, "y": y, "z": z}


def _in_runs(n: int, count: int) -> Array:
    return np.arange(n) * count // n


def _correlated(rng: np.random.Generator, correlation: Array, share: float) -> Array:
    n = len(correlation)
    return np.linalg.cholesky(share * correlation + (1 + 1e-8 - share) * np.eye(n)) @ rng.normal(size=(n, 3))


def plain(n: int, shift: float = 0) -> Design:
    return lambda rng: _table(rng.normal(size=(n, 3)), _in_runs(n, 2), shift)


def replicates(
    units: int, fewest: int = 5, most: int = 5, groups: int = 2, crossed: bool = False, slopes: float = 0, **y: float
) -> Design:
    """A unit's rows share 70% of the variance. `slopes` is the sd of each unit's own slope of y on x."""

    def draw(rng: np.random.Generator) -> Columns:
        unit = np.repeat(np.arange(units), rng.integers(fewest, most + 1, units))
        values = _correlated(rng, unit[:, None] == unit, 0.7)
        values[:, 1] += rng.normal(0, slopes, units)[unit] * values[:, 0]
        group = np.arange(len(unit)) % groups if crossed else _in_runs(units, groups)[unit]
        return _table(values, group, **y) | {"unit": np.char.add("U", unit.astype(str))}

    return draw


def core(
    n: int, reach: float, share: float = 1, groups: int = 2, uneven: bool = False, smooth: bool = False, **y: float
) -> Design:
    """`share` of the variance has a correlation that falls by e over `reach`; exponentially, unless `smooth`."""

    def draw(rng: np.random.Generator) -> Columns:
        depth = np.cumsum(0.02 + rng.exponential(1, n) if uneven else np.ones(n))
        apart = np.abs(depth[:, None] - depth) / max(reach, 1e-9)
        values = _correlated(rng, np.exp(-(apart**2 if smooth else apart)), share)
        return _table(values, _in_runs(n, groups), **y) | {"depth": depth}

    return draw


def survey(n: int, reach: float, share: float = 1) -> Design:
    """In a square of side 1,000, whose western and eastern halves are the groups."""

    def draw(rng: np.random.Generator) -> Columns:
        east, north = rng.uniform(0, 1000, (2, n))
        values = _correlated(rng, np.exp(-np.hypot(east[:, None] - east, north[:, None] - north) / reach), share)
        return _table(values, (east > np.median(east)).astype(int)) | {"easting": east, "northing": north}

    return draw


def curved(design: Design, scatter: float) -> Design:
    """Down a core, x and y each decay at their own rate, as porosity does. The design gives their `scatter`."""

    def draw(rng: np.random.Generator) -> Columns:
        table = design(rng)
        for name in "xy":
            curve = np.exp(-rng.uniform(2, 6) * table["depth"] / table["depth"].max())
            table[name] = curve / curve.std() + scatter * table[name]
        return table

    return draw


def logs(design: Design, sd: float = 1) -> Design:
    """Lognormal: the design gives the logarithms."""
    return lambda rng: {name: np.exp(sd * v) if name in ("x", "y", "z") else v for name, v in design(rng).items()}


def below_limits(design: Design, *limits: float, columns: str = "y") -> Design:
    """The limits hold for equal runs of the rows, in turn."""

    def draw(rng: np.random.Generator) -> Columns:
        table = design(rng)
        own = np.array(limits)[_in_runs(len(table["y"]), len(limits))]
        for name in columns:
            cells = zip(table[name].tolist(), own.tolist(), strict=True)
            table[name] = np.array([f"<{limit}" if value < limit else f"{value:.5g}" for value, limit in cells])
        return table

    return draw
