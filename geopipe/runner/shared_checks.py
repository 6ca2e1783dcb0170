"""Checks that any step may fail. Each is present only where it applies."""

from __future__ import annotations

import numpy as np

from geopipe import wording
from geopipe.dataset import lineage, units
from geopipe.dataset.column import Column
from geopipe.dataset.variable import LogRatio
from geopipe.runner.job import Job
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.needs import Numbers
from geopipe.steps.kit.results import Check, Result

MOST_IMPUTED = 0.3


def shared_checks(job: Job, inputs: Inputs, result: Result) -> list[Check]:
    needs = job.needs
    roles = {name: columns for name, columns in inputs.chosen.items() if isinstance(needs.roles[name], Numbers)}
    numbers = [column for columns in roles.values() for column in columns]
    found = [_replaced(result.changed or numbers), _negative_values(job, numbers)]
    if needs.distances:
        found += [_scale(numbers), _isometry(numbers)]

    own = {check.name for check in result.checks}
    return [check for check in found if check and check.name not in own]


def _replaced(columns: list[Column]) -> Check | None:
    shares = {
        column.title: np.count_nonzero(column.imputed) / max(1, int(np.count_nonzero(~column.missing)))
        for column in columns
        if column.imputed is not None
    }
    if not any(shares.values()):
        return None
    if heavy := [f"{wording.percent(share, 2)} of {name}" for name, share in shares.items() if share > MOST_IMPUTED]:
        gist = f"Replacement values stand for {wording.listing(heavy, 5)}"
        return Check("replaced", False, gist, consequence="the result partly reflects the replacement rule")
    return Check("replaced", True, f"At most {wording.percent(max(shares.values()), 2)} of any column was replaced.")


def _negative_values(job: Job, columns: list[Column]) -> Check | None:
    parts = {part for members in job.data.compositions.values() for part in members}
    counts = {
        column.title: count
        for column in columns
        if column.added_by is None and column.origin is None and column.scale == "ratio"
        if column.name in parts or units.is_concentration(column.name, column.unit)
        if column.extent.low < 0 and (count := int(np.count_nonzero(column.values < 0))) > 1
    }
    if not counts:
        return None
    listed = wording.listing((f"{name} ({count:,})" for name, count in counts.items()), 5)
    remedy = "If they stand for detection limits, declare `negative: below_limit`."
    return Check(
        "negative_values", False, f"Negative concentrations in {listed} were taken at face value", remedy=remedy
    )


def _scale(columns: list[Column]) -> Check:
    # Logarithms, log-ratios, shares and z-scores are already on a common footing.
    free = [c for c in columns if lineage.log_ratio(c) or (c.origin and not c.unit)]
    if len(free) < len(columns) > 1:
        variances = np.array(
            [np.nanvar(column.values) if column.extent.has_nan else column.values.var() for column in columns]
        )
        top = int(np.argmax(variances))
        share = float(variances[top] / (variances.sum() or 1))
        if share > (0.9 if len(columns) == 2 else 0.75) and columns[top] not in free:
            return Check(
                "scale",
                False,
                f"{columns[top].title} holds {wording.percent(share)} of the total variance",
                consequence="it decides the result nearly by itself",
                remedy="`zscore` or `log` would let the other columns count.",
            )
    return Check("scale", True, "No column dominates through its unit alone.")


def _isometry(columns: list[Column]) -> Check:
    ratios = [ratio for column in columns if isinstance(ratio := lineage.log_ratio(column), LogRatio)]
    if sum(ratio.kind == "alr" for ratio in ratios) > 1:
        return Check(
            "isometry",
            False,
            "Distances between alr coordinates depend on the denominator",
            consequence="another would change this result",
            remedy="Use `clr` or `ilr` coordinates, which do not.",
        )
    return Check("isometry", True, "No distances are taken on alr coordinates.")
