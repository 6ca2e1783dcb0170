"""Cuts a step's columns to the rows that it may use."""

from __future__ import annotations

import numpy as np

from geopipe.dataset.column import Array, Column
from geopipe.runner.enforcement import enforce
from geopipe.runner.job import Job
from geopipe.runner.outcome import FinishedStep, Outcome
from geopipe.steps.kit.inputs import Earlier, Inputs
from geopipe.steps.kit.needs import Classes, Numbers

Positions = Array | slice


def narrow(positions: Positions, mask: Array) -> Positions:
    if mask.all():
        return positions
    return np.flatnonzero(mask) if isinstance(positions, slice) else positions[mask]


def _cut(column: Column, positions: Positions) -> Column:
    return column if isinstance(positions, slice) else column.take(positions)


def _gaps(column: Column, as_labels: bool) -> Array:
    return np.asarray(column.labels.codes < 0) if as_labels and column.labels else column.missing


def prepare(job: Job, positions: Positions, outcome: Outcome, level: str = "") -> Inputs:
    """Records in `outcome` the rows that are lost."""
    needs, selection = job.needs, job.selection
    chosen = {name: [_cut(column, positions) for column in columns] for name, columns in selection.chosen.items()}
    if lost := _losses(job, chosen, positions):
        complete = np.ones(len(lost[0][1]), bool)
        for reason, gone, dropped in lost:
            if count := int(np.count_nonzero(gone & complete)):
                outcome.losses[reason] = count
                outcome.dropped += count * dropped
                complete &= ~gone
        positions = narrow(positions, complete)
        kept = np.flatnonzero(complete)
        chosen = {name: [column.take(kept) for column in columns] for name, columns in chosen.items()}
    order, series = (
        None if c is None else _cut(c, positions) for c in (selection.relatives.order, selection.relatives.series)
    )
    rows = job.data.rows if isinstance(positions, slice) else job.data.rows.take(positions)
    inputs = Inputs(
        job.id, job.step.prefix, job.alpha, job.seed, rows, chosen, job.data, positions, selection.level_orders, level
    )
    inputs.order, inputs.series, inputs.other = order, series, job.other
    inputs.relatives = selection.relatives
    inputs.earlier = {run.id: _earlier(run, level) for run in job.earlier}
    if needs.uses_data:
        enforce(job, inputs, outcome)
    return inputs


def _earlier(run: FinishedStep, level: str) -> Earlier:
    outcome = run.outcome

    return Earlier(run.step, outcome.columns, outcome.groups.get(level, outcome).values, outcome.all_figures())


def _losses(job: Job, chosen: dict[str, list[Column]], positions: Positions) -> list[tuple[str, Array, bool]]:
    """Each reason to lose rows, those rows, and whether they count as dropped."""
    needs = job.needs
    lost: list[tuple[str, Array, bool]] = []
    for parameter, codes in job.selection.level_orders.items():
        labels = chosen[parameter][0].as_labels()
        others = ~np.isin(np.arange(len(labels.names)), codes)
        lost.append((f"other levels of {chosen[parameter][0].name}", labels.spread(others, False), False))
    if needs.order == "required" and job.selection.relatives.order is not None:
        lost.append(
            (
                f"{job.selection.relatives.order.name} is missing",
                _cut(job.selection.relatives.order, positions).missing,
                True,
            )
        )
    if needs.on_map and needs.missing != "keep":
        placing = job.selection.relatives.coordinates
        lost += [(f"{column.name} is missing", _cut(column, positions).missing, True) for column in placing]
    for parameter, columns in chosen.items():
        role = needs.roles[parameter]
        if needs.missing == "keep" or role.optional:
            continue
        if isinstance(role, Numbers) and (needs.missing == "some" or (needs.missing == "pairs" and len(columns) > 2)):
            if all(column.missing.any() for column in columns):
                names = columns[0].name if len(columns) == 1 else "every column"
                lost.append((f"{names} is missing", np.logical_and.reduce([c.missing for c in columns]), True))
        else:
            lost += [(f"{c.name} is missing", _gaps(c, isinstance(role, Classes)), True) for c in columns]
    return [loss for loss in lost if loss[1].any()]
