from __future__ import annotations

import math
from typing import Literal

from pydantic import Field

from geopipe import wording
from geopipe.steps import Inputs, Names, Needs, Numbers, Result, Step


class Log(Step):
    """Take logarithms, adding `<id>_<column>` for each column.

    A censored cell stays censored, at the logarithm of its limit. Means and predictions on the new columns are also
    given in the original units.
    """

    heading = "Logarithm"
    changes = "columns"
    transform = True
    example = """
        data: data/trilobites.csv
        transforms:
          - {type: log, columns: [length, width], base: 10}
        steps:
          - {type: describe, columns: log}
    """

    columns: Names = Field(description="The columns, which must be positive.")
    base: Literal["e", "10", "2"] = Field("e", description="The base.")
    offset: float = Field(0, description="Added to every value first.")

    def needs(self) -> Needs:
        role = Numbers(sign="positive", offset=self.offset, censored=True, constant=True, any_size=True)
        return Needs({"columns": role}, missing="keep")

    def run(self, data: Inputs) -> Result:
        from geopipe.dataset.variable import Rescaled

        base, symbol = {"e": (math.e, "ln"), "10": (10.0, "log₁₀"), "2": (2.0, "log₂")}[self.base]
        shift = f" {'+' if self.offset > 0 else '−'} {wording.exact(abs(self.offset))}" if self.offset else ""
        added = [
            data.rescaled(
                column,
                Rescaled("log", column.facts(), self.offset, base),
                f"{symbol}({column.title}{shift})" if shift else f"{symbol} {column.title}",
            )
            for column in data.columns()
        ]
        return Result(f"Took logarithms: {wording.listing(column.title for column in added)}.", added=added)
