"""What is said of a partition, whichever method found it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from geopipe import wording
from geopipe.charts import clusters as charts
from geopipe.dataset import lineage
from geopipe.dataset.column import Array
from geopipe.stats.clusters.choice import best_count
from geopipe.stats.clusters.gaps import separation
from geopipe.stats.clusters.partitions import adjusted_rand, distinct_rows, group_means
from geopipe.stats.clusters.silhouettes import Silhouettes
from geopipe.steps import Inputs, Refusal, Result, Table
from geopipe.steps.clusters.shared.centers import Centers, sources
from geopipe.steps.clusters.shared.distinctness import Distinctness

MATCHES = ((0.8, "closely match"), (0.3, "partly match"), (0.05, "weakly match"), (-2, "hardly match"))


def possible_counts(points: Array, wanted: Sequence[int]) -> list[int]:
    """Those numbers of clusters that these rows allow."""
    distinct = distinct_rows(points, max(wanted))
    if distinct < 2:
        raise Refusal("All the rows are the same in these columns, so there is nothing to cluster.", "columns")
    if counts := sorted({k for k in wanted if k <= min(distinct, len(points) - 1)}):
        return counts
    rows = f"only {distinct} distinct rows" if distinct < min(len(points), *wanted) else f"{len(points)} rows"
    raise Refusal(f"With {rows}, `k` can be at most {min(distinct, len(points) - 1)}, not {min(wanted)}.", "k")


def counts_phrase(counts: Sequence[int]) -> str:
    run = len(counts) > 2 and counts[-1] - counts[0] == len(counts) - 1
    return f"{counts[0]} to {counts[-1]}" if run else wording.listing(counts)


def judge(data: Inputs, points: Array, found: Silhouettes, distance: str) -> Distinctness:
    shares = any(getattr(lineage.root(column).origin, "kind", "") == "root_share" for column in data.columns())
    return Distinctness(found, separation(points[found.rows], found, distance), shares or distance == "braycurtis")


def describe(
    data: Inputs, points: Array, labels: Array, found: Silhouettes, distance: str = "euclidean", choice: str = ""
) -> Result:
    """`choice` says how the number of clusters was chosen."""
    names = [str(number) for number in range(1, len(found.sizes) + 1)]
    verdict = judge(data, points, found, distance)
    clusters = data.new_classes("cluster", labels, names, label="Cluster")
    named = len(points) <= charts.MOST_NAMED_BARS
    result = Result(
        wording.paragraph(verdict.sentences, choice),
        {"sizes": found.sizes, "silhouette": found.mean, "separate_groups": verdict.groups},
        sources(data.columns()),
        figures={"silhouette": lambda: charts.silhouette_figure(found, data.rows.names() if named else None)},
        added=[clusters],
    )
    contrast = ""
    if distance != "given":  # a table of distances has no measurements to take the centre of
        means = group_means(points, labels)
        centers = Centers.of(data.columns(), means, found.sizes, points[found.rows])
        result.values["centers"], result.tables = centers.by_name(names), [centers.table("cluster", names)]
        contrast = f"They differ most in {centers.telling()}." if verdict.groups > 1 else ""
        result.detail = centers.sentences([f"Cluster {name}" for name in names])
        result.figures["components"] = lambda: charts.components_figure(
            points, means, found.sizes, clusters, data.optional("color")
        )
    match = _compare(result, data, labels, names) if data.has("compare") else ""
    result.finding = wording.paragraph(result.finding, match)
    result.answer = replace(verdict.answer, more=match or contrast)
    return result


def suggest(data: Inputs, points: Array, cuts: Mapping[int, Silhouettes], distance: str) -> Result:
    """For a tree that the recipe does not cut."""
    means = {k: found.mean for k, found in cuts.items()}
    best = best_count(means)
    verdict = judge(data, points, cuts[best], distance)
    choice = f"Of the cuts into {counts_phrase(list(cuts))} clusters, this has the highest mean silhouette."
    return Result(
        wording.paragraph(verdict.sentences, choice if len(cuts) > 1 else ""),
        {"silhouettes": {str(k): mean for k, mean in means.items()}, "separate_groups": verdict.groups},
        sources(data.columns()),
        notes=[f"Give `k: {best}` to describe these clusters, and to add them to the table."],
        figures={"choice": lambda: charts.choice_figure(means, best)} if len(cuts) > 1 else {},
        answer=verdict.answer,
    )


def _compare(result: Result, data: Inputs, labels: Array, names: list[str]) -> str:
    """Adds the table of clusters against known classes. Returns a sentence on how well they agree."""
    column = data.column("compare")
    classes = data.groups("compare")
    width = len(classes) + 1
    counts = np.bincount(labels.astype(int) * width + classes.codes + 1, minlength=len(names) * width)
    counts = counts.reshape(-1, width)[:, 1:]
    rows = dict(zip(names, counts.tolist(), strict=True))
    result.values["crosstab"] = {name: dict(zip(classes.names, row, strict=True)) for name, row in rows.items()}
    caption = f"Rows in each cluster, by {column.title}."
    cells = [[name, *row] for name, row in rows.items()]
    result.tables.append(Table.of_rows("crosstab", caption, ["Cluster", *classes.names], cells))
    if unknown := data.n - int(counts.sum()):
        result.notes.append(f"The comparison leaves out {wording.count(unknown, 'row')} with no {column.title}.")
    index = adjusted_rand(counts) if len(classes) > 1 else None
    if index is None:
        return ""
    result.values["adjusted_rand"] = index
    if index > 1 - 1e-12:
        return f"The clusters match {column.title} exactly."
    match = next(words for least, words in MATCHES if index > least)
    return f"The clusters {match} {column.title} (adjusted Rand index {wording.fraction(index)}; chance gives 0)."
