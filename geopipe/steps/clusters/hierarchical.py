from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Literal, Self

from pydantic import Field, model_validator

from geopipe import wording
from geopipe.steps import Inputs, Needs, Result, Table
from geopipe.steps.clusters.shared.options import (
    CLUSTER_VALUES,
    DEFAULT_COUNTS,
    ClusterCount,
    Clustering,
    Distance,
    distance_name,
)
from geopipe.steps.kit import bibliography

if TYPE_CHECKING:
    from geopipe.dataset.column import Array

LINKAGES = {
    "average": "average linkage (UPGMA)",
    "single": "single linkage",
    "complete": "complete linkage",
    "weighted": "weighted linkage (WPGMA)",
    "centroid": "centroid linkage (UPGMC)",
    "median": "median linkage (WPGMC)",
    "ward": "Ward's linkage",
}
BY_CENTROIDS = ("ward", "centroid", "median")
MOST_ROWS, MOST_TABLED_ROWS = 50_000, 20_000  # a table of distances takes 4n² bytes
LISTED_MERGES = 30


METHOD = (
    "Rows were clustered hierarchically{} (Müllner 2013). The tree was judged by its cophenetic correlation (Sokal "
    "and Rohlf 1962), and its cuts by their silhouettes (Rousseeuw 1987)."
)


class Hierarchical(Clustering):
    """Merge the rows into a tree, the most alike first, and cut it into k clusters.

    With `k`, it undoes the last k - 1 merges and adds `<id>_cluster`. Without, it says which cut looks best. Heights
    are distances, as in SciPy: `ward` is R's `ward.D2`, and `centroid` and `median` are the root of R's heights on
    squared distances. Canberra distance is the sum of |x - y| / (|x| + |y|), with 0/0 as 0.

    With Euclidean distance, `ward`, `centroid`, `median` and `single` take up to 50,000 rows in little memory. The
    rest hold every distance, and take up to 20,000 rows (1.5 GiB). Nothing is sampled.
    """

    heading = "Hierarchical clusters"

    methodology = METHOD.format("")
    references = (bibliography.MULLNER_2013, bibliography.SOKAL_1962, bibliography.ROUSSEEUW_1987)
    gives = {
        "heights": "Of the last 30 merges at most, in merge order.",
        "cophenetic": "The correlation between the rows' distances and the heights at which they join.",
        "silhouettes": "Without `k`, `silhouettes.<k>`: the mean silhouette width of the cuts into 2 to 8 clusters.",
        **CLUSTER_VALUES,
    }
    figure_names = ("dendrogram", "silhouette", "components", "choice")
    diagnostics = ("silhouette", "choice", "merges")
    example = """
        data:
          path: data/hongite.csv
          compositions:
            minerals: [albite, blandite, cornite, daubite, endite]
        steps:
          - {id: tree, type: hierarchical, columns: minerals, linkage: ward, k: 3}
    """

    k: ClusterCount | None = Field(None, description="The number of clusters to cut the tree into.")
    linkage: Literal["average", "single", "complete", "weighted", "centroid", "median", "ward"] = Field(
        "average", description="How the distance between two clusters is measured."
    )
    distance: Distance = Field("euclidean", description="Between rows. `braycurtis` takes parts as they are.")

    @model_validator(mode="after")
    def _options_agree(self) -> Self:
        if self.linkage in BY_CENTROIDS and self.distance != "euclidean":
            raise ValueError(
                f"`linkage: {self.linkage}` works with centroids, which only Euclidean distance has. Use `linkage: "
                "average`, or Euclidean distance after `hellinger`, `clr` or `zscore`."
            )
        if self.compare and not self.k:
            raise ValueError("`compare` needs clusters to compare. Give `k`.")
        return self

    def _method(self, metric: str) -> str:
        return f"{LINKAGES[self.linkage]} on {distance_name(metric)} distances"

    def describe_method(self) -> str:
        return METHOD.format(f", by {self._method(self.distance)}")

    def promises(self) -> list[str]:
        return super().promises() if self.k else []

    def needs(self) -> Needs:
        lean = self.distance == "euclidean" and self.linkage in (*BY_CENTROIDS, "single")
        instead = "" if lean else f"`linkage: ward` takes {MOST_ROWS:,}, and "
        return replace(
            self.cluster_needs(self.distance),
            takes_distances=True,
            most_rows=MOST_ROWS if lean else MOST_TABLED_ROWS,
            instead=f"Its cost grows with the square of the rows; {instead}`kmeans` takes millions.",
        )

    def run(self, data: Inputs) -> Result:
        from geopipe.charts.dendrogram import MOST_NAMED_LEAVES, dendrogram_figure
        from geopipe.stats.clusters import silhouettes, trees
        from geopipe.steps.clusters.shared import partition

        points, metric = data.points(self.distance)
        counts = partition.possible_counts(points, [self.k] if self.k else DEFAULT_COUNTS)
        merges = trees.agglomerate(points, self.linkage, metric)
        partitions = trees.cuts(merges, counts)
        widths = silhouettes.silhouettes(points, partitions, metric, data.track)
        if self.k:
            result = partition.describe(data, points, partitions[0], widths[0], metric)
        else:
            result = partition.suggest(data, points, dict(zip(counts, widths, strict=True)), metric)
        cophenetic = trees.cophenetic(points, merges, metric, data.track)
        result.finding = wording.paragraph(result.finding, self._fidelity(cophenetic, self._method(metric)))
        result.values = {"heights": merges[-LISTED_MERGES:, 2], "cophenetic": cophenetic} | result.values
        result.tables.append(_last_merges(merges))
        if (merges[1:, 2] < merges[:-1, 2] * (1 - 1e-9)).any():
            result.notes.append("Some merges lie lower than earlier ones, as this linkage allows, so branches cross.")
        if self.linkage == "single":
            result.notes.append("Silhouettes and gaps favour compact clusters, and undervalue long or curved ones.")
        names = data.rows.names() if data.n <= MOST_NAMED_LEAVES else None
        height = f"{wording.capitalised(distance_name(metric))} distance, by {LINKAGES[self.linkage]}"
        labels, color = partitions[0] if self.k else None, data.optional("color")
        result.figures = {
            "dendrogram": lambda: dendrogram_figure(merges, height, names, labels, color)
        } | result.figures
        if metric == "given":
            result.methodology, result.references = METHOD.format(f", by {LINKAGES[self.linkage]}"), [*self.references]
            result.own_method = True
        return result

    def _fidelity(self, cophenetic: float | None, method: str) -> str:
        if cophenetic is None:
            return f"By {method}, all the rows join at one height, so the tree shows no hierarchy."
        grade = "well" if cophenetic >= 0.85 else "fairly well" if cophenetic >= 0.7 else "only roughly"
        return (
            f"The tree, by {method}, represents those distances {grade} (cophenetic correlation "
            f"{wording.fraction(cophenetic)})."
        )


def _last_merges(merges: Array) -> Table:
    last = merges[::-1][:LISTED_MERGES]
    columns: dict[str, list[int] | Array] = {
        "Clusters left": list(range(1, len(last) + 1)),
        "Height": last[:, 2],
        "Rows joined": last[:, 3].astype(int),
    }
    return Table("merges", "The last merges, from the top of the tree down.", columns)
