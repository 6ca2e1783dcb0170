from __future__ import annotations

from dataclasses import replace

from pydantic import Field

from geopipe.steps import Classes, Inputs, ListOf, Names, Needs, Numbers, Result, Step
from geopipe.steps.clusters.shared.options import Distance, distance_name, distance_needs
from geopipe.steps.kit import bibliography
from geopipe.steps.kit.needs import RANK_TEST

MOST_TABLED_ROWS = 10_000  # a table of squared distances takes 8n² bytes
MOST_GROUPS, MOST_PAIRED_GROUPS = 1_000, 12


METHOD = (
    "Groups were compared by permutational multivariate analysis of variance (Anderson 2001){}, and their dispersions "
    "by the squared distances to their centroids (after Anderson 2006); where these differ, the test of Anderson et "
    "al. (2017) is given too."
)


class Permanova(Step):
    """Test whether groups differ in many columns at once, by shuffling their labels.

    Pseudo-F is the ratio of the mean squares between and within groups, taken from the distances between rows, as in
    vegan's `adonis2`. If b shuffles reach it, p = (b + 1)/(permutations + 1). Where rows are nested, groups of
    whole units are compared by the units' centroids, and other groups are shuffled within units.

    Groups that differ only in dispersion can also give a small p, so that is checked: by analysis of
    variance of the squared distances to the group centroids, each multiplied by n/(n - 1) of its group. (`betadisper`
    takes them unsquared, so its F differs.)

    With Euclidean distance, time is linear in the rows. The other distances take up to 10,000 rows (800 MB).
    """

    heading = "PERMANOVA"
    methodology = METHOD.format("")
    references = (
        bibliography.ANDERSON_2001,
        bibliography.ANDERSON_2006,
        bibliography.ANDERSON_2017,
    )
    gives = {
        "r2": "The fraction of the total sum of squares that lies between the groups.",
        "dispersion": "`dispersion.<group>`: the root-mean-square distance to its centroid, adjusted for its size.",
        "pairs": "With `pairwise`, `pairs.<a>.<b>`: `r2`, `statistic`, `p`, `p_adjusted` (Holm) and `reject`.",
        "p": "Of pseudo-F, by permutation.",
    }
    figure_names = ("map", "dispersion", "null")
    diagnostics = ("dispersion", "null")
    check_names = ("equal_dispersion", "resolution")
    example = """
        data: data/peat_mites.csv
        steps:
          - {type: permanova, columns: Brachy..Trimalc2, group: microrelief, distance: braycurtis}
    """

    columns: Names = Field(description="The columns, or a composition, which is taken in clr coordinates.")
    group: str = Field(description="The column of groups.")
    levels: ListOf[str] | None = Field(None, min_length=2, description="The groups to use, in order. Default: all.")
    distance: Distance = Field("euclidean", description="Between rows. `braycurtis` takes parts as they are.")
    permutations: int = Field(999, ge=9, le=99_999, description="How many times to shuffle the groups.")
    pairwise: bool = Field(False, description="Also test each pair of up to 12 groups, with Holm's adjustment.")

    def describe_method(self) -> str:
        settings = f"on {distance_name(self.distance)} distances with {self.permutations:,} permutations"
        return METHOD.format(f" {settings}")

    def needs(self) -> Needs:
        most = MOST_PAIRED_GROUPS if self.pairwise else MOST_GROUPS
        group = Classes(levels=self.levels, least_levels=2, most_levels=most)
        return replace(
            distance_needs(self.distance, {"group": group}, Numbers(constant=True, instead=RANK_TEST)),
            takes_distances=True,
            most_rows=None if self.distance == "euclidean" else MOST_TABLED_ROWS,
            instead="Euclidean distance, after `hellinger` or `clr`, takes any number.",
        )

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.clusters.permanova.analysis import compare_groups

        result = compare_groups(data, self.distance, self.permutations, self.pairwise)
        if data.distances is not None:
            method = METHOD.format(f" with {self.permutations:,} permutations")
            result.methodology, result.own_method = f"{method} {result.methodology}".rstrip(), True
            result.references += self.references
        return result
