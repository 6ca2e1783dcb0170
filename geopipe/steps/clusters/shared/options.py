"""What the steps of this family declare alike."""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from geopipe.steps import Classes, Color, Names, Needs, Numbers, Step
from geopipe.steps.kit.needs import Role

Distance = Literal["euclidean", "manhattan", "canberra", "braycurtis"]
ClusterCount = Annotated[int, Field(ge=2, le=200)]
DEFAULT_COUNTS = (2, 3, 4, 5, 6, 7, 8)

CLUSTER_VALUES = {
    "sizes": "The rows in each cluster. Clusters are numbered from 1 by falling size, ties by first row.",
    "silhouette": "The mean silhouette width, from -1 to 1; a row alone in its cluster counts as 0.",
    "separate_groups": (
        "How many sets of clusters are parted by gaps in density; 1 means that no gap was found. A gap is a "
        "stretch of the line through two neighbouring centres that is clearly sparser than those on both sides, or "
        "the dip in a mixture of two normal groups, 3 standard deviations apart or more, that fits the rows on that "
        "line better than any normal, flat, skewed or heavy-tailed cloud. With 500 rows, and 100 for each column, "
        "Fisher's discriminant line is tried too. One "
        "continuous spread shows one in up to about 5% of samples, or more often if it is strongly curved."
    ),
    "centers": (
        "`centers.<cluster>.<measured column>`: each cluster's mean, taken back to the original units; a composition "
        "is closed to 100. The report gives trace elements as factors instead."
    ),
    "crosstab": "With `compare`, `crosstab.<cluster>.<class>`: the rows that they share.",
    "adjusted_rand": "With `compare`, their agreement: 1 if they are the same, and about 0 by chance.",
}


def distance_name(distance: str) -> str:
    from geopipe.stats.clusters.distances import NAMES

    return NAMES[distance]


def distance_needs(distance: Distance, others: dict[str, Role], columns: Numbers) -> Needs:
    """Bray-Curtis and Canberra distances are ratios of amounts: no log-ratios, and an absent taxon does no harm."""
    if distance in ("euclidean", "manhattan"):
        roles = {"columns": replace(columns, coordinates="clr")} | others
        return Needs(roles, least_rows=3, closure="geometry", distances=True)
    if distance == "canberra":
        return Needs({"columns": replace(columns, constant=True)} | others, least_rows=3, closure="canberra")
    return Needs({"columns": replace(columns, constant=True, sign="nonnegative")} | others, least_rows=3)


class Clustering(Step):
    changes = "columns"

    columns: Names = Field(description="The columns, or a composition, which is taken in clr coordinates.")
    compare: str | None = Field(None, description="A column of known classes, to tabulate against the clusters.")
    color: str | None = Field(None, description="A column, or an earlier step's clusters, to colour the figures by.")

    def promises(self) -> list[str]:
        return [f"{self.prefix}_cluster"]

    def cluster_needs(self, distance: Distance = "euclidean") -> Needs:
        return distance_needs(
            distance, {"compare": Classes(optional=True, most_levels=1000), "color": Color()}, Numbers()
        )
