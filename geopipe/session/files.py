"""What a run hands over: its files, and what there is to say about it."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from geopipe.errors import Problem
from geopipe.records import frozen
from geopipe.report.summaries import StepSummary

EXIT_STATUS = {"ok": 0, "unexpected": 1, "failed": 2}
FORMATS = ("html", "md", "pdf", "docx")


@frozen
class Options:
    formats: tuple[str, ...] = ("html", "md")
    templates: Path | None = None
    cache: bool = True


@dataclass
class RunFiles:
    files: dict[str, bytes]  # by path in the output folder; all but run.json
    problems: list[Problem] = field(default_factory=list)
    inputs: list[tuple[str, str]] = field(default_factory=list)  # the name and hash of each file that was read
    seconds: dict[str, float] = field(default_factory=dict)  # by step
    reused: list[str] = field(default_factory=list)

    @cached_property
    def results(self) -> dict[str, Any]:
        return dict(json.loads(self.files["results.json"]))

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[self.results["status"]]

    @property
    def findings(self) -> list[StepSummary]:
        return [StepSummary(step_id, record) for step_id, record in self.results["steps"].items()]
