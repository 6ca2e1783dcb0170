from __future__ import annotations

from pydantic import Field

from geopipe.steps import Inputs, ListOf, Needs, Result, Table
from geopipe.steps.clusters.shared.options import CLUSTER_VALUES, DEFAULT_COUNTS, ClusterCount, Clustering
from geopipe.steps.kit import bibliography


class KMeans(Clustering):
    """Divide the rows into k compact clusters, and say how distinct they are and what sets each apart.

    It minimises the sum of squared distances from each row to its cluster's mean, so put `zscore`, `log` or `clr`
    first unless the columns are alike in scale. It adds `<id>_cluster`.

    Up to 20,000 rows, everything uses every row. Past that, the starts are made on a weighted sample of about 10,000
    and silhouettes come from a sample of about 5,000; the k that is chosen is then refined on every row. The report
    says so.
    With 8 rows or fewer, every partition is tried in place of the starts.
    """

    heading = "k-means clusters"
    methodology = (
        "Rows were clustered by k-means (Lloyd 1982), keeping the best of its k-means++ starts (Arthur and "
        "Vassilvitskii 2007), and the clusters were judged by their silhouettes (Rousseeuw 1987)."
    )
    references = (
        bibliography.LLOYD_1982,
        bibliography.ARTHUR_2007,
        bibliography.ROUSSEEUW_1987,
    )
    gives = {
        "k": "The number of clusters.",
        "inertia": "The within-cluster sum of squares.",
        "silhouettes": "`silhouettes.<k>`: the mean silhouette width for each k that was tried.",
        **CLUSTER_VALUES,
    }
    figure_names = ("components", "silhouette", "choice")
    diagnostics = ("silhouette", "choice", "fit")
    example = """
        data: data/iris.csv
        steps:
          - {id: z, type: zscore, columns: sepal_length..petal_width}
          - {id: groups, type: kmeans, columns: z, k: [2, 3, 4], compare: species}
    """

    k: ListOf[ClusterCount] = Field(
        list(DEFAULT_COUNTS),
        min_length=1,
        max_length=30,
        description="The number of clusters, or a list from which the best mean silhouette is chosen.",
    )
    starts: int = Field(10, ge=1, le=1000, description="How many random starts to try for each k.")

    def needs(self) -> Needs:
        return self.cluster_needs()

    def run(self, data: Inputs) -> Result:
        from geopipe.charts.clusters import choice_figure
        from geopipe.stats.clusters import kmeans
        from geopipe.stats.clusters.choice import best_count, search
        from geopipe.steps.clusters.shared import partition

        points = data.matrix(copy=False)
        counts = partition.possible_counts(points, self.k)
        solutions, widths, total = search(points, counts, self.starts, int(data.rng.integers(2**63)), data.track)
        means = {k: found.mean for k, found in widths.items()}
        best = best_count(means)
        found, solution = widths[best], solutions[best]

        choice = ""
        if len(counts) > 1:
            choice = f"Of {partition.counts_phrase(counts)} clusters, {best} have the highest mean silhouette"
            choice += ", so more may do better still." if best == max(self.k) else "."
        result = partition.describe(data, points, solution.labels, found, choice=choice)
        by_count = {str(k): mean for k, mean in means.items()}
        result.values = {"k": best, "inertia": solution.inertia, "silhouettes": by_count} | result.values
        result.figures = {name: result.figures[name] for name in ("components", "silhouette")}
        if len(counts) > 1:
            result.figures["choice"] = lambda: choice_figure(means, best)
        rows = [(k, means[k], one.inertia, 100 * (1 - one.inertia / total)) for k, one in solutions.items()]
        headings = ["k", "Mean silhouette", "Within-cluster sum of squares", "Variance between clusters (%)"]
        result.tables.append(Table.of_rows("fit", "How well each number of clusters fits.", headings, rows))
        if skipped := sorted(set(self.k) - set(counts)):
            result.notes.append(f"There are too few distinct rows to try k = {partition.counts_phrase(skipped)}.")
        if data.n <= kmeans.MOST_ROWS_SEARCHED:
            result.notes.append("With so few rows, every partition was tried in place of random starts.")
        if data.n > kmeans.MOST_ROWS_IN_STARTS:
            result.notes.append(
                f"The starts were made on a weighted random sample of about {kmeans.SAMPLED_ROWS:,} rows, and the best "
                f"of the chosen k was refined on all {data.n:,}."
            )
        if found.sampled:
            result.detail += f" Silhouettes and gaps were judged on a random sample of {len(found.rows):,} rows."
        return result
