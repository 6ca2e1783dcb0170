"""Takes a step's figures from its result to what is drawn: chosen, styled, condensed, and tied to their rows."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from geopipe.dataset.table import Rows
from geopipe.errors import Refusal
from geopipe.figures.density import condense
from geopipe.figures.spec import Figure, Layer, Line, Points
from geopipe.runner import group_looks, styling
from geopipe.runner.job import Job
from geopipe.runner.preparation import Positions
from geopipe.steps.kit.results import Result
from geopipe.steps.kit.style import Style


def made(job: Job, result: Result, positions: Positions | None = None) -> dict[str, Figure]:
    """`positions` are those of the rows that the result is of. Without them, its marks give their rows by number."""
    step, styles = job.step, job.step.figure_style
    figures: dict[str, Figure] = {}
    has_looks = [column for column in job.selection.everything() if column.colors or column.markers]
    by = [c.take(positions) for c in job.selection.by if positions is not None and c in has_looks]
    grouping = [column for column in has_looks if positions is None or column not in job.selection.by]
    for name, make in result.figures.items():
        stem = name.split("-")[0]  # further pages of a figure, named as `series-2`, go with it
        if step.figures is not True and stem not in (step.figures or ()):
            continue
        figure = group_looks.from_columns(make(), grouping, by)
        is_first = stem == next(iter(figures), name).split("-")[0]
        style = styles.get(stem) if isinstance(styles, dict) else styles if is_first else None
        if style:
            try:
                figure = styling.styled(figure, style)
            except Refusal as refusal:
                raise refusal.under("style", *([] if isinstance(styles, Style) else [stem])) from None
        rows = None if positions is None or not job.needs.uses_data else job.data.rows
        figures[name] = _numbered(condense(figure), job.id, rows, positions)
    return figures


def _numbered(figure: Figure, step_id: str, rows: Rows | None, positions: Positions | None) -> Figure:
    """With each mark's row given by its number in the table, so that it means the same in every figure."""

    def numbered(layer: Layer) -> Layer:
        if isinstance(layer, Points | Line) and layer.rows is not None and rows is not None:
            among_all = positions[layer.rows] if isinstance(positions, np.ndarray) else layer.rows
            return replace(layer, rows=np.where(layer.rows < 0, -1, rows.numbers[among_all]))
        return layer

    figure = figure.with_layers(numbered)
    for leaf in figure.leaves:
        leaf.step = leaf.step or step_id
    return figure
