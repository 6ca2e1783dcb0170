from __future__ import annotations

from typing import TYPE_CHECKING

from pydantic import Field

from geopipe import wording
from geopipe.steps import Check, Inputs, Names, Needs, Numbers, Refusal, Result, Step, Table
from geopipe.steps.kit import bibliography

if TYPE_CHECKING:
    from geopipe.dataset.column import Column


class BoxCox(Step):
    """Make columns as nearly normal as a power can, adding `<id>_<column>` = (x^λ - 1) / λ.

    λ is sought between -5 and 5, for each column by itself; at 0 the transform is the logarithm. Means and predictions
    on the new columns are also given in the original units. Later intervals treat λ as known.
    """

    heading = "Box-Cox transform"
    methodology = "Columns were transformed as (x^λ - 1)/λ, with λ by maximum likelihood (Box and Cox 1964)."
    references = (bibliography.BOX_1964,)
    gives = {"lambda": "By column.", "lambda_ci": "By column, from the profile likelihood; open where it passes ±5."}
    check_names = ("power",)
    diagnostics = ("powers",)
    changes = "columns"
    transform = True
    example = """
        data: data/meltwater.csv
        transforms:
          - {type: boxcox, columns: concentration}
        steps:
          - {type: describe, columns: boxcox_concentration}
    """

    columns: Names = Field(description="The columns, which must be positive.")

    def needs(self) -> Needs:
        return Needs({"columns": Numbers(sign="positive", instead="`log`")}, missing="keep", least_rows=3)

    def run(self, data: Inputs) -> Result:
        from geopipe.stats.description.power_transform import best_power

        columns = data.columns()
        powers = [best_power(column.present, data.alpha) for column in data.track(columns, len(columns))]
        pairs = list(zip(columns, powers, strict=True))
        found = (f"{wording.estimate(power.estimate, power.ci, data.alpha)} for {c.title}" for c, power in pairs)
        check = Check("power", True, "Each λ is a maximum of the likelihood.")
        if stopped := [column.title for column, power in pairs if power.at_limit]:
            gist = f"For {wording.listing(stopped, 4)}, λ is at the end of the range searched"
            check = Check("power", False, gist, consequence="no usual power gives a normal distribution")
        level = wording.level(data.alpha)
        headings = ["Column", "λ", f"{level} low", f"{level} high"]
        errors = dict.fromkeys(headings[1:], [wording.error_of(power.estimate, power.ci) for power in powers])
        rows = [(column.title, power.estimate, *power.ci) for column, power in pairs]
        caption = "The powers. A power of 0 is the logarithm, and one of 1 changes nothing."
        return Result(
            f"The Box-Cox power λ is {wording.listing(found, 3)}.",
            {
                "lambda": {column.name: power.estimate for column, power in pairs},
                "lambda_ci": {column.name: power.ci for column, power in pairs},
            },
            checks=[check],
            notes=["Where an interval holds 0, `log` would do; where it holds 1, no transform is needed."],
            tables=[Table.of_rows("powers", caption, headings, rows, errors=errors)],
            added=[_transformed(data, column, power.estimate) for column, power in pairs],
        )


def _transformed(data: Inputs, column: Column, power: float) -> Column:
    import numpy as np

    from geopipe.dataset.variable import Rescaled

    if np.median(column.present) ** power < 1e-11:
        raise Refusal(
            f"With λ = {wording.number(power)}, every value of '{column.name}' becomes nearly -1/λ, and its digits "
            "are lost. Divide it by a typical value first, with `derive`.",
            "columns",
        )
    return data.rescaled(column, Rescaled("power", column.facts(), power), f"Box-Cox({column.title})")
