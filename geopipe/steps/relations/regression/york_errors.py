"""The errors of each point on York's line."""

from __future__ import annotations

import numpy as np

from geopipe.dataset.column import Array
from geopipe.errors import Refusal
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.stated_errors import standard_errors, taken_as


def read(data: Inputs) -> tuple[Array, Array, Array]:
    """The errors in x and in y, and their correlations."""
    x_error, y_error = (
        standard_errors(data.column(axis), data.column(f"{axis}_error"), data.rows, f"{axis}_error") for axis in "xy"
    )
    if (certain := (x_error == 0) & (y_error == 0)).any():
        raise Refusal(
            f"Both errors are zero in {data.rows.locate(certain)}, which would give infinite weight. Supply an error, "
            "or leave such rows out with `where`.",
            "y_error",
        )
    if (given := data.optional("error_correlation")) is None:
        return x_error, y_error, np.zeros(data.n)
    if (wild := np.abs(given.values) > 1).any():
        message = f"'{given.name}' is outside -1 to 1 in {data.rows.locate(wild)}, so it cannot be a correlation."
        raise Refusal(message, "error_correlation")
    return x_error, y_error, given.values


def said(data: Inputs) -> str:
    """A sentence on how they were taken."""
    x, y = (taken_as(data.column(axis), data.column(f"{axis}_error")) for axis in "xy")
    if x == y:
        return f"The errors were taken as {x}."
    return f"The errors in {data.column('x').title} were taken as {x}, and those in {data.column('y').title} as {y}."
