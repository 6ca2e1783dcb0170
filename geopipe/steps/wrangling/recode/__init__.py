from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from geopipe import wording
from geopipe.steps import Cells, Inputs, Needs, Result, Step
from geopipe.steps.wrangling.recode import patterns

if TYPE_CHECKING:
    from geopipe.dataset.column import Column, Labels


class Recode(Step):
    """Rename or merge a column's labels, or keep only a part of each.

    A label that `extract` does not match stays as it is; in a new column (`name`), it is missing. If the results are
    numbers, as in `61S` to `61`, the column becomes numeric.
    """

    heading = "Recoding"
    gives = {"changed": "The number of cells that changed.", "unmatched": "The cells that `extract` did not match."}
    changes = "cells"
    transform = True
    example = """
        data: data/meltwater.csv
        transforms:
          - {type: recode, column: region, map: {Antarctica: south, Greenland: north}, name: pole}
        steps:
          - {type: describe, columns: pole}
    """

    column: str = Field(description="The column.")
    map: dict[str, str | None] | None = Field(None, description="Old labels to new ones; `null` empties the cell.")
    extract: Annotated[str, AfterValidator(patterns.check)] | None = Field(
        None, description="A regular expression, of up to 1,000 characters, whose first group is kept."
    )
    name: str | None = Field(None, min_length=1, description="Add a column of this name, and leave the old one alone.")

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if (self.map is None) == (self.extract is None):
            raise ValueError("Give either `map` or `extract`.")
        return self

    def promises(self) -> list[str]:
        return [self.name] if self.name else []

    def needs(self) -> Needs:
        return Needs({"column": Cells(typed=True)}, least_rows=0)

    def run(self, data: Inputs) -> Result:
        from geopipe.stats.counting import class_sizes
        from geopipe.steps.wrangling.shared.labels import labels_held

        column = data.column()
        labels = labels_held(column)
        old = labels.names.tolist()
        counts = class_sizes(labels.codes, len(old)).tolist()
        sentences, unmatched = [], {}
        if self.extract:
            new = patterns.first_groups(self.extract, old)
            unmatched = {was: n for was, now, n in zip(old, new, counts, strict=True) if now is None and n}
            new = new if self.name else [now or was for was, now in zip(old, new, strict=True)]
        else:
            new, unused = _mapped(old, self.map or {})
            if unused and not data.level:
                sentences.append(f"It has no label {wording.listing(unused, last='or')}.")
        if unmatched:
            cells = wording.count(sum(unmatched.values()), "cell")
            fate = "missing" if self.name else "unchanged"
            sentences.append(f"The pattern does not match {cells} ({wording.listing(unmatched, 4)}), left {fate}.")
        changed = sum(n for was, now, n in zip(old, new, counts, strict=True) if was != now)
        recoded = _interpreted(column, labels.renamed(new))
        done = f"Recoded {changed:,}"
        if self.name:
            done = f"Took {self.name} from {sum(n for now, n in zip(new, counts, strict=True) if now is not None):,}"
        finding = " ".join([f"{done} of {wording.count(data.n, 'cell')} of {column.title}.", *sentences])
        values = {"changed": changed, "unmatched": sum(unmatched.values())}
        if self.name:
            return Result(finding, values, column.title, added=[recoded.but(name=self.name, label="")])
        return Result(finding, values, column.title, changed=[recoded])


def _mapped(old: list[str], mapping: dict[str, str | None]) -> tuple[list[str | None], list[str]]:
    """The new labels, and the keys that fit none. A key also fits other spellings, unless they have their own."""
    from geopipe.dataset.spelling import fold

    loose = {fold(key): value for key, value in mapping.items()}
    present = set(map(fold, old))
    new = [mapping[label] if label in mapping else loose.get(fold(label), label) for label in old]
    return new, [f"'{key}'" for key in mapping if fold(key) not in present]


def _interpreted(was: Column, labels: Labels) -> Column:
    """The new labels, read as a file's cells would be."""
    import numpy as np

    from geopipe.sources.cells import codes, parsing
    from geopipe.sources.cells.raw import Raw

    classes = was.scale == "ordinal" or (was.categorical and (was.numeric or was.declared_levels))
    conventions = parsing.Conventions(scale="nominal" if classes else None, keep_text=True)
    column = parsing.parse(was.name, Raw(text=labels), conventions).but(label=was.label, added_by=was.added_by)
    if was.scale == "ordinal" and was.numeric:  # merged levels keep their order
        return was.but(labels=labels, values=labels.spread(np.arange(1.0, len(labels.names) + 1), np.nan))
    if classes or not column.numeric:
        return column.but(scale="nominal", labels=labels)
    kept = {} if was.categorical else {"scale": was.scale, "limit": was.limit}
    column = column.but(faults=was.faults, row_units=was.row_units, units_from=was.units_from)
    return column.but(unit=was.unit or column.unit, suspects=codes.suspects(column, False), **kept)
