"""What the plot steps share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from geopipe import wording
from geopipe.steps import Inputs, Numbers, Result
from geopipe.steps.kit.needs import ANY_SCALE

if TYPE_CHECKING:
    from geopipe.charts.placing import Placed
    from geopipe.dataset.column import Column
    from geopipe.figures.spec import Figure

ANYTHING = Numbers(scales=ANY_SCALE, censored=True, constant=True)
MOST_PANELS = 36
# Points in one class are spread out by these turns, which are unrelated so that they form no lines.
TURN_ACROSS, TURN_UP, TURN_BACK = 0.754878, 0.569840, 0.618034


def titles(columns: Sequence[Column]) -> str:
    return wording.listing((column.title for column in columns), 5)


def first_of(columns: list[Column], most: int) -> tuple[list[Column], list[str]]:
    """The columns that one figure has room for, and a note if that is not all."""
    if len(columns) <= most:
        return columns, []
    note = f"Only the first {most} of the {len(columns):,} columns fit in one figure; draw the rest in another step."
    return columns[:most], [note]


def drawn(placed: Sequence[Placed]) -> int:
    """How many rows have a place on all of these axes."""
    import numpy as np

    return int(np.count_nonzero(np.logical_and.reduce([np.isfinite(one.column.values) for one in placed])))


def coloring(color: Column | None) -> str:
    return "" if color is None else f", coloured by {color.title}"


def plotted(
    data: Inputs, name: str, what: str, placed: Sequence[Placed], counts: list[int], figure: Callable[[], Figure]
) -> Result:
    """`what` says what is drawn, and `counts` how many rows each panel shows. All that the reader must know follows."""
    from geopipe.charts import basics
    from geopipe.steps.kit import remarks

    columns = list({one.column.name: one.column for one in placed}.values())
    omissions = list(dict.fromkeys(sentence for one in placed for sentence in one.omissions))
    if len(omissions) > 4:
        omissions[3:] = [f"Cells are left out likewise in {len(omissions) - 3} more cases."]
    marks = [*remarks.censoring(columns), *omissions, *remarks.constancy(columns), *remarks.wrapping(columns)]
    finding = " ".join([f"{what} ({basics.sizes(counts)}).", *marks, *remarks.closure(data, columns)])

    def captioned() -> Figure:
        drawn = figure()
        return replace(drawn, caption=f"{finding} {drawn.caption}".strip())

    return Result(finding, figures={name: captioned})
