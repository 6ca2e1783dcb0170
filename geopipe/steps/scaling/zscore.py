from __future__ import annotations

from pydantic import Field

from geopipe import wording
from geopipe.steps import Inputs, Names, Needs, Numbers, Refusal, Result, Step, Table


class ZScore(Step):
    """Standardise columns, adding `<id>_<column>` = (x - mean) / sd.

    With `by`, each level is standardised by itself, which levels batches or lithologies.
    """

    heading = "Standardisation"
    gives = {"center": "By column, the value that was subtracted.", "spread": "By column, the divisor."}
    diagnostics = ("constants",)
    changes = "columns"
    transform = True
    example = """
        data: data/trilobites.csv
        transforms:
          - {id: z, type: zscore, columns: [length, width]}
        steps:
          - {type: describe, columns: z}
    """

    columns: Names = Field(description="The columns.")
    robust: bool = Field(False, description="Use the median and 1.4826 times the median absolute deviation.")

    def describe_method(self) -> str:
        basis = "their median and 1.4826 MAD" if self.robust else "their mean and standard deviation"
        return f"Columns were standardised by {basis}."

    def needs(self) -> Needs:
        return Needs({"columns": Numbers(instead="`log`")}, missing="keep", least_rows=2)

    def run(self, data: Inputs) -> Result:
        from geopipe.dataset.variable import Rescaled
        from geopipe.stats.description import summary

        added, centers, spreads = [], {}, {}
        for column in data.columns():
            values = column.present
            if self.robust:
                center, spread = summary.median_and_spread(values)
            else:
                moments = summary.moments(values)
                center, spread = moments.mean, moments.sd
            if not spread:
                message = (
                    f"Over half of '{column.name}' is {wording.exact(center)}, so it has no robust spread. Remove "
                    "`robust`."
                )
                raise Refusal(message, "robust")
            centers[column.name], spreads[column.name] = center, spread
            added.append(
                data.rescaled(column, Rescaled("linear", column.facts(), center, spread), f"z({column.title})")
            )
        titles = [column.title for column in data.columns()]
        rows = list(zip(titles, centers.values(), spreads.values(), strict=True))
        table = Table.of_rows(
            "constants", "The centre and spread of each column.", ["Column", "Centre", "Spread"], rows
        )
        finding = f"Standardised {wording.listing(titles)}{', robustly' if self.robust else ''}."
        return Result(finding, {"center": centers, "spread": spreads}, tables=[table], added=added)
