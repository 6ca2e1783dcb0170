"""The figure of `scatter`: a grid of panels, or one view in three dimensions."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from geopipe import wording
from geopipe.charts import basics, symbols
from geopipe.charts.perspective import View
from geopipe.charts.placing import Placed
from geopipe.dataset.column import Array, Column
from geopipe.figures.spec import DENSE_POINTS, Figure, Layer, Panel, Points, Texts
from geopipe.steps.kit import stated_errors
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.plots.scatter.paths import Paths
from geopipe.steps.plots.shared import plot

FEW_ROWS = 80
MOST_LABELS = 25
MOST_MARKED_ON_LINES = 150
MOST_STACKED = 6
MOST_IN_PAIRS = 8  # as Harker diagrams are printed

Bars = tuple[Array | None, Array | None]  # how far they reach across and up


@dataclass
class Drawing:
    data: Inputs
    connect: bool
    equal: bool

    def notes(self) -> list[str]:
        lost = [f"`{key}`" for key in ("marker", "size", "x_error", "y_error") if self.data.has(key)]
        if not lost or self.data.n <= DENSE_POINTS:
            return []
        return [f"Past {DENSE_POINTS:,} rows the points are drawn as a density, without {wording.listing(lost)}."]

    def error_bars(self, x: Placed, ys: list[Placed]) -> list[Bars]:
        """For each panel. They are found before any is drawn, so that errors which do not fit are refused."""

        def reach(value: Placed, key: str, at: int) -> Array | None:
            if not self.data.has(key) or self.data.n > DENSE_POINTS:
                return None
            error = self.data.columns(key)[at]
            return stated_errors.standard_errors(value.column, error, self.data.rows, key) * error.as_errors.sigma

        across = reach(x, "x_error", 0)
        return [(across, reach(y, "y_error", at)) for at, y in enumerate(ys)]

    def flat(self, x: Placed, ys: list[Placed], bars: list[Bars]) -> Figure:
        paths = Paths.through(self.data, x.column, ys[0].column) if self.connect else None
        panels = [self._panel(x, y, reaches, paths) for y, reaches in zip(ys, bars, strict=True)]
        stacked = paths is not None and paths.along == x.column.title and not self.equal and len(ys) <= MOST_STACKED
        across = 1 if stacked else 2 if 3 < len(ys) <= MOST_IN_PAIRS else basics.grid_columns(len(ys))
        for panel in panels[:-across]:
            panel.x = replace(panel.x, label="", labelled=not stacked)
        if len(ys) > 1:
            basics.share_x(panels)
        if self.equal:
            aspect = _map_aspect(x, ys[0])
        elif stacked:
            aspect = 0.45 if len(ys) == 1 else 0.33
        else:
            aspect = 0.62 if len(ys) == 1 else 0.75 if across == 2 else 0.85
        return self._figure(panels, across, aspect, paths)

    def in_space(self, x: Placed, y: Placed, z: Placed, angles: tuple[float, float]) -> Figure:
        places = np.column_stack([x.spread(plot.TURN_ACROSS), y.spread(plot.TURN_UP), z.spread(plot.TURN_BACK)])
        view = View.around(places, (x.axis, y.axis, z.axis), *angles, equal=self.equal)
        across, up = view.place(places)
        paths = Paths.through(self.data, x.column, z.column) if self.connect else None
        layers: list[Layer] = [view.stems(places)] if self.data.n <= FEW_ROWS and not paths else []
        layers += paths.lines(across, up) if paths else []
        readings = {
            one.column.heading: one.column.values for one in (x, y, z) if one.axis.ticks is None and not one.axis.dates
        }
        points = basics.points(across, up, self.data.optional("color"), readings=readings)
        points = basics.subset(points, view.far_to_near(places))
        assert points.rows is not None
        # On the floor a triangle cannot point the way that a censored value lies, so only z's are marked so.
        floor = (x.column.censored | y.column.censored)[points.rows]
        marks = basics.mark_censored(basics.subset(points, ~floor), None, z.column.take(points.rows[~floor]))
        if floor.any():
            marks.append(basics.subset(points, floor, hollow=True, group_names={}))
            marks.append(Points([], [], "ink", "at a limit", hollow=True))
        layers += self._with_symbols(marks)
        if (label := self.data.optional("label")) is not None:
            layers.append(_labels(label, across, up, False, False))
        figure = self._figure([view.panel(layers)], 1, view.aspect, paths)
        return replace(figure, least_width=basics.WITH_COLOR_BAR) if figure.color_bar else figure

    @cached_property
    def _symbols(self) -> tuple[Column | None, Column | None]:
        """The columns that choose each mark's shape and size."""
        if self.data.n > DENSE_POINTS:
            return None, None
        return self.data.optional("marker"), self.data.optional("size")

    def _with_symbols(self, marks: list[Layer]) -> list[Layer]:
        return symbols.applied(marks, self.data.optional("color"), *self._symbols)

    def _panel(self, x: Placed, y: Placed, bars: Bars, paths: Paths | None) -> Panel:
        across, up = x.spread(plot.TURN_ACROSS), y.spread(plot.TURN_UP)
        points = basics.points(across, up, self.data.optional("color"))
        layers = [*_bars(points, x, y, bars), *(paths.lines(across, up) if paths else [])]
        marks = basics.mark_censored(points, x.column, y.column)
        telling = points.shade is not None or any(column is not None for column in self._symbols)
        if paths and not telling and np.count_nonzero(np.isfinite(across + up)) > MOST_MARKED_ON_LINES:
            marks = marks[1:]
        layers += self._with_symbols(marks)
        if (label := self.data.optional("label")) is not None:
            layers.append(_labels(label, across, up, x.axis.log, y.axis.log))
        return Panel(layers, x.axis, y.axis, equal=self.equal)

    def _figure(self, panels: list[Panel], across: int, aspect: float, paths: Paths | None) -> Figure:
        data, color, (marker, size) = self.data, self.data.optional("color"), self._symbols
        sentences = [paths.caption if paths else "", symbols.caption(size, marker), self._about_bars()]
        if data.has("label") and data.n > 20:
            which = "Points" if data.n <= FEW_ROWS else "The outermost points"
            sentences.append(f"{which} are labelled where there is room.")
        title = basics.legend_title(color) or basics.legend_title(marker) or (paths.legend_title if paths else "")
        return Figure(wording.paragraph(*sentences), panels, across, aspect, title, basics.color_bar(color))

    def _about_bars(self) -> str:
        errors = [*self.data.columns("x_error"), *self.data.columns("y_error")]
        if not errors or self.data.n > DENSE_POINTS:
            return ""
        # One sigma is only the default, so it is not claimed for a column that may hold a range or an interval.
        if len(sigmas := {error.as_errors.sigma for error in errors}) == 1 and 1 not in sigmas:
            return f"Error bars are ±{wording.number(sigmas.pop())}σ."
        return f"Error bars reach to either side by {plot.titles(errors)}."


def _bars(points: Points, x: Placed, y: Placed, bars: Bars) -> list[Layer]:
    """A censored cell is a bound, and has no error."""
    across, up = np.asarray(points.x), np.asarray(points.y)
    ends = []
    if (reach := bars[0]) is not None:
        low, high = _ends(across, np.where(x.column.censored, np.nan, reach), x.axis.log)
        ends.append([low, up, high, up])
    if (reach := bars[1]) is not None:
        low, high = _ends(up, np.where(y.column.censored, np.nan, reach), y.axis.log)
        ends.append([across, low, across, high])
    whole = [np.array(four)[:, np.isfinite(four).all(axis=0)] for four in ends]
    return [basics.segments(*four, color="muted", width=0.6) for four in whole]


def _ends(values: Array, reach: Array, log: bool) -> tuple[Array, Array]:
    """On a logarithmic axis, a bar that passes zero runs to below the lowest point."""
    low = values - reach
    if log and (low <= 0).any():
        low = np.where(low <= 0, np.fmin.reduce(np.where(low > 0, low, values)) / 2, low)
    return low, values + reach


def _map_aspect(x: Placed, y: Placed) -> float:
    """The shape of the mapped area, within what a page can hold."""
    places = [np.log10(one.column.present) if one.axis.log else one.column.present for one in (x, y)]
    width, height = (float(np.ptp(values)) if len(values) else 0.0 for values in places)
    return min(max(height / width, 0.35), 1.2) if width else 1.0


def _labels(label: Column, x: Array, y: Array, log_x: bool, log_y: bool) -> Texts:
    """The points furthest from the middle come first, since they are the ones that a reader asks about."""
    rows = np.flatnonzero(np.isfinite(x + y) & ~label.missing)
    reach = np.zeros(len(rows))
    for values, log in ((x[rows], log_x), (y[rows], log_y)) if len(rows) else ():
        places = np.log10(values) if log else values
        reach += ((places - np.median(places)) / (np.ptp(places) or 1)) ** 2
    rows = rows[np.argsort(-reach, kind="stable")[: MOST_LABELS if len(rows) > FEW_ROWS else None]]
    return Texts(x[rows], y[rows], label.take(rows).texts(), size=7, side="free")
