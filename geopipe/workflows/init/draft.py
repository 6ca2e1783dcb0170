"""What is known of a file so far, and what is proposed for it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from geopipe.dataset.column import Column
from geopipe.dataset.groups import Groups
from geopipe.dataset.spelling import fold
from geopipe.dataset.table import Dataset
from geopipe.records import frozen
from geopipe.sources import loading
from geopipe.sources.cells import flags
from geopipe.sources.files import File
from geopipe.sources.reading import Doubt
from geopipe.sources.spec import Source

IDENTIFIER = re.compile(r"(\b|_)(id|fid|no|index|number|sample|specimen|site|station|hole)$|sampid$|sampleid$")
LOCATION = re.compile(r"^(x|y|lat|lon|long|latitude|longitude|easting|northing)(\b|_)|err|sigma|^sd\b")
MOST_LEVELS = 12
LEAST_IN_A_LEVEL = 3


@frozen
class Proposal:
    comment: str
    step: dict[str, Any]
    active: bool = True  # a test is only suggested: which hypothesis to test is the user's choice


@dataclass
class Draft:
    """`options` are the recipe's `data` keys; `reasons` hold a comment for some of them, or for a column."""

    options: dict[str, Any]
    reasons: dict[str, str] = field(default_factory=dict)
    cautions: list[str] = field(default_factory=list)
    data: Dataset = field(default_factory=lambda: Dataset.of([]))
    how: str = ""
    transforms: list[Proposal] = field(default_factory=list)
    steps: list[Proposal] = field(default_factory=list)  # where the kind of table settles them
    settled: bool = False  # those are all that it needs
    claimed: set[str] = field(default_factory=set)  # the columns that they account for
    mapped: str | None = None  # a column of theirs that is worth a map
    file_words: set[str] = field(default_factory=set)  # those of the file's name

    def propose(self, key: str, value: Any, reason: str) -> None:
        self.options[key], self.reasons[key] = value, reason

    def declare(self, name: str, reason: str, **facts: Any) -> None:
        self.options.setdefault("columns", {}).setdefault(name, {}).update(facts)
        earlier = self.reasons.get(f"columns.{name}", "")
        self.reasons[f"columns.{name}"] = earlier if reason in earlier else f"{earlier}; {reason}".removeprefix("; ")

    def take_on(
        self, columns: Iterable[Column], *steps: Proposal, whole: bool = False, mapped: str | None = None
    ) -> None:
        """Proposes steps for these columns, of which nothing else is then made. With `whole`, nor of the others."""
        self.steps += steps
        self.claimed |= {column.name for column in columns}
        self.settled, self.mapped = self.settled or whole, self.mapped or mapped

    def read(self, file: File) -> None:
        """Where the file could be read in two ways, the likelier is proposed."""
        try:
            self.data, readings = loading.read(Source.model_validate(self.options), [file])
        except Doubt as doubt:
            if all(self.options.get(key) == value for key, value in doubt.keys.items()):
                raise
            for key, value in doubt.keys.items():
                self.propose(key, value, doubt.reason)
            self.read(file)
        else:
            self.how = readings[0].how

    @property
    def usable(self) -> list[Column]:
        """Those that a step would accept, that say something, and that no step has claimed."""
        free = (column for name, column in self.data.columns.items() if name not in self.claimed)
        return [c for c in free if not (c.flaw or c.stray or c.suspects or c.missing.all())]

    @property
    def placing(self) -> set[str | None]:
        """The names of the columns that say where or which a row is."""
        sampling = self.data.sampling
        return {self.data.id, self.data.order, self.data.series, *sampling.nested_in, *sampling.coordinates}

    @property
    def measurements(self) -> list[Column]:
        """Concentrations and columns with units first, then the fullest."""
        found = [
            column
            for column in self.usable
            if column.scale in ("ratio", "interval") and column.name not in self.placing
            if not IDENTIFIER.search(column.name.lower()) and len(column.present) > 2 and np.ptp(column.present) > 0
        ]
        return sorted(
            found, key=lambda c: (bool(LOCATION.search(c.name.lower())), not c.unit, -round(5 * share_observed(c)))
        )

    @property
    def groups(self) -> list[Column]:
        found = []
        for column in self.usable:
            if (
                column.categorical
                and column.name != self.data.id
                and not flags.evident(column)
                and len(column.as_labels().names) <= MOST_LEVELS
            ):
                levels = Groups.of(column.as_labels())
                if 1 < len(levels) == len(set(map(fold, levels.names))) and np.median(levels.sizes) >= LEAST_IN_A_LEVEL:
                    found.append(column)
        return sorted(found, key=lambda column: (column.name in self.placing, -round(5 * share_observed(column))))


def share_observed(column: Column) -> float:
    return float(np.mean(~column.missing & ~column.censored))


def in_formula(name: str) -> str:
    return name if name.isidentifier() else f"`{name}`"


def none_of(name: str, labels: Iterable[str]) -> str:
    """A formula for the rows in which this column has none of these labels."""
    listed = ", ".join(f"'{label}'" if '"' in label else f'"{label}"' for label in labels)
    return f"{in_formula(name)} not in [{listed}]"


def without_rare_levels(column: Column) -> dict[str, str]:
    """A step's `where`, if some level has too few rows to be analysed by itself."""
    levels = Groups.of(column.as_labels())
    rare = [name for name, size in zip(levels.names, levels.sizes, strict=True) if size < LEAST_IN_A_LEVEL]
    return {"where": none_of(column.name, rare)} if rare else {}
