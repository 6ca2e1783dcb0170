"""The work of the `discriminant` step."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.charts import separation as charts
from geopipe.charts.null import null_figure
from geopipe.dataset.column import Array
from geopipe.dataset.groups import Groups
from geopipe.stats import Undefined
from geopipe.stats.clusters import discriminant
from geopipe.stats.probability.discrete import clopper_pearson
from geopipe.steps import Answer, Check, Inputs, Refusal, Result, Table, Test
from geopipe.steps.clusters.shared.centers import Centers, as_one, sources
from geopipe.steps.kit import assumptions
from geopipe.steps.kit.results import Allowance

MOST_FULL_GROUPS = 50
MOST_QUADRATIC_WORK = 2e10  # rows × groups × columns²
JUDGED_COLUMNS = 10
BOX_LEVEL = 0.001  # the custom, since Box's test reacts to any departure from normality too
LEAST_DEPARTURE = 0.03  # as between two groups whose standard deviations differ by a quarter


def discriminate(data: Inputs) -> Result:
    groups, group, points = data.groups(), data.column("group"), data.matrix()
    model = _fit(data, points, groups)
    centers = Centers.of(data.columns(), model.means, model.sizes, points)
    allowance = _dependence(data, points, groups)
    predicted, how = _cross_validated(data, points, model, allowance)
    del points
    confusion = np.bincount(groups.codes * len(groups) + predicted, minlength=len(groups) ** 2).reshape(len(groups), -1)
    right = int(np.trace(confusion))
    interval, baseline = clopper_pearson(right, data.n, data.alpha), float(model.sizes.max() / data.n)
    statistic, null = model.rao()
    scores = model.scores()
    # What sets each group apart is only noise if the groups cannot be shown to differ.
    traits = centers.sentences([f"Group {name}" for name in groups.names]) if null.sf(statistic) <= data.alpha else ""
    reach = wording.inferred(f"; {wording.level(data.alpha)} interval {' to '.join(map(wording.percent, interval))}")
    against = "against" if interval[0] > baseline or allowance.withheld else "which is not clearly better than"
    accuracy = (
        f"{how}, {right:,} of {data.n:,} specimens ({wording.percent(right / data.n)}{reach}) are assigned to their "
        f"own {group.title}, {against} {wording.percent(baseline)} from always naming the largest "
        f"group.{_worst_confusion(confusion, groups.names)}"
    )
    separation = f"Wilks' Λ is {wording.number(model.wilks)}"
    if scores.shape[1] > 1:
        separation += (
            f", and the first of {scores.shape[1]} axes holds {wording.percent(model.explained[0])} of the separation"
        )
    values: dict[str, Any] = {
        "accuracy": right / data.n,
        "accuracy_ci": interval,
        "baseline": baseline,
        "confusion": {
            name: {other: n for other, n in zip(groups.names, row, strict=True) if n or len(row) <= MOST_FULL_GROUPS}
            for name, row in zip(groups.names, confusion.tolist(), strict=True)
        },
        "wilks": model.wilks,
        "explained": model.explained,
        "centers": centers.by_name(groups.names),
    }
    if not how:
        values |= {"accuracy": None, "confusion": None}
    hypotheses = f"the groups of {group.title} have the same centre", "at least two differ"
    added = [data.blended(str(n), axis, label=f"LD{n}", scale="interval") for n, axis in enumerate(scores.T, 1)]
    # With the group's own codes, each level keeps its colour.
    codes, names = np.array(groups.colors)[predicted], group.as_labels().names.tolist()
    added.append(data.new_classes("predicted", codes, names, label=f"Predicted {group.title}"))
    residuals = model.residuals @ model.axes[:, 0]
    return Result(
        wording.paragraph(accuracy if how else "", f"{separation}."),
        values,
        f"{group.title} from {sources(data.columns())}",
        Test("Rao's F-test", *hypotheses, null.sf(statistic), "F", statistic, (null.df1, null.df2)),
        [
            _equal_covariance(model, data.alpha),
            assumptions.normality(
                {"the scores within the groups": residuals},
                lambda: "The cross-validated accuracy does not assume it.",
            ),
        ],
        detail=traits,
        tables=[
            *([_confusion_table(confusion, groups, group.title)] if how else []),
            centers.table("group", groups.names),
            _axes(data, model),
        ],
        figures={
            "scores": lambda: charts.discriminant_figure(scores, model.explained, group, groups, predicted),
            "null": lambda: null_figure(null, "F", statistic, data.alpha, "greater"),
        },
        added=added,
        allowance=allowance,
        answer=_answer(data, values, how),
    )


def _answer(data: Inputs, values: dict[str, Any], how: str) -> Answer:
    group, subject = data.column("group"), as_one(data.columns())
    groups = wording.plural(group.title)
    unproven = f"No difference in {subject} between the {groups} is shown"
    if not how:
        return Answer(f"The {groups} differ in {subject}", unproven=unproven)
    assigned = f"{wording.percent(values['accuracy'], 2)} of the specimens are assigned correctly in cross-validation"
    guess = f"{wording.percent(values['baseline'], 2)} by guessing"
    estimate = f"{assigned}, against {guess}"
    if values["accuracy_ci"][0] > values["baseline"]:
        return Answer(
            f"{wording.capitalised(subject)} tells the {groups} apart", f": {estimate}", "", unproven, estimate
        )
    return Answer(f"The {groups} differ in {subject}", f", but overlap: {estimate}", "", unproven, estimate)


def _dependence(data: Inputs, points: Array, groups: Groups) -> Allowance:
    """By the columns themselves: the axes are chosen to hide what the rows of a group share."""
    members = [groups.codes == code for code in range(1, min(len(groups), MOST_FULL_GROUPS))]
    return data.structure.judge(list(points.T[:JUDGED_COLUMNS]), members)


def _cross_validated(
    data: Inputs, points: Array, model: discriminant.Discriminant, allowance: Allowance
) -> tuple[Array, str]:
    """Each row's predicted group; and how it was found, or nothing where the accuracy would flatter the rule."""
    nests = data.structure.nests
    if allowance.withheld and not data.withheld and nests and data.structure.units_are_unrelated:
        with suppress(Undefined):
            predicted = discriminant.leave_units_out(points, model.labels, nests[0].codes)
            return predicted, f"With each of the {data.structure.relations.units(nests[0])} left out in turn"
    valid = not (allowance.withheld or data.withheld)
    return discriminant.leave_one_out(model), "In leave-one-out cross-validation" if valid else ""


def _fit(data: Inputs, points: Array, groups: Groups) -> discriminant.Discriminant:
    width = points.shape[1]
    if data.n <= width + len(groups):
        raise Refusal(
            f"With {wording.count(width, 'column')} and {len(groups):,} groups it needs at least "
            f"{width + len(groups) + 1:,} rows, but has {data.n:,}. Use fewer columns, such as the first axes of a "
            "`pca`, or `permanova`.",
            "columns",
        )
    try:
        return discriminant.fit(points, groups.codes)
    except discriminant.Degenerate as degenerate:
        names = sources([data.columns()[at] for at in degenerate.columns], 8)
        if len(degenerate.columns) == 1:
            raise Refusal(f"Within every group, there is no variation in {names}. Leave it out.", "columns") from None
        raise Refusal(
            f"Within the groups, {names} are constant or exactly collinear: one follows from the others. Leave one "
            "out.",
            "columns",
        ) from None


def _worst_confusion(confusion: Array, names: list[str]) -> str:
    errors = confusion - np.diag(np.diag(confusion))
    if not errors.any():
        return ""
    true, taken = divmod(int(np.argmax(errors)), len(names))
    text = (
        f" {'A common' if (errors == errors.max()).sum() > 1 else 'The commonest'} mistake is {names[true]} taken for "
        f"{names[taken]} ({errors.max():,} of {confusion[true].sum():,})"
    )
    missed = [name for name, right in zip(names, np.diag(confusion), strict=True) if not right]
    return f"{text}, and no specimen of {wording.listing(missed, 3, 'or')} is recognised." if missed else f"{text}."


def _confusion_table(confusion: Array, groups: Groups, title: str) -> Table:
    shares = 100 * np.diag(confusion) / groups.sizes
    rows = [[name, share, *row] for name, share, row in zip(groups.names, shares, confusion.tolist(), strict=True)]
    caption = f"True {title} (rows) against {title} assigned in cross-validation (columns)."
    return Table.of_rows("confusion", caption, [title, "Correct (%)", *groups.names], rows)


def _axes(data: Inputs, model: discriminant.Discriminant) -> Table:
    coefficients = model.coefficients
    overall = model.sizes @ model.means / data.n
    columns: dict[str, list[str] | list[float | None]] = {"Column": [c.heading for c in data.columns()] + ["Constant"]}
    for number, axis in enumerate(coefficients.T, 1):
        columns[f"LD{number}"] = [*axis.tolist(), float(-overall @ axis)]
        columns[f"LD{number}, standardised"] = [*(axis * model.spreads).tolist(), None]
    caption = "The coefficients that give each axis's scores, and the same for each within-group standard deviation."
    return Table("coefficients", caption, columns)


def _equal_covariance(model: discriminant.Discriminant, alpha: float) -> Check:
    shapes = discriminant.shapes(model)
    if shapes is None:
        return Check("equal_covariance", True, "The groups have too few rows to compare their covariances.")
    figures = f"Box's M test, {wording.statistic('χ²', shapes.statistic, shapes.df)}, {wording.p_value(shapes.p)}"
    if shapes.p >= BOX_LEVEL or shapes.departure < LEAST_DEPARTURE:
        return Check("equal_covariance", True, f"No difference in covariance that matters was found ({figures}).")
    p, opinion = discriminant.johansen_p(model, shapes), ""
    work = model.residuals.size * len(model.sizes) * len(model.whitener)
    if len(shapes.inverse_roots) == len(model.sizes) and work <= MOST_QUADRATIC_WORK:
        accuracy = float(np.mean(discriminant.quadratic_leave_one_out(model, shapes) == model.labels))
        opinion = f"A quadratic rule assigns {wording.percent(accuracy)} correctly."
    return Check(
        "equal_covariance",
        False,
        "The groups differ in spread or shape",
        figures,
        opinion=wording.paragraph(wording.second_opinion("Johansen's test, which allows for this,", p, alpha), opinion),
        other_p=p,
    )
