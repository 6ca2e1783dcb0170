"""Takes from an outcome all that rests on a test which is not valid. The estimates stay."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from geopipe.figures.spec import Figure, Layer
from geopipe.runner.outcome import Outcome, as_json
from geopipe.steps.kit.results import Check, Table
from geopipe.wording.marks import without_inference

FIRST = ("circular", "shared_parts", "replaced", "independence")
INFERRED = {"p", "p_adjusted", "reject", "ci", "pi", "se", "critical"}
BY_USERS_LABEL = {"means", "medians", "slopes", "intercepts", "center", "centers", "counts", "confusion", "dispersion"}


def reason(outcome: Outcome, alpha: float) -> Check | None:
    """The failed check that withholds the decision, if any does."""
    rejects = outcome.test is not None and outcome.test.p is not None and outcome.test.p <= alpha
    failed = [check for check in outcome.checks if not check.passed]
    binding = [check for check in failed if check.withholds]
    binding.sort(key=lambda check: FIRST.index(check.name) if check.name in FIRST else len(FIRST))
    overturning = [check for check in failed if rejects and check.other_p is not None and check.other_p > alpha]
    return next(iter(binding + overturning), None)


def withhold(outcome: Outcome, check: Check, inferred: Collection[str]) -> None:
    """`inferred` names the step's other values that rest on its test."""
    test, outcome.test = outcome.test, outcome.test and replace(outcome.test, p=None)
    outcome.withheld = check.name
    outcome.values = _nulled(outcome.values, {*INFERRED, *inferred}) | {"withheld": check.name}
    if test and check.name == "independence":
        outcome.values["p_if_independent"] = as_json(test.p)
    outcome.finding, outcome.claims, outcome.detail = without_inference(outcome.finding), "", ""
    outcome.checks = [check, *(_without_tests(other) for other in outcome.checks if other is not check)]
    outcome.tables = [table for table in map(_estimates_only, outcome.tables) if len(table.columns) > 1]
    outcome.figures = {name: _estimates_drawn(f) for name, f in outcome.figures.items() if not f.inferential}


def without_opinion(check: Check) -> Check:
    """A second opinion is a test too, and has the same weakness, unless it is one that can withhold the decision."""
    stands = check.withholds or (check.passed and check.other_p is None)
    return check if stands else replace(check, opinion="", other_p=None)


def _without_tests(check: Check) -> Check:
    """Even a check that passed may quote the step's test, as `influence` does without one row."""
    if check.name == "independence":
        return check
    return replace(check, opinion="", other_p=None, consequence=without_inference(check.consequence))


def _nulled(value: Any, keys: set[str]) -> Any:
    if isinstance(value, list):
        return [_nulled(item, keys) for item in value]
    if not isinstance(value, dict):
        return value
    kept = {}
    for key, item in value.items():
        is_inferred = key in keys - INFERRED or (
            not isinstance(item, dict) and (key in keys or key.endswith(("_ci", "_se")))
        )
        kept[key] = None if is_inferred else item if key in BY_USERS_LABEL else _nulled(item, keys)
    return kept


def _estimates_only(table: Table) -> Table:
    gone = {*table.p_values, *table.inferred}
    return replace(table, columns={heading: cells for heading, cells in table.columns.items() if heading not in gone})


def _estimates_drawn(figure: Figure) -> Figure:
    figure = figure.with_layers(_unless_interval)
    return replace(figure, panels=[replace(panel, title=without_inference(panel.title)) for panel in figure.panels])


def _unless_interval(layer: Layer) -> Layer | None:
    return None if getattr(layer, "role", "") == "interval" else layer
