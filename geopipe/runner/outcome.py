"""What running a step leaves behind."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from geopipe import wording
from geopipe.errors import Key
from geopipe.figures.spec import Figure
from geopipe.recipe.expectations import Expectation
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.results import Check, Table, Test

if TYPE_CHECKING:
    from geopipe.dataset.column import Array, Column
    from geopipe.dataset.table import Rows
    from geopipe.sources.reading import Reading
    from geopipe.steps.kit.step import Step

Status = Literal["ok", "unexpected", "failed", "skipped"]
OUTSIDE_WHERE = "outside `where`"  # a reason for losing rows


@dataclass
class Outcome:
    """Of a step, or of one level of its `by`."""

    status: Status = "ok"
    subject: str = ""
    scope: str = ""  # its `where`, in words
    rows_before: int = 0
    losses: dict[str, int] = field(default_factory=dict)  # rows, by the reason that they were not used
    n: int = 0
    dropped: int = 0
    values: dict[str, Any] = field(default_factory=dict)
    test: Test | None = None
    checks: list[Check] = field(default_factory=list)
    finding: str = ""
    claims: str = ""
    detail: str = ""
    withheld: str = ""  # the name of the check for which no decision is given
    verdict: str = ""  # the test and its decision
    evidence: str = ""  # the test's statistic and p
    brief_evidence: str = ""  # its p alone
    answer: Answer | None = None
    headline: str = ""
    summed_up: bool = False  # the step worded the finding of all its levels itself
    own_method: bool = False
    methods: list[str] = field(default_factory=list)  # each is said once in a report, however many steps give it
    references: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    figures: dict[str, Figure] = field(default_factory=dict)
    expectations: list[Expectation] = field(default_factory=list)
    error: str = ""
    error_key: Key = ()
    by: str = ""  # the titles of the columns whose levels `groups` holds
    groups: dict[str, Outcome] = field(default_factory=dict)
    columns: list[str] = field(default_factory=list)  # the real names of those that it used

    @property
    def conclusion(self) -> str:
        caveats = [check.message for check in self.checks if not check.passed]
        return wording.paragraph(self.finding, self.claims, self.detail, self.verdict, *caveats)

    @property
    def by_usual_method(self) -> bool:
        """Whether the step's own description of its method holds for any of its results."""
        return not all(part.own_method for part in self.groups.values() or [self])

    def all_figures(self) -> dict[str, Figure]:
        """With those of its levels, named as "fit.Site 2"."""
        of_levels = {f"{name}.{level}": f for level, part in self.groups.items() for name, f in part.figures.items()}
        return self.figures | of_levels

    def everywhere(self) -> list[Outcome]:
        return [self, *self.groups.values()]


@dataclass
class FinishedStep:
    id: str
    step: Step
    alpha: float
    outcome: Outcome = field(default_factory=Outcome)
    readings: list[Reading] = field(default_factory=list)  # of a table that it brought in
    stamp: str = ""  # stands for all that its result depends on
    reused: bool = False
    seconds: float = 0
    rows: Rows | None = None  # of its table, as it found them
    rows_from: str = ""  # the table that those rows were read into, or the step that made them


@dataclass
class Effect:
    """What a step does to the whole table."""

    added: list[Column] = field(default_factory=list)
    changed: list[Column] = field(default_factory=list)
    keep: Array | None = None
    reshaped: list[Column] | None = None


def as_json(value: Any) -> Any:
    """As JSON holds it: no numpy types, text keys, and null for what is undefined."""
    kind = type(value)
    if kind is float:
        return value + 0.0 if math.isfinite(value) else None
    if isinstance(value, str):
        return wording.plain(value)
    if kind is dict:
        return {str(key): as_json(item) for key, item in value.items()}
    if kind is list or kind is tuple:
        return [as_json(item) for item in value]
    return as_json(value.tolist()) if hasattr(value, "tolist") else value
