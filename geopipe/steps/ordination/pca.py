from __future__ import annotations

from typing import TYPE_CHECKING, Any

from geopipe import wording
from geopipe.steps import Answer, Inputs, Needs, Result, Table
from geopipe.steps.kit import bibliography
from geopipe.steps.ordination.shared.base import Ordination, axis_names, score_columns

if TYPE_CHECKING:
    from geopipe.dataset.column import Array
    from geopipe.figures.spec import Figure
    from geopipe.stats.ordination.components import Components
    from geopipe.steps.ordination.shared.interpretation import Contrast, Originals

MOST_READ = 3
WORTH_A_HEADLINE = 0.1  # the second axis's share of the variance
MOST_TABULATED = 12
MOST_IN_VALUES = 50  # every axis of 500 columns would make results.json 9 MB


class Pca(Ordination):
    """Principal components: the uncorrelated directions in which the rows vary most.

    They are the eigenvectors of the covariance matrix. Columns are centred but not scaled, so put `zscore` first if
    their units differ. A composition given by its name is analysed in clr coordinates. The largest loading of each
    axis is positive, axes without variance are left out, and scores are added as `<id>_1`, `<id>_2`, ...

    An axis is described by the columns whose loading is at least half its largest. Two axes are called alike when their
    variances differ by less than √(2/n) of the larger (North's rule of thumb). Trace elements, and other parts whose
    units or names show that they are far from the whole, are described by ratios and factors, never as percentages.

    Three parts of a whole are drawn in the ternary diagram too. With `closure: ignore` their axes are straight there,
    and run out of it.
    """

    heading = "Principal components"
    methodology = (
        "Principal components were taken from the covariance matrix (Jolliffe 2002), compared with the broken-stick "
        "model (Jackson 1993), and drawn as a distance biplot (Gabriel 1971)."
    )
    references = (
        bibliography.GABRIEL_1971,
        bibliography.JACKSON_1993,
        bibliography.JOLLIFFE_2002,
    )
    gives = {
        "eigenvalues": "The variance along each axis.",
        "explained": "Each axis's fraction of the total variance.",
        "loadings": "By axis (1, 2, ..., up to 50) and then by column, or by part for a composition given by its name.",
        "original": "For the first three axes, `low` and `high`: the points one standard deviation either side of the "
        "centre, by measured column, in its units. Compositions are closed to 100; empty if their units differ.",
    }
    figure_names = ("biplot", "scree", "ternary")
    diagnostics = ("scree",)
    example = """
        data:
          path: data/skye_afm.csv
          compositions: {afm: [A, F, M]}
        steps:
          - {type: pca, columns: afm}
    """

    def needs(self) -> Needs:
        return self.euclidean_needs(least_rows=3)

    def run(self, data: Inputs) -> Result:
        import numpy as np

        from geopipe.charts.ordination import axis_labels
        from geopipe.stats.ordination.components import principal_components
        from geopipe.steps.compositions.shared import raw_parts
        from geopipe.steps.ordination.shared import drawing, interpretation

        columns, points = data.columns(), data.matrix(copy=False)
        found = principal_components(points)
        scores = found.scores(points, overwrite=points.flags.writeable)
        axes = axis_names("PC", scores)
        names, loadings = interpretation.by_part(columns, found.loadings)
        reaches = (found.loadings * np.sqrt(found.eigenvalues)).T[:MOST_READ]
        ends = interpretation.originals(
            columns, found.mean + np.array([0 * reaches[0], *(s * r for r in reaches for s in (-1, 1))])
        )
        keys = [column.name for column in columns]
        values = {
            "eigenvalues": found.eigenvalues,
            "explained": found.explained,
            "loadings": {
                str(k): dict(zip(keys, axis, strict=True))
                for k, axis in enumerate(found.loadings.T[:MOST_IN_VALUES].tolist(), 1)
            },
            "original": _original_values(ends) if ends else {},
        }
        figures = {
            "biplot": lambda: drawing.biplot(data, scores, axis_labels(found.explained[:2]), names, loadings),
            "scree": lambda: drawing.scree(found.explained, "variance", "Principal component", found.broken_stick),
        }
        if ends and ends.ternary:
            figures["ternary"] = lambda: _ternary(data, found, scores)
        elif self.closure and raw_parts.fill_a_triangle(data):
            figures["ternary"] = lambda: _raw_ternary(data, found)
        read = loadings.T[: min(max(_leading(found), 2), MOST_READ)]
        contrasts = [interpretation.Contrast.of(names, axis) for axis in read]
        return Result(
            _finding(found, data.n, contrasts, _changes(ends, names, read[0]) if ends else ""),
            values,
            tables=_tables(data, found, axes, ends),
            figures=figures,
            added=score_columns(data, scores, axes),
            detail=_how_many(found, data.n, len(read)),
            answer=_answer(found, data.n, contrasts),
        )


def _original_values(ends: Originals) -> dict[str, dict[str, dict[str, float]]]:
    names = [variable.name for variable in ends.variables]
    points = [dict(zip(names, point, strict=True)) for point in ends.values[1:].tolist()]
    pairs = zip(points[::2], points[1::2], strict=True)
    return {str(axis): {"low": low, "high": high} for axis, (low, high) in enumerate(pairs, 1)}


def _leading(found: Components) -> int:
    """How many axes stand above the broken stick."""
    return int((found.explained > found.broken_stick).argmin())


def _first_alike(found: Components, n: int) -> int:
    """The number of the first axis that is too like the next to have a direction of its own, or 0."""
    gaps = (1 - found.explained[1:] / found.explained[:-1]).tolist()
    return next((k for k, gap in enumerate(gaps, 1) if gap < (2 / n) ** 0.5), 0)


def _answer(found: Components, n: int, contrasts: list[Contrast]) -> Answer:
    shares, alike = found.explained, _first_alike(found, n)
    figures = f"PC1, {wording.percent(shares[0], 2)} of the variance; {wording.size(n)}"
    if alike == 1:
        return Answer("No one pattern leads", ": the first two components are too alike in size to tell apart", figures)
    more = ""
    if len(shares) > 1 and not _leading(found):
        more = "It hardly stands out from the rest."
    elif len(shares) > 1 and alike != 2 and (shares[1] >= WORTH_A_HEADLINE or _leading(found) > 1):
        more = f"The next is {contrasts[1].pattern} ({wording.percent(shares[1], 2)})."
    return Answer(f"The main pattern is {contrasts[0].pattern}", figures=figures, more=more)


def _finding(found: Components, n: int, contrasts: list[Contrast], changes: str) -> str:
    shares = found.explained
    return wording.paragraph(
        f"PC1 holds {wording.percent(shares[0])} of the variance ({wording.size(n)}) and {contrasts[0].clause}.",
        f"Moving from one standard deviation below its centre to one above takes {changes}." if changes else "",
        *(f"PC{k + 1} ({wording.percent(shares[k])}) {contrasts[k].clause}." for k in range(1, len(contrasts))),
    )


def _how_many(found: Components, n: int, read: int) -> str:
    """How many axes mean something, and how much of the variance the biplot shows."""
    axes, leading, alike = len(found.explained), _leading(found), _first_alike(found, n)
    if axes == 1:
        return "The specimens vary in no other direction."
    which = f"the first {leading} hold" if leading > 1 else "only the first holds" if leading else "none holds"
    said = [f"Of the {axes:,} axes, {which} more than a random split of the variance would give (broken stick)."]
    if axes > 2:
        said.append(f"The first two, which the biplot shows, hold {wording.percent(found.explained[:2].sum())}.")
    if 0 < alike <= read:
        said.append(f"PC{alike} and PC{alike + 1} are too alike in variance for this sample to fix their directions.")
    return wording.paragraph(*said)


def _changes(ends: Originals, names: list[str], weights: Array) -> str:
    """Of the columns that rise and fall most along the first axis, or for minor parts, of their ratio."""
    titles = [variable.title for variable in ends.variables]
    extremes = dict.fromkeys(int(at) for at in (weights.argmax(), weights.argmin()))
    strong = [names[at] for at in extremes if abs(weights[at]) >= 0.5 * abs(weights).max()]
    changes = []
    for at in (titles.index(name) for name in strong if name in titles):
        places = next((places for places in ends.minor if at in places), None)
        changes.append(ends.ratio_change(places, 1, 2) if places else ends.change(at, 1, 2))
    return wording.listing(dict.fromkeys(changes))


def _tables(data: Inputs, found: Components, axes: list[str], ends: Originals | None) -> list[Table]:
    shares = 100 * found.explained
    variances: dict[str, Any] = {
        "Axis": axes,
        "Variance": found.eigenvalues,
        "Share (%)": shares,
        "Cumulative (%)": shares.cumsum(),
        "Broken stick (%)": 100 * found.broken_stick,
    }
    weights = dict(zip(axes[:MOST_TABULATED], found.loadings.T, strict=False))
    cut = f", for the first {MOST_TABULATED} axes" if len(axes) > MOST_TABULATED else ""
    tables = [
        Table("variance", "The variance along each axis.", variances),
        Table(
            "loadings",
            f"Loadings, as vectors of unit length{cut}.",
            {"Column": [c.title for c in data.columns()]} | weights,
        ),
    ]
    if ends:
        headings = ["Centre", *(f"{axis} {side}1 SD" for axis in axes[:MOST_READ] for side in "−+")]
        caption = "The centre, and one standard deviation either way along each axis"
        tables.append(ends.table("original", caption, headings))
    return tables


def _ternary(data: Inputs, found: Components, scores: Array) -> Figure:
    import numpy as np

    from geopipe.charts.ordination import axis_labels
    from geopipe.steps.ordination.shared.drawing import ternary_curves

    reaches = 1.3 * np.abs(scores).max(axis=0)
    curves = {
        label: found.mean + np.outer(np.linspace(-reach, reach, 200), axis)
        for label, axis, reach in zip(axis_labels(found.explained), found.loadings.T, reaches, strict=False)
    }
    caption = "The principal axes, which are straight in log-ratios and curved here. They cross at the centre."
    return ternary_curves(data, caption, data.matrix(), curves)


def _raw_ternary(data: Inputs, found: Components) -> Figure:
    from geopipe.charts.ordination import axis_labels
    from geopipe.steps.compositions.shared import raw_parts

    axes = dict(zip(axis_labels(found.explained[:2]), found.loadings.T, strict=False))
    return raw_parts.straight_axes(data, found.mean, axes)
