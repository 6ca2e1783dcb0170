"""What a run hands over: its files, and what there is to say about it."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from geopipe.errors import Problem

EXIT_STATUS = {"ok": 0, "unexpected": 1, "failed": 2}
FORMATS = ("html", "md", "pdf")


@dataclass(frozen=True)
class Options:
    formats: tuple[str, ...] = ("html", "md")
    templates: Path | None = None
    cache: bool = True


@dataclass
class Finding:
    """One step, in brief."""

    id: str
    heading: str
    status: str
    text: str
    error: str
    levels: list[str]  # the conclusion of each level, when there are few
    doubts: list[str]  # the names of failed checks
    unmet: list[str]
    transform: bool
    line: int  # in the recipe
    reused: bool
    seconds: float

    def marks(self) -> list[str]:
        status = {"failed": ["failed"], "skipped": ["skipped"], "unexpected": ["expectation not met"]}
        return [*status.get(self.status, []), *(f"check failed: {name}" for name in self.doubts)]


@dataclass
class Product:
    title: str
    status: str
    findings: list[Finding]
    problems: list[Problem]
    files: dict[str, bytes] = field(default_factory=dict)  # by path in the output folder; all but run.json
