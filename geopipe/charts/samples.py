"""How the values of one column are spread: boxes, histograms and normal quantile plots."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset.column import Array, Column
from geopipe.figures.spec import Axis, Ink, Layer, Line, Panel, Points
from geopipe.stats.distributions import t_interval
from geopipe.stats.summary import Moments, quantiles

BOX_CAPTION = "Boxes span the quartiles, with the median; whiskers reach the last value within 1.5 box lengths."
MOST_QUANTILES = 1000
MOST_DOTS = 300  # in one box; past it, only the values beyond the whiskers are drawn as points


def jitter(count: int, turn: float = 0.618034) -> Array:
    """Small offsets, evenly spread and the same in every run. Two axes take different irrational turns."""
    return 0.36 * ((np.arange(count) * turn + 0.5) % 1 - 0.5)


def box_panel(
    samples: Sequence[Column], names: Sequence[str], colors: Sequence[Ink], y: Axis, label: str = ""
) -> Panel:
    """A box for each sample, over its values. Censored cells count at their limit, and are marked.

    On a logarithmic axis the boxes are those of the logarithms. Angles and nominal classes have no box.
    """
    fills: dict[Ink, list[tuple[int, float, float]]] = {}
    strokes = []
    dots: list[tuple[int, Column]] = []
    few = sum(map(len, samples)) <= 10 * MOST_DOTS
    for at, (sample, color) in enumerate(zip(samples, colors, strict=True)):
        places = np.log10(sample.values) if y.log else sample.values
        values = np.sort(places)
        values = values[: np.searchsorted(values, np.nan)]
        if not len(values):
            continue
        if sample.period or sample.scale == "nominal":
            dots.append((at, sample))
            continue
        q1, median, q3 = quantiles(values, [0.25, 0.5, 0.75])
        low = values[np.searchsorted(values, q1 - 1.5 * (q3 - q1))]
        high = values[np.searchsorted(values, q3 + 1.5 * (q3 - q1), "right") - 1]
        fills.setdefault(color % 10 if isinstance(color, int) else color, []).append((at, q1, q3))
        strokes += [(at, low, at, q1), (at, q3, at, high), (at - 0.28, median, at + 0.28, median)]
        beyond = (places < low) | (places > high) | sample.censored
        dots.append((at, sample if few and len(values) <= MOST_DOTS else sample.take(np.flatnonzero(beyond))))
    layers: list[Layer] = []
    for color, members in fills.items():
        middles, bottoms, tops = np.array(members).T
        sides = middles - 0.28, middles + 0.28, _unlogged(bottoms, y.log), _unlogged(tops, y.log)
        layers.append(basics.boxes(*sides, color=color, opacity=0.2, edge=color))
    if dots:
        layers += _dots(dots, colors)
    if strokes:
        x0, y0, x1, y1 = np.array(strokes).T
        layers.append(basics.segments(x0, _unlogged(y0, y.log), x1, _unlogged(y1, y.log), width=1))
    return Panel(layers, basics.category_axis(names, label), y)


def _unlogged(places: Array, log: bool) -> Array:
    return 10**places if log else places


def _dots(dots: list[tuple[int, Column]], colors: Sequence[Ink]) -> list[Layer]:
    x = np.concatenate([at + jitter(len(sample)) for at, sample in dots])
    y = np.concatenate([sample.values for _, sample in dots])
    if dots[0][1].categorical:
        y += jitter(len(y), 0.414214) / 2
    states = np.concatenate([np.zeros(len(s), np.int8) if s.state is None else s.state for _, s in dots])
    inks = np.concatenate([np.full(len(s), colors[at] if isinstance(colors[at], int) else -1) for at, s in dots])
    return basics.mark_censored(Points(x, y, groups=inks), None, Column(name="", values=y, state=states))


def mean_marks(moments: Sequence[Moments], alpha: float) -> list[Layer]:
    """Each sample's mean and its interval, beside its box."""
    at, means = np.arange(len(moments)) + 0.38, [m.mean for m in moments]
    low, high = np.array([t_interval(m.mean, m.se, m.n - 1, alpha) for m in moments]).T
    label = f"mean, with its {wording.level(alpha)} interval"
    return [basics.segments(at, low, at, high, width=1), Points(at, means, "ink", label, marker="D", size=5)]


def bin_edges(values: Array, whole: bool = False) -> Array:
    """Round edges, about as many as Freedman and Diaconis's rule gives, between 5 and 60."""
    low, high = float(values.min()), float(values.max())
    if high - low <= 1e-12 * abs(high):
        half = abs(low) / 20 or 0.5
        return np.array([low - half, low + half])
    wanted = 60.0
    if len(values) < 100_000:
        q1, q3 = quantiles(np.sort(values), [0.25, 0.75])
        by_spread = (high - low) * len(values) ** (1 / 3) / (2 * (q3 - q1)) if q3 > q1 else 0
        wanted = min(max(by_spread, np.log2(len(values)) + 1, 5), 4 + 2 * len(values) ** 0.5, 60)
    rough = (high - low) / wanted
    steps = np.array([1, 2, 2.5, 5, 10]) * 10 ** np.floor(np.log10(rough))
    step = steps[np.argmin(np.abs(np.log(steps / rough)))]
    if whole:
        step = max(1.0, np.floor(step))
    first, last = np.floor(low / step), np.floor(high / step) + 1
    # A measured 0.3 belongs to the bin that starts at 0.3, although 3 × 0.1 is a little more.
    edges: Array = (np.arange(first, last + 1) - 1e-6) * step - 0.5 * (whole and step < 5)
    edges[0], edges[-1] = min(edges[0], low), max(edges[-1], high) if edges[-1] >= high else edges[-1] + step
    return edges


def histogram_edges(column: Column, log: bool = False) -> Array:
    """Angles are binned round the whole circle. Classes, placed at whole numbers, get a bin each."""
    values = column.present
    if column.period:
        return np.linspace(0, column.period, 1 + (12 if len(values) < 100 else 18 if len(values) < 1000 else 36))
    if not len(values):
        return np.array([1.0, 2.0])
    if log:
        edges = 10 ** bin_edges(np.log10(values))
        edges[0], edges[-1] = min(edges[0], values.min()), max(edges[-1], values.max())
        return edges
    # Bins that cut between whole numbers unevenly would give the histogram a false comb.
    whole = bool(np.abs(values[:100]).max() < 1e9) and all(
        (part == np.round(part)).all() for part in (values[:9], values)
    )
    if whole and column.categorical and np.ptp(values) < 1000:
        return np.arange(values.min() - 0.5, values.max() + 1)
    return bin_edges(values, whole)


def histogram_panel(column: Column, color: Ink = 0, x: Axis | None = None, edges: Array | None = None) -> Panel:
    """Censored cells are stacked on top at their limit, unfilled."""
    x = x or basics.axis(column)
    edges = histogram_edges(column, x.log) if edges is None else edges
    counts = np.histogram(column.present, edges)[0]
    censored = np.histogram(column.values[column.censored & ~np.isnan(column.values)], edges)[0]
    gap = 0.12 * column.categorical
    left, right = edges[:-1] + gap, edges[1:] - gap
    layers: list[Layer] = [
        basics.boxes(left, right, 0, counts - censored, color=color, opacity=0.75, edge=None if gap else "white")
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
    ranks = np.arange(n)
    if n > MOST_QUANTILES:  # in the middle, points lie closer together than a pen can show
        ranks = np.unique(np.concatenate([ranks[:150], np.geomspace(150, n // 2, 300).astype(int)]))
        ranks = np.unique(np.concatenate([ranks, n - 1 - ranks]))
    scores = ndtri((ranks + 0.625) / (n + 0.25))
    q1, q3 = quantiles(ordered, [0.25, 0.75])
    ends = scores[[0, -1]]
    shown = np.exp if logarithms else np.asarray
    line = Line(ends, shown((q1 + q3) / 2 + ends * (q3 - q1) / 1.349), "muted", width=0.9)
    return Panel([line, Points(scores, shown(ordered[ranks]))], Axis("Normal quantile"), Axis(label, log=logarithms))
