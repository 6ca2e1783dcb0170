from __future__ import annotations

from pydantic import Field

from geopipe.steps import Classes, Inputs, ListOf, Names, Needs, Numbers, Result, Step
from geopipe.steps.kit import bibliography
from geopipe.steps.kit.needs import RANK_TEST

MOST_GROUPS = 1_000


class Discriminant(Step):
    """Find the linear combinations of the columns that best tell known groups apart, and how well they do.

    Priors are the groups' shares of the rows. Accuracy is by leave-one-out: each row is classified by a rule fitted
    without it. The result does not depend on the columns' units, so they need no `zscore`. It adds the canonical axes
    `<id>_1`, `<id>_2`, ..., scaled to a within-group variance of 1 and with their largest standardised coefficient
    positive, and `<id>_predicted`, each row's leave-one-out group.

    Nested rows that resemble each other are left out a whole unit at a time, and get no test. Groups made from
    the same columns, and rows that are alike along an order or on a map, get no accuracy either.

    Each group needs two rows, and the rows must outnumber the columns and groups together.
    """

    heading = "Discriminant analysis"
    methodology = (
        "Groups were separated by linear discriminant analysis (Fisher 1936) with priors from the group sizes. "
        "Accuracy was estimated by leave-one-out (Lachenbruch and Mickey 1968), and Wilks' Λ was tested by Rao's "
        "(1951) F approximation."
    )
    references = (
        bibliography.FISHER_1936,
        bibliography.LACHENBRUCH_1968,
        bibliography.RAO_1951,
    )
    gives = {
        "accuracy": "The fraction of rows that leave-one-out puts in their own group.",
        "accuracy_ci": "Its Clopper-Pearson interval, which is approximate since the predictions share their data.",
        "baseline": "The accuracy of always naming the largest group.",
        "confusion": "`confusion.<true>.<predicted>`: rows. With over 50 groups, the zeros are left out.",
        "wilks": "Wilks' Λ: the share of the variation that the groups leave unexplained.",
        "explained": "Each axis's fraction of the separation between the groups.",
        "centers": "`centers.<group>.<measured column>`: each group's mean, taken back to the original units.",
        "p": "Of Rao's F for Wilks' Λ.",
    }
    figure_names = ("scores", "null")
    diagnostics = ("null",)
    check_names = ("equal_covariance", "normality")
    changes = "columns"
    example = """
        data: data/iris.csv
        steps:
          - {id: rule, type: discriminant, columns: sepal_length..petal_width, group: species}
    """

    columns: Names = Field(description="The columns, or a composition, which is taken in ilr coordinates.")
    group: str = Field(description="The column of known groups.")
    levels: ListOf[str] | None = Field(None, min_length=2, description="The groups to use, in order. Default: all.")

    def needs(self) -> Needs:
        group = Classes(levels=self.levels, least_levels=2, most_levels=MOST_GROUPS, least_rows=2)
        columns = Numbers(coordinates="ilr", instead=RANK_TEST)
        return Needs({"columns": columns, "group": group}, least_rows=4, closure="geometry")

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.clusters.discriminant.analysis import discriminate

        return discriminate(data)
