"""The work of the `map` step."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from geopipe import wording
from geopipe.charts import basics, symbols
from geopipe.charts.maps import MapSheet
from geopipe.dataset import lineage, row_units, rules
from geopipe.dataset.column import ABOVE, Array, Column
from geopipe.figures.spec import DENSE_POINTS, Figure, Layer, Points, Texts
from geopipe.steps import Inputs, Refusal, Result
from geopipe.steps.kit import remarks
from geopipe.steps.space.map.classing import Classing
from geopipe.steps.space.shared import outline
from geopipe.steps.space.shared.ground import Ground

FEW_ROWS = 80  # all of which are labelled, where there is room
MOST_LABELS = 15  # among more
NO_VALUE = Points([], [], "muted", "no value", marker="x")


def mapped(data: Inputs, breaks: Sequence[float] | None, percentiles: Sequence[float] | None) -> Result:
    ground = Ground.to_measure(data)
    sheet = ground.sheet(outline.placed(data.other, ground))
    column = _as_measured(data) if data.has("column") else None
    classing = None
    if column is not None and (breaks or percentiles):
        classing = Classing.at_percentiles(column, percentiles) if percentiles else Classing(column, [*(breaks or ())])
    size = data.optional("size") if data.n <= DENSE_POINTS else None
    what = "The places of the samples" if column is None else f"The samples, coloured by {column.title}"
    finding = wording.paragraph(
        f"{what} ({wording.size(data.n)}).",
        *(remarks.censoring([column]) if column is not None and _is_measure(column) else ()),
        symbols.caption(size),
        "Where samples share a pixel, it shows the highest class." if classing and data.n > DENSE_POINTS else "",
    )

    def figure() -> Figure:
        layers = _marks(sheet, column, classing, size)
        if (label := data.optional("label")) is not None:
            layers.append(_labels(sheet, label, column))
        if column is None or not _is_measure(column):
            return sheet.figure(layers, finding, basics.legend_title(column))
        if classing:
            return sheet.figure(layers, finding, column.heading)
        return sheet.figure(layers, finding, bar=basics.color_bar(column.take(~column.censored)))

    result = Result(finding, subject=column.title if column is not None else "", figures={"map": figure})
    if classing:
        result.values, result.tables = {"breaks": classing.breaks, "counts": classing.counts}, [classing.table()]
    if data.has("size") and size is None:
        result.notes.append(f"Past {DENSE_POINTS:,} rows the marks are drawn without `size`.")
    return result


def _is_measure(column: Column) -> bool:
    return not basics.legend_title(column)


def _as_measured(data: Inputs) -> Column:
    """The step's column, or what it is the logarithm of. A z-score or a log-ratio is mapped as it is."""
    column = data.column()
    if not _is_measure(column):
        return column
    if column.scale == "time":
        raise Refusal(f"'{column.name}' holds dates. To map them, `derive` a number, as with `year`.", "column")
    rules.refuse_constant_or_extreme(column, must_vary=False, any_size=False)
    column = row_units.pooled(column, data.rows)
    if not lineage.log_base(column) or lineage.log_ratio(column) or not (original := lineage.original(column)):
        return column
    back = column.rescaled(lambda values: lineage.to_original(column, values))
    return back.but(label=original.title, unit=original.unit, origin=None)


def _marks(sheet: MapSheet, column: Column | None, classing: Classing | None, size: Column | None) -> list[Layer]:
    marks = basics.points(*sheet.samples, None if classing else column)
    if column is None or not _is_measure(column):
        return symbols.applied([marks], column, None, size)
    usual, measured = float(np.interp(np.log10(len(column)), [1.5, 2.5, 4], [6.5, 4.6, 2.2])), ~column.censored
    plain = replace(marks, shade=None, color="muted", size=usual)
    if classing:
        layers = classing.layers(marks, usual)
    else:
        shaded = basics.subset(marks, rows := measured & ~column.missing, size=usual)
        layers = basics.mark_censored(shaded, None, column.take(rows))
    layers = symbols.applied(layers, None, None, size)
    if size is not None and not classing:
        layers.sort(key=lambda layer: _mean(column.values, layer))

    def limits(rows: Array) -> list[Layer]:
        return basics.mark_censored(basics.subset(plain, rows), None, column.take(rows))

    gaps = [basics.subset(plain, column.missing, marker="x", size=0.7 * usual), NO_VALUE]
    over = column.is_in(ABOVE)
    layers = [*(gaps if column.missing.any() else []), *limits(~measured & ~over), *layers, *limits(over)]
    return [_with_values(layer, column) for layer in sorted(layers, key=_is_aside)]


def _is_aside(layer: Layer) -> bool:
    """Whether it is a key that should follow the classes in the legend."""
    return isinstance(layer, Points) and bool(layer.label and layer.marker)


def _mean(values: Array, layer: Layer) -> float:
    rows = layer.rows if isinstance(layer, Points) else None
    return float(values[rows].mean()) if rows is not None and len(rows) else -np.inf


def _with_values(layer: Layer, column: Column) -> Layer:
    if not isinstance(layer, Points) or layer.rows is None or layer.shade is not None:
        return layer
    return replace(layer, readings={column.heading: column.values[layer.rows]})


def _labels(sheet: MapSheet, label: Column, column: Column | None) -> Texts:
    rows = np.flatnonzero(~label.missing)
    if column is not None and _is_measure(column):
        rows = rows[np.argsort(-column.values[rows], kind="stable")][: MOST_LABELS if len(rows) > FEW_ROWS else None]
    rows, (x, y) = rows[: 5 * FEW_ROWS], sheet.samples
    return Texts(x[rows], y[rows], label.take(rows).texts(), size=7, side="free")
