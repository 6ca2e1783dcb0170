"""The names that go with grain-size statistics, and Folk's (1954) textural groups."""

from __future__ import annotations

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array
from geopipe.stats.sediments.grain_size import CLAY, GRAVEL, MUD, SAME_SIZE, SLACK, Curves

TRACE = 0.01  # in percent: less than this counts as none


@frozen
class Terms:
    """A name for each stretch of a number."""

    limits: tuple[float, ...]
    names: tuple[str, ...]

    def codes(self, values: Array) -> Array:
        """Places in `names`, and -1 for NaN. A value on a limit takes the name below it."""
        return np.where(np.isnan(values), -1, np.searchsorted(self.limits, values - SLACK))


_GRADES = ("very coarse", "coarse", "medium", "fine", "very fine")
SIZES = Terms(
    (-8, -6, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8),
    (
        *(f"{grade} gravel" for grade in ("boulder", "cobble", "pebble", "granule")),
        *(f"{grade} sand" for grade in _GRADES),
        *(f"{grade} silt" for grade in _GRADES[1:]),
        "clay",
    ),
)
SORTING = Terms(
    (0.35, 0.5, 0.7, 1, 2, 4),
    tuple(
        f"{degree} sorted"
        for degree in (
            "very well",
            "well",
            "moderately well",
            "moderately",
            "poorly",
            "very poorly",
            "extremely poorly",
        )
    ),
)
SKEWNESS = Terms(
    (-0.3, -0.1, 0.1, 0.3), ("very coarse-skewed", "coarse-skewed", "symmetrical", "fine-skewed", "very fine-skewed")
)
KURTOSIS = Terms(
    (0.67, 0.9, 1.11, 1.5, 3),
    ("very platykurtic", "platykurtic", "mesokurtic", "leptokurtic", "very leptokurtic", "extremely leptokurtic"),
)
MODES = Terms((1, 2, 3), ("unimodal", "bimodal", "trimodal", "polymodal"))


@frozen
class Triangle:
    """Tiers by the percentage of the top part, each cut into fields by the right part's share of the other two."""

    parts: tuple[str, str, str]  # left, top, right
    tiers: tuple[float, ...]  # where each begins
    cuts: tuple[tuple[float, ...], ...]  # for each tier
    symbols: tuple[tuple[str, ...], ...]  # Folk's, for each tier's fields

    def fields(self, top: Array, right_share: Array) -> Array:
        """Places in `GROUPS`. A sample on a boundary goes to the upper field, or to the right."""
        tier = np.searchsorted(self.tiers, top + SLACK, "right") - 1
        codes = np.empty(len(top), int)
        for place, (cuts, symbols) in enumerate(zip(self.cuts, self.symbols, strict=True)):
            within = np.searchsorted(cuts, right_share[tier == place] + SLACK, "right")
            codes[tier == place] = np.array([list(GROUPS).index(symbol) for symbol in symbols])[within]
        return np.where(np.isnan(top), -1, codes)


WITH_GRAVEL = Triangle(
    ("mud", "gravel", "sand"),
    (0, TRACE, 5, 30, 80),
    ((0.1, 0.5, 0.9), (0.1, 0.5, 0.9), (0.5, 0.9), (0.5, 0.9), ()),
    (("M", "sM", "mS", "S"), ("(g)M", "(g)sM", "(g)mS", "(g)S"), ("gM", "gmS", "gS"), ("mG", "msG", "sG"), ("G",)),
)
WITHOUT_GRAVEL = Triangle(
    ("clay", "sand", "silt"),
    (0, 10, 50, 90),
    ((1 / 3, 2 / 3), (1 / 3, 2 / 3), (1 / 3, 2 / 3), ()),
    (("C", "M", "Z"), ("sC", "sM", "sZ"), ("cS", "mS", "zS"), ("S",)),
)
LETTERS = {"(g)": "slightly gravelly", "g": "gravelly", "s": "sandy", "m": "muddy", "z": "silty", "c": "clayey"}
LETTERS |= {"G": "gravel", "S": "sand", "M": "mud", "Z": "silt", "C": "clay"}


def letters(symbol: str) -> list[str]:
    return ["(g)", *symbol[3:]] if symbol.startswith("(g)") else list(symbol)


GROUPS = {
    symbol: " ".join(LETTERS[letter] for letter in letters(symbol))
    for triangle in (WITH_GRAVEL, WITHOUT_GRAVEL)
    for tier in triangle.symbols
    for symbol in tier
}


@frozen
class Textures:
    """Percentages for each sample, which are NaN where their boundary lies in an open class with over a trace."""

    gravel: Array
    sand: Array
    mud: Array
    clay: Array | None  # None unless the classes reach down to it
    groups: Array  # places in `GROUPS`; -1 where the open classes leave it in doubt
    by_fines: Array  # True where it was named on the triangle without gravel


def textures(curves: Curves) -> Textures:
    gravels, not_muds = curves.coarser_than(GRAVEL), curves.coarser_than(MUD)
    # A 75 µm sieve leaves the mud unknown, but if its pan is light the name is the same either way.
    extremes = [
        WITH_GRAVEL.fields(gravel, (not_mud - gravel) / (100 - gravel)) for gravel in gravels for not_mud in not_muds
    ]
    groups = np.where(np.equal(extremes, extremes[0]).all(axis=0), extremes[0], -1)
    gravel, mud = _if_known(gravels), 100 - _if_known(not_muds)
    sand = np.maximum(100 - gravel - mud, 0)
    if curves.edges[np.isfinite(curves.edges)][-1] < CLAY - SAME_SIZE:
        return Textures(gravel, sand, mud, None, groups, np.zeros(len(groups), bool))
    clay = 100 - _if_known(curves.coarser_than(CLAY))
    by_fines = (gravel + SLACK < TRACE) & ~np.isnan(sand)
    groups = np.where(by_fines, WITHOUT_GRAVEL.fields(sand, 1 - clay / mud), groups)
    return Textures(gravel, sand, mud, clay, groups, by_fines)


def _if_known(bounds: tuple[Array, Array]) -> Array:
    return np.where(bounds[1] - bounds[0] < TRACE, bounds[0], np.nan)
