"""How the values of one column are spread: boxes, histograms and normal quantile plots."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset.column import BELOW, Array, Column
from geopipe.figures.spec import Axis, Ink, Layer, Line, Panel, Points
from geopipe.stats.description.summary import quantiles
from geopipe.stats.regression.linear_model import Estimates

BOX_CAPTION = "Boxes span the quartiles, with the median; whiskers reach the last value within 1.5 box lengths."
MOST_QUANTILES = 1000
MOST_TRACED = 200_000  # values; to find the rows of more would take ten times as long as to sort them
MOST_DOTS = 300  # in one box; past it, only the values beyond the whiskers are drawn as points


def jitter(count: int, turn: float = 0.618034) -> Array:
    """Small offsets, evenly spread and the same in every run. Two axes take different irrational turns."""
    return np.asarray(0.36 * ((np.arange(count) * turn + 0.5) % 1 - 0.5))


def box_panel(
    samples: Sequence[Column],
    names: Sequence[str],
    colors: Sequence[Ink],
    y: Axis,
    label: str = "",
    rows: Sequence[Array] = (),
) -> Panel:
    """A box for each sample, over its values. Censored cells count at their limit, and are marked.

    On a logarithmic axis the boxes are those of the logarithms. Angles and nominal classes have no box. `rows`
    holds each sample's positions among the step's rows, unless every sample has them all.
    """
    fills: dict[Ink, list[tuple[int, float, float]]] = {}
    strokes = []
    dots: list[tuple[int, Column, Array]] = []
    few = sum(map(len, samples)) <= 10 * MOST_DOTS
    for at, (sample, color) in enumerate(zip(samples, colors, strict=True)):
        own_rows = rows[at] if rows else np.arange(len(sample))
        places = np.log10(sample.values) if y.log else sample.values
        values = np.sort(places)
        values = values[: np.searchsorted(values, np.nan)]
        if not len(values):
            continue
        if sample.period or sample.scale == "nominal":
            dots.append((at, sample, own_rows))
            continue
        q1, median, q3 = quantiles(values, [0.25, 0.5, 0.75])
        low = values[np.searchsorted(values, q1 - 1.5 * (q3 - q1))]
        high = values[np.searchsorted(values, q3 + 1.5 * (q3 - q1), "right") - 1]
        fills.setdefault(color % 10 if isinstance(color, int) else color, []).append((at, q1, q3))
        strokes += [(at, low, at, q1), (at, q3, at, high), (at - 0.28, median, at + 0.28, median)]
        beyond = (places < low) | (places > high) | sample.censored
        shown = slice(None) if few and len(values) <= MOST_DOTS else np.flatnonzero(beyond)
        dots.append((at, sample.take(shown), own_rows[shown]))
    layers: list[Layer] = []
    for color, members in fills.items():
        middles, bottoms, tops = np.array(members).T
        sides = middles - 0.28, middles + 0.28, _unlogged(bottoms, y.log), _unlogged(tops, y.log)
        layers.append(basics.boxes(*sides, color=color, opacity=0.2, edge=color))
    if dots:
        layers += _dots(dots, colors)
    if strokes:
        x0, y0, x1, y1 = np.array(strokes).T
        layers.append(
            basics.segments(x0, _unlogged(y0, y.log), x1, _unlogged(y1, y.log), width=min(1, 0.2 + 40 / len(names)))
        )
    x = basics.category_axis(names, label)
    if len(names) == 1:  # a lone box would otherwise span the page
        x.low, x.high = -1.1, 1.1
    return Panel(layers, x, y)


def _unlogged(places: Array, log: bool) -> Array:
    return 10**places if log else places


def _dots(dots: list[tuple[int, Column, Array]], colors: Sequence[Ink]) -> list[Layer]:
    x = np.concatenate([at + jitter(len(sample)) for at, sample, _ in dots])
    y = np.concatenate([sample.values for _, sample, _ in dots])
    if dots[0][1].categorical:
        y += jitter(len(y), 0.414214) / 2
    states = np.concatenate([np.zeros(len(s), np.int8) if s.state is None else s.state for _, s, _ in dots])
    inks = np.concatenate([np.full(len(s), colors[at] if isinstance(colors[at], int) else -1) for at, s, _ in dots])
    rows = np.concatenate([own_rows for _, _, own_rows in dots])
    return basics.mark_censored(Points(x, y, groups=inks, rows=rows), None, Column(name="", values=y, state=states))


def mean_marks(means: Estimates, alpha: float) -> list[Layer]:
    """Each sample's mean and its interval, beside its box."""
    at, reach = np.arange(len(means.values)) + 0.38, means.reaches(alpha)
    label = f"mean, with its {wording.level(alpha)} interval"
    size, width = (5, 1.0) if len(at) <= 15 else (3, 0.6)
    return [
        basics.segments(at, means.values - reach, at, means.values + reach, width=width, role="interval"),
        Points(at, means.values, "ink", label, marker="D", size=size, role="interval"),
    ]


def _multiples(values: Array, step: float) -> bool:
    """The first few values usually settle it."""
    return all(np.abs(part / step - np.round(part / step)).max(initial=0) < 1e-7 for part in (values[:20], values))


def bin_edges(values: Array, whole: bool = False) -> Array:
    """Round edges, about as many as Freedman and Diaconis's rule gives, from about 5 to 60."""
    low, high = float(values.min()), float(values.max())
    if high - low <= 1e-13 * abs(high):
        half = abs(low) / 20 or 0.5
        return np.asarray(low + half * np.arange(-5, 6, 2))
    wanted = 60.0
    if len(values) < 100_000:
        q1, q3 = quantiles(np.sort(values), [0.25, 0.75])
        by_spread = (high - low) * len(values) ** (1 / 3) / (2 * (q3 - q1)) if q3 > q1 else 0
        wanted = min(max(by_spread, np.log2(len(values)) + 1, 5), 4 + 2 * len(values) ** 0.5, 60)
    rough = (high - low) / wanted
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(rough))
    step = steps[np.argmin(np.abs(np.log(steps / rough)))]
    if whole:
        step = max(1.0, step)
    elif _multiples(values, steps[-1]):
        step = steps[-1]  # bins finer than the values were rounded to would give a false comb
    shift = 0.5 if whole and step < 5 else 1e-6 * step  # 0.3 belongs in the bin from 0.3, though 3 × 0.1 is more
    first, last = np.floor((low + shift) / step), np.floor((high + shift) / step) + 1
    edges: Array = np.arange(first, last + 1) * step - shift
    edges[0], edges[-1] = min(edges[0], low), max(edges[-1], high)
    return edges


def _binned(column: Column, log: bool) -> tuple[Array, bool]:
    """The values, each one below a limit being moved just under it; and whether they are whole numbers."""
    values = column.present
    whole = not log and _multiples(values, 1) and np.abs(values).max(initial=0) > 0.5
    if column.state is not None:
        below = column.is_in(BELOW)[~np.isnan(column.values)]
        values = values - below * (0.6 if whole else 1e-5 * np.abs(values))
    return values, whole


def histogram_edges(column: Column, log: bool = False) -> Array:
    """Angles are binned round the whole circle. Classes, placed at whole numbers, get a bin each."""
    values, whole = _binned(column, log)
    if column.period:
        return np.linspace(0, column.period, 1 + (12 if len(values) < 100 else 18 if len(values) < 1000 else 36))
    if not len(values):
        return np.array([1.0, 2.0])
    if log:
        edges = 10 ** bin_edges(np.log10(values))
        edges[0], edges[-1] = min(edges[0], values.min()), max(edges[-1], values.max())
        return edges
    if whole and column.categorical and np.ptp(values) < 1000:
        return np.arange(values.min() - 0.5, values.max() + 1)
    return bin_edges(values, whole)


def histogram_panel(
    column: Column, color: Ink = 0, x: Axis | None = None, edges: Array | None = None, gaps: bool = True
) -> Panel:
    """Censored cells are stacked on top at their limit, unfilled. A tiny panel has no room for `gaps`."""
    x = x or basics.axis(column)
    edges = histogram_edges(column, x.log) if edges is None else edges
    values = _binned(column, x.log)[0]
    counts = np.histogram(values, edges)[0]
    limits = values[:0] if column.state is None else values[column.censored[~np.isnan(column.values)]]
    censored = np.histogram(limits, edges)[0]
    gap = 0.12 * column.categorical
    left, right = edges[:-1] + gap, edges[1:] - gap
    layers: list[Layer] = [
        basics.boxes(
            left,
            right,
            0,
            counts - censored,
            color=color,
            opacity=0.75,
            edge="white" if gaps and len(edges) < 30 else None,
        )
    ]
    if (some := censored > 0).any():
        sides = left[some], right[some], (counts - censored)[some], counts[some]
        layers.append(basics.boxes(*sides, color="white", edge="ink", label="censored, at the limit"))
    return Panel(layers, x, Axis("Count", low=0, whole=True))


def quantile_panel(values: Array, label: str, logarithms: bool = False) -> Panel:
    """Sorted values against normal scores, with the line through the quartiles.

    Natural `logarithms` are shown as the values that they came from, on a logarithmic axis.
    """
    ordered, n = np.sort(values), len(values)
    ranks = np.arange(min(n, MOST_QUANTILES))
    if n > MOST_QUANTILES:  # in the middle, points lie closer together than a pen can show
        ranks = np.unique(np.concatenate([ranks[:150], np.geomspace(150, n // 2, 300).astype(int)]))
        ranks = np.unique(np.concatenate([ranks, n - 1 - ranks]))
    scores = ndtri((ranks + 0.625) / (n + 0.25))
    q1, q3 = quantiles(ordered, [0.25, 0.75])
    ends = scores[[0, -1]]
    shown = np.exp if logarithms else np.asarray
    line = Line(ends, shown((q1 + q3) / 2 + ends * (q3 - q1) / 1.349), "muted", width=0.9)
    rows = np.argsort(values)[ranks] if n <= MOST_TRACED else None
    points = Points(scores, shown(ordered[ranks]), size=3.5 if n > 60 else 0, rows=rows)  # too small for a white edge
    return Panel([line, points], Axis("Normal quantile"), Axis(label, log=logarithms))
