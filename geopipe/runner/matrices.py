"""Tables that hold the distances between their own rows."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from geopipe import wording
from geopipe.dataset import selectors
from geopipe.dataset.column import Array, Column
from geopipe.dataset.table import Dataset
from geopipe.errors import Refusal
from geopipe.runner.job import Job
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.needs import Numbers

LEAST_ROWS = 4
MOST_ROWS = 5_000


def adapted(job: Job) -> Job:
    """For a declared matrix, a job whose `columns` may be half empty. Refuses one that is taken for measurements."""
    needs, columns, declared = job.needs, job.selection.chosen.get("columns", []), job.data.sampling.distances
    if declared and needs.takes_distances:
        if "distance" in job.step.model_fields_set:
            raise Refusal("The table holds its own distances, so remove `distance`.", "distance")
        roles = {**needs.roles, "columns": Numbers(constant=True, sign="nonnegative", optional=True)}
        most = min(needs.most_rows or MOST_ROWS, MOST_ROWS)
        return replace(job, needs=replace(needs, roles=roles, closure=None, distances=False, most_rows=most))
    if declared is not False and (needs.takes_distances or needs.distances) and _is_matrix(columns):
        raise Refusal(
            "These columns look like a matrix of distances between the rows, and would be taken for measurements. Set "
            "`distances: true` under `data`, for `hierarchical`, `nmds`, `sammon` or `permanova`; or else `false`.",
            "columns",
        )
    return job


def _is_matrix(columns: list[Column]) -> bool:
    if (
        len(columns) < LEAST_ROWS
        or len(columns) != len(columns[0])
        or any(c.values[i] > 0 for i, c in enumerate(columns))
    ):
        return False
    square = np.column_stack([column.values for column in columns])
    return bool(np.isclose(square, square.T, rtol=1e-3).all())


def given(job: Job, inputs: Inputs) -> Array | None:
    """The distances between the step's rows, if the table holds them. One triangle is enough."""
    if not (job.data.sampling.distances and job.needs.takes_distances):
        return None
    columns = inputs.columns()
    square = np.column_stack([columns[at].values for at in _own_columns(job.data, inputs)])
    names = inputs.rows.names()
    differs = ~np.isclose(square, square.T, rtol=1e-3, equal_nan=True) & ~np.isnan(square + square.T)
    for first, second in np.argwhere(differs)[:1].tolist():
        raise Refusal(f"The distance from {names[first]} to {names[second]} is not the same both ways.", "columns")
    if (np.diag(square) > 0).any():
        raise Refusal(
            "Its diagonal is not 0, so these are not distances. For similarities, subtract them from their highest.",
            "columns",
        )
    square = np.fmax(square, square.T)
    np.fill_diagonal(square, 0)
    for first, second in np.argwhere(np.isnan(square))[:1].tolist():
        raise Refusal(f"The distance between {names[first]} and {names[second]} is missing.", "columns")
    return np.asarray(square)


def _own_columns(table: Dataset, inputs: Inputs) -> list[int]:
    """For each row, the place of its column: by the row's `id`, or else by its place in the file."""
    places = {selectors.real_name(table, column.name): at for at, column in enumerate(inputs.columns())}
    if table.id and all(name in places for name in inputs.rows.names()):
        return [places[name] for name in inputs.rows.names()]
    if len(places) != len(table) or table.rows.numbers[-1] != len(table):
        raise Refusal(
            f"It has {wording.count(len(places), 'column')} of distances for {wording.count(len(table), 'row')}. Name "
            "one column for each row, and give as `id` the column that holds their names.",
            "columns",
        )
    return list((inputs.rows.numbers - 1).tolist())
