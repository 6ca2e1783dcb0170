"""The work of the `spherical` step."""

from __future__ import annotations

from typing import Any

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array
from geopipe.stats.directions.spherical import Cluster, angles, plane_of
from geopipe.steps import Inputs, Result, Table, Test
from geopipe.steps.directions.shared.uniformity import set_test
from geopipe.steps.directions.spherical import readings, sentences
from geopipe.steps.directions.spherical.attitudes import LINES, Attitudes, cone_name
from geopipe.steps.directions.spherical.figures import great_circle_figure, net_figure
from geopipe.steps.directions.spherical.pattern import Pattern, discern
from geopipe.steps.kit import bibliography

LEAST_CONTOURED = 20
SETS = "Sets were parted by k-means on the sphere, and taken as separate only where the readings thin out between them."
CONTOURS = "Densities were contoured by Kamb's (1959) method, with exponential smoothing (Vollmer 1995)."


def summarise(data: Inputs, axial: bool, count: int | None, contours: bool | None) -> Result:
    given = readings.read(data, axial)
    pattern, labels = discern(given, count, data.alpha)
    answer, finding = sentences.said(pattern, data.alpha)
    shares = wording.listing(f"{share:.3f}" for share in pattern.whole.fabric.eigenvalues)
    result = Result(
        finding,
        _values(pattern),
        wording.listing(dict.fromkeys(c.title for key, (c,) in data.chosen.items() if key != "color")),
        checks=sentences.checks(pattern, count is not None),
        detail=wording.paragraph(
            f"The orientation tensor's eigenvalues are {shares}." if axial else "", given.convention
        ),
        allowance=data.structure.judge(_departures(given.vectors, pattern, labels)),
        kept=pattern,
        answer=answer,
    )
    color = data.optional("color")
    by_set = color is None and labels is not None
    if labels is not None:
        names = [str(number) for number in range(1, len(pattern.means) + 1)]
        sets = data.new_classes("set", labels, names, label="Set", scale="nominal")
        color, result.added = color or sets, [sets] if count else []
        result.tables, result.methodology = [_table(pattern, names, data.alpha)], SETS
    set_test(result, _test(pattern), pattern.shape in ("cluster", "girdle"), data.alpha)
    contoured = axial and data.n >= LEAST_CONTOURED if contours is None else contours
    if contoured:
        result.methodology = wording.paragraph(result.methodology, CONTOURS)
        result.references = [bibliography.KAMB_1959, bibliography.VOLLMER_1995]
    level = wording.level(data.alpha)
    result.figures = {"net": lambda: net_figure(given.vectors, pattern, color, by_set, contoured, level)}
    if pattern.words.are_planes:
        result.figures["great_circles"] = lambda: great_circle_figure(given.vectors, pattern, color)
    return result


def _test(pattern: Pattern) -> Test:
    whole, words = pattern.whole, pattern.words
    found, name, df = (whole.fabric, "Bingham's test", 5) if whole.axial else (whole.fisher, "Rayleigh's test", 3)
    null = f"the {'pole' if words.are_planes else words.noun}s are spread evenly over the sphere"
    return Test(name, null, "they have a preferred orientation", found.p, "χ²", found.statistic, df)


def _mean_values(words: Attitudes, cluster: Cluster, cone: float | None, is_valid: bool) -> dict[str, Any]:
    alpha95 = cluster.cone(0.05) if is_valid else None
    return words.values(cluster.mean) | {"kappa": cluster.fisher.kappa, "alpha95": alpha95, "cone": cone}


def _values(pattern: Pattern) -> dict[str, Any]:
    whole, words, is_one = pattern.whole, pattern.words, pattern.shape == "cluster"
    values = _mean_values(words, whole, pattern.means[0].cone if is_one else None, is_one)
    values["eigenvalues"] = whole.fabric.eigenvalues
    if whole.axial:
        values["pole"] = LINES.values(pattern.axis) | ({"cone": pattern.axis_cone} if pattern.shape == "girdle" else {})
    if pattern.shape == "sets":
        values["sets"] = [
            {"n": mean.cluster.n} | _mean_values(words, mean.cluster, mean.cone, mean.cone is not None)
            for mean in pattern.means
        ]
    return values


def _departures(vectors: Array, pattern: Pattern, labels: Array | None) -> list[Array]:
    """How each row tilts the estimate, in two directions: what must be independent for its cone to hold."""
    clusters = [pattern.whole] if labels is None else [mean.cluster for mean in pattern.means]
    along = np.empty_like(vectors)
    for label, cluster in enumerate(clusters):
        rows = slice(None) if labels is None else labels == label
        along[rows] = vectors[rows] @ cluster.fabric.axes.T
    first, second, third = along.T
    if pattern.shape == "girdle":
        return [third * first, third * second]
    return [second * first, third * first]


def _table(pattern: Pattern, names: list[str], alpha: float) -> Table:
    words, means, cone = pattern.words, pattern.means, f"{cone_name(alpha)} (°)"
    headings = ["Trend (°)", "Plunge (°)"]
    rows: list[tuple[float, ...]] = [angles(mean.vector) for mean in means]
    if words.are_planes:
        headings = ["Strike (°)", "Dip (°)", "Dip direction (°)", "Pole's trend (°)", "Pole's plunge (°)"]
        rows = [(*plane_of(mean.vector), *angles(mean.vector)) for mean in means]
    cells: dict[str, Any] = {"Set": names, "n": [mean.cluster.n for mean in means]}
    cells |= dict(zip(headings, zip(*rows, strict=True), strict=True))
    cells |= {cone: [mean.cone for mean in means], "κ": [mean.cluster.fisher.kappa for mean in means]}
    tenths = dict.fromkeys([*headings, cone], [1.0] * len(means))
    caption = "The mean of each set." + (" Strikes follow the right-hand rule." if words.are_planes else "")
    return Table("sets", caption, cells, tenths, inferred=[cone], whole=True)
