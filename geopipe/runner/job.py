"""What is handed over to run one step."""

from __future__ import annotations

from collections.abc import Sequence

from geopipe.dataset.table import Dataset
from geopipe.records import frozen
from geopipe.runner.outcome import FinishedStep
from geopipe.runner.selection import Selection
from geopipe.steps.kit.needs import Needs
from geopipe.steps.kit.step import Step


@frozen
class Job:
    """A step, with all that it needs to run."""

    id: str
    step: Step
    needs: Needs
    selection: Selection
    data: Dataset
    alpha: float
    seed: int
    other: Dataset | None = None
    earlier: Sequence[FinishedStep] = ()  # those that it builds on
