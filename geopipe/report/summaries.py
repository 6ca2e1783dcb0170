"""Each step in brief, for the terminal and CI."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from geopipe.records import frozen

LEVELS_IN_BRIEF = 4
MOST_UNMET = 20


@frozen
class StepSummary:
    """One step in brief, from its record in `results.json`."""

    id: str
    record: Mapping[str, Any]

    @property
    def heading(self) -> str:
        return str(self.record["title"])

    @property
    def status(self) -> str:
        return str(self.record["status"])

    @property
    def error(self) -> str:
        return str(self.record.get("error", ""))

    def _parts(self) -> list[tuple[str, Mapping[str, Any]]]:
        return [("", self.record), *self.record.get("groups", {}).items()]

    def texts(self, key: str = "conclusion") -> list[str]:
        """Its conclusion or its headline, then that of each level if there are few."""
        parts = self._parts()
        few = parts if len(parts) <= LEVELS_IN_BRIEF + 1 and not self.record["transform"] else parts[:1]
        return [f"{level}: {part[key]}" if level else part[key] for level, part in few if part[key]]

    def marks(self) -> list[str]:
        status = {"failed": ["failed"], "skipped": ["skipped"], "unexpected": ["expectation not met"]}
        doubts = [name for _, part in self._parts() for name, check in part["checks"].items() if not check["passed"]]
        return [
            *status.get(self.status, []),
            *(f"check failed: {name.replace('_', ' ')}" for name in dict.fromkeys(doubts)),
        ]

    def unmet(self) -> list[str]:
        return list(islice(self._unmet(), MOST_UNMET))

    def _unmet(self) -> Iterator[str]:
        for level, part in self._parts():
            for wish in part.get("expectations", ()):
                if not wish["met"]:
                    opening = f"In {level}, expected" if level else "Expected"
                    yield f"{opening} {wish['name']} to be {wish['wanted']}, but it is {wish['found']}."
