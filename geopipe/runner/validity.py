"""The reasons, whatever the step, for which its test would not be valid."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from geopipe import wording
from geopipe.dataset import ancestry
from geopipe.dataset.column import Array, Column
from geopipe.dataset.groups import Groups
from geopipe.runner.job import Job
from geopipe.runner.relations import own_columns
from geopipe.steps.kit import construction
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.needs import Classes
from geopipe.steps.kit.results import Allowance, Check, Result

MOST_SERIES = 10
MOST_GROUPS = 50


def circular(job: Job, inputs: Inputs) -> Check | None:
    """Groups that were made from a column differ in it, whatever the data."""
    tested, against = own_columns(job.needs, inputs.chosen)
    classes = [c for name, cs in inputs.chosen.items() if isinstance(job.needs.roles[name], Classes) for c in cs]
    groups = [column for column in against if column.categorical or column in classes]
    for group in (group for group in groups if group.rests_on):
        others = tested or [column for column in groups if column is not group]
        sources = ancestry.measured(others, job.data)
        if shared := [name for name in group.rests_on if name in sources]:
            titles = wording.listing(
                (job.data.columns[name].title if name in job.data.columns else name for name in shared), 4
            )
            return Check(
                "circular",
                False,
                f"The groups of {group.title} were made from {titles}",
                consequence="they would differ here even if the data were pure noise",
                remedy="Test them on columns that had no part in making them.",
                withholds=True,
            )
    return None


def shared_parts(job: Job, inputs: Inputs) -> tuple[Check, float | None] | None:
    """The check, and the correlation that unrelated measurements would give, if x and y are related by construction."""
    if job.needs.closure not in ("correlation", "regression") or job.needs.shares_parts:
        return None
    tested, against = own_columns(job.needs, inputs.chosen)
    columns = [*tested, *(column for column in against if not column.categorical)]
    pairs = product(range(len(tested)), range(len(tested), len(columns)))
    kinship = ancestry.Kinship(columns, job.data)
    for first, second in combinations(range(len(tested)), 2) if job.needs.closure == "correlation" else pairs:
        if names := kinship.shared(first, second):
            return construction.related(inputs, columns[first], columns[second], names, getattr(job.step, "method", ""))
    return None


def independence(job: Job, inputs: Inputs, result: Result) -> Allowance:
    """For a step that has not allowed for dependence: its test stands only if the rows show none."""
    structure = inputs.structure
    if not structure.is_in_question:
        return structure.plain_allowance
    tested, against = own_columns(job.needs, inputs.chosen)
    series = [values for column in tested[:MOST_SERIES] for values in _as_series(column)]
    if not tested and against:  # classes against classes
        series, against = _indicators(against[0])[:MOST_SERIES], against[1:]
    if result.residuals is not None:
        series = [result.residuals]
    predictors = [x for column in against if not column.missing.any() for x in _as_predictors(column, job, inputs)]
    return structure.judge(series, predictors if len(predictors) <= MOST_GROUPS else ())


def _as_series(column: Column) -> Iterator[Array]:
    """Its values; for an angle, its cosine and its sine."""
    if column.period:
        turn = column.values * (2 * np.pi / column.period)
        yield from (np.cos(turn), np.sin(turn))
    elif column.numeric:
        yield column.values


def _indicators(column: Column) -> list[Array]:
    """A 0/1 series for each level but the commonest, of up to 51."""
    groups = Groups.of(column.as_labels())
    return [
        (groups.codes == code).astype(float) for code in np.argsort(-groups.sizes, kind="stable")[1 : MOST_GROUPS + 1]
    ]


def _as_predictors(column: Column, job: Job, inputs: Inputs) -> list[Array]:
    is_class = any(column in cs and isinstance(job.needs.roles[name], Classes) for name, cs in inputs.chosen.items())
    return _indicators(column) if is_class or not column.numeric else [column.values]
