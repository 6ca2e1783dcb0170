"""What the values of several samples are called, in a sentence and on an axis."""

from __future__ import annotations

from geopipe import wording
from geopipe.charts import basics
from geopipe.figures.spec import Axis
from geopipe.steps.comparisons.shared.samples import Samples


def quantity(samples: Samples) -> str:
    """What was measured. Where each sample is a column, their names do not say, but a unit of age does."""
    first = samples.columns[0]
    if samples.group is not None or len(samples.columns) == 1:
        return first.title
    return "Date" if first.scale == "time" else "Age" if first.unit in ("ka", "Ma", "Ga") else "Value"


def value_axis(samples: Samples) -> Axis:
    return basics.axis(samples.columns[0].but(label=quantity(samples)))


def noun(samples: Samples) -> str:
    """Such as "members"."""
    return "samples" if samples.group is None else wording.plural(samples.group.title)


def several(samples: Samples) -> str:
    return f"{len(samples.names):,} {noun(samples)}"
