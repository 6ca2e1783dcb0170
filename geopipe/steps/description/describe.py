from __future__ import annotations

from pydantic import Field

from geopipe.steps import Inputs, Names, Needs, Numbers, Result, Step
from geopipe.steps.needs import ANY_SCALE


class Describe(Step):
    """Summarise each column as its scale allows.

    Numbers get their mean with its interval, and their quartiles; classes get counts; directions and axes get a
    circular mean. The mean of a transformed column is also given in the original units.
    """

    heading = "Summary"
    methodology = (
        "Quartiles are R's default (type 7), skewness is the adjusted G1, and intervals for means use Student's t."
    )
    gives = {
        "<column>": "`n`, `missing`, `mean`, `sd`, `variance`, `se`, `ci`, `min`, `q1`, `median`, `q3`, `max` and "
        "`skewness`; `counts` for classes; `mean` and `resultant` for angles; `original` for a transformed column."
    }
    example = """
        data: data/trilobites.csv
        steps:
          - {type: describe, columns: [length, width]}
    """

    columns: Names | None = Field(None, description="The columns. Default: all but the id.")

    def needs(self) -> Needs:
        role = Numbers(scales=ANY_SCALE, censored=True, constant=True, default_all=True)
        return Needs({"columns": role}, missing="keep", whole_table=self.columns is None)

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.description import summaries

        return summaries.summarise(data)
