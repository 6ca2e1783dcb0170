"""What the values of several samples are called, in a sentence and on an axis."""

from __future__ import annotations

from geopipe import wording
from geopipe.charts import basics
from geopipe.figures.spec import Axis
from geopipe.steps.comparisons.shared.samples import Samples


def value_axis(samples: Samples) -> Axis:
    """Where each sample is a column, their names say nothing of what was measured, but a unit of age does."""
    first = samples.columns[0]
    axis = basics.axis(first)
    if samples.group is None and len(samples.columns) > 1:
        name = "Date" if axis.dates else "Age" if first.unit in ("ka", "Ma", "Ga") else "Value"
        axis.label = f"{name} ({first.unit})" if first.unit else name
    return axis


def noun(samples: Samples) -> str:
    """Such as "members"."""
    return "samples" if samples.group is None else wording.plural(samples.group.title)


def several(samples: Samples) -> str:
    return f"{len(samples.names):,} {noun(samples)}"
