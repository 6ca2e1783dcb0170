"""A test's distribution under H0, with its rejection region and the observed value."""

from __future__ import annotations

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.figures.spec import Axis, Figure, Layer, Line, Panel, Rule, Texts
from geopipe.stats.distributions import Distribution, critical


def null_figure(null: Distribution, symbol: str, observed: float, alpha: float, alternative: str) -> Figure:
    """`alternative` is "greater" for a test that rejects only in the upper tail, as F and chi-square tests do."""
    bounds = critical(null, alpha, alternative)
    tail = min(alpha / 5, 0.002)
    known = [bound for bound in bounds if bound is not None]
    low, high = min(null.ppf(tail), *known), max(null.isf(tail), *known)
    reach = high - low
    shown = low - reach / 2 <= observed <= high + reach / 2
    if shown:
        low, high = min(low, observed - reach / 25), max(high, observed + reach / 25)
    low = max(low, null.lowest + reach / 400)
    x = np.linspace(low, high, 160)
    density = null.pdf(x)
    top = float(density[4:].max())  # some densities are infinite at zero
    layers: list[Layer] = []
    for start, end in ((low, bounds[0]), (bounds[1], high)):
        if start is not None and end is not None and start < end:
            region = np.linspace(start, end, 40)
            label = f"rejection region, α = {wording.exact(alpha)}"
            layers.append(basics.band(region, 0, null.pdf(region), "alert", 0.45, label))
    layers.append(Line(x, density))
    found = f"observed {wording.statistic(symbol, observed)}"
    if shown:
        layers.append(Rule(x=max(observed, low), color=0, width=1.6, label=found))
    elif observed > high:
        layers.append(Texts([high], [0.3 * top], [f"{found} →"], 0, 9, "left"))
    else:
        layers.append(Texts([low], [0.3 * top], [f"← {found}"], 0, 9, "right"))
    edges = wording.listing(wording.number(bound) for bound in known)
    caption = f"The distribution of {symbol} if H0 is true. The rejection region starts at {edges}."
    return Figure(caption, [Panel(layers, Axis(symbol), Axis("Density", low=0, high=1.1 * top))], aspect=0.36)
