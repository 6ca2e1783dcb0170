"""Whether a variogram levels off, is the same in every direction, and rests on enough pairs."""

from __future__ import annotations

import numpy as np

from geopipe import wording
from geopipe.figures.spec import Figure, Layer, Line, Points
from geopipe.stats.space import pairs
from geopipe.stats.space.patterns import SECTORS, Anisotropy
from geopipe.stats.space.samples import Samples
from geopipe.steps import Check
from geopipe.steps.space.shared.fitting import FEW_PAIRS, Fitted
from geopipe.steps.space.shared.ground import COMPASS, Ground

LEVEL = 0.05
FLAT_FROM = 0.85  # of the partial sill, which the model must reach by the last bin
STILL_RISING = 1.25  # the last third of the bins over the middle one. An exponential that just levels off gives 1.18
ANISOTROPY_MATTERS = 1.3
DIRECTION_BINS = 6


def sill(fitted: Fitted, alike: bool) -> Check:
    """The fit follows the short distances, and may miss a rise beyond them, so the far bins are looked at too.

    Where near samples are not `alike`, a slope in the bins is noise.
    """
    bins, model, longest = fitted.bins, fitted.model, float(fitted.bins.distance.max())
    thirds = np.minimum(3 * bins.distance // longest, 2).astype(int)
    counts = np.bincount(thirds, bins.pairs)
    _, middle, last = np.bincount(thirds, bins.pairs * bins.gamma) / np.maximum(counts, 1)
    unbounded = model.distance_at(1 - FLAT_FROM) > longest
    if not alike or not (unbounded or last > STILL_RISING * middle > 0):
        return Check("sill", True, "The variogram levels off.")
    return Check(
        "sill",
        False,
        "The variogram does not level off",
        f"it still rises at {fitted.ground.length(longest)}",
        "the sill and the range say little, and the values may follow a trend across the survey",
        remedy="Try a longer `cutoff`, or the residuals of a `multiple_regression` on the coordinates. Kriging "
        "between the samples is still sound.",
    )


def enough_pairs(fitted: Fitted) -> Check:
    typical = int(np.median(fitted.bins.pairs))
    if typical >= FEW_PAIRS:
        return Check("pairs", True, f"Most bins hold {FEW_PAIRS} pairs or more.")
    evidence = f"a typical bin holds {typical}, and {FEW_PAIRS} is the usual least"
    return Check("pairs", False, "There are few pairs", evidence, "the model is rough", remedy="Use fewer `bins`.")


def _axis_name(direction: float) -> str:
    return " to ".join(COMPASS[round(direction / 45) + turn] for turn in (0, 4))


def isotropy(found: Anisotropy, ground: Ground) -> Check:
    if found.p > LEVEL or found.ratio < ANISOTROPY_MATTERS:
        return Check("isotropy", True, "No direction is shown to differ from the others by enough to matter.")
    return Check(
        "isotropy",
        False,
        f"Values change least from {_axis_name(found.smoothest)}",
        f"within {ground.length(found.reach)}, the semivariance in the roughest direction is "
        f"{wording.number(found.ratio, 2)} times as great; {wording.p_value(found.p)}",
        "one model for all directions is a compromise",
        remedy=f"`direction: {found.smoothest:g}` gives the variogram along that line.",
    )


def directions_figure(fitted: Fitted, samples: Samples, found: Anisotropy) -> Figure:
    places, values = samples.places.take(found.which, axis=1), samples.values[found.which]
    at = np.linspace(0, found.reach, 100)
    layers: list[Layer] = [Line(at, fitted.model.semivariance(at), "muted", "model", "dashed")]
    for ink, (sector, name) in enumerate(zip(SECTORS, ("N–S", "NE–SW", "E–W", "SE–NW"), strict=True)):
        bins = pairs.empirical(places, values, found.reach, DIRECTION_BINS, sector)
        if (kept := bins.pairs >= FEW_PAIRS / 3).any():
            curve = bins.distance[kept], bins.gamma[kept]
            layers += [Line(*curve, ink, width=1), Points(*curve, ink, name)]
    caption = f"The variogram of {fitted.column.title} in four directions ({wording.size(len(values))})."
    return Figure(caption, [fitted.panel(layers, found.reach)])
