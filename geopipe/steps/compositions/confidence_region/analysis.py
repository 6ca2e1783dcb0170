"""The work of `confidence_region`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from geopipe import wording
from geopipe.dataset import log_ratios
from geopipe.dataset.column import Array
from geopipe.stats.compositions import regions
from geopipe.steps.compositions.confidence_region.region_figures import RegionFigures
from geopipe.steps.compositions.shared import shares
from geopipe.steps.kit import minor_parts
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.results import Check, Result, Table

CHECKED_AXES = 10
MOST_WORDED = 4
NULLS = {"prediction": "comes from the same population", "mean": "is the population's centre"}
# Of a point inside the region, and of one outside it.
MEANINGS = {
    "prediction": ("could belong with the others", "does not belong with the others"),
    "mean": ("could be the true centre", "is not the true centre"),
}


def analyse(
    data: Inputs, kind: Literal["prediction", "mean"], coverages: Sequence[float], points: Mapping[str, list[float]]
) -> Result:
    parts = data.columns()
    basis = log_ratios.pivot_weights(len(parts))
    coordinates = log_ratios.ilr(parts)
    ratios = shares.as_matrix(coordinates)
    region = regions.fit(ratios, kind)
    distances = region.distance2(ratios)
    center = shares.from_logs(region.mean @ basis)
    places = np.log(np.reshape(list(points.values()), (-1, len(parts)))) @ basis.T
    tests = {name: _test(region, m, data.alpha) for name, m in zip(points, region.distance2(places), strict=True)}
    edges = [
        {"coverage": coverage, "distance2": limit, "inside": int(np.count_nonzero(distances <= limit))}
        for coverage, limit in zip(coverages, map(region.limit, coverages), strict=True)
    ]
    coverage = min(coverages, key=lambda coverage: abs(1 - data.alpha - coverage))
    spans = _spans(data, region, coverage, basis)
    verdicts, extent = _verdicts(tests, kind, data), _extent(data, region, coverage, center, spans)
    result = Result(verdicts or extent, {"center": shares.by_part(parts, center), "regions": edges})
    result.detail = extent if verdicts else ""
    answer = _answer_for_points(tests, kind, data) if tests else _answer_for_region(data, kind, coverage, center, spans)
    result.answer = replace(answer, estimate=f"the centre is {shares.in_words(parts, center, 3)}")
    result.allowance = data.structure.judge(list(region.scores(ratios).T[:CHECKED_AXES]))
    if result.allowance.withheld:
        result.finding = f"The centre of the {data.n:,} specimens is {shares.in_words(parts, center)}."
    result.values["points"] = tests
    result.tables = _tables(tests, edges)
    result.checks = _checks(data, region, region.scores(ratios)[:, :CHECKED_AXES], distances)
    figures = RegionFigures(data, region, coverages, list(points), places)
    if len(parts) == 3:
        result.figures = {"ternary": figures.ternary, "ratios": lambda: figures.ratios(coordinates)}
    else:
        result.figures = {"distances": lambda: figures.distances(distances)}
    return result


def _test(region: regions.Region, distance2: float, alpha: float) -> dict[str, Any]:
    p, df = region.p(distance2), (region.null.df1, region.null.df2)
    return {"distance2": distance2, "statistic": distance2 / region.factor, "df": df, "p": p, "reject": p <= alpha}


def _region(kind: str, data: Inputs) -> str:
    name = "prediction region" if kind == "prediction" else "confidence region for the centre"
    return f"the {wording.level(data.alpha)} {name} of the {data.n:,} specimens"


def _evidence(test: dict[str, Any], alpha: float) -> str:
    return f"{wording.statistic('F', test['statistic'], test['df'])}, {wording.p_value(test['p'], alpha)}"


def _answer_for_points(tests: Mapping[str, dict[str, Any]], kind: str, data: Inputs) -> Answer:
    outside, region = [f"'{name}'" for name, test in tests.items() if test["reject"]], _region(kind, data)
    if len(tests) > 1:
        if not outside:
            return Answer("No tested composition stands apart", f": all {len(tests):,} lie inside {region}")
        verb = "stands" if len(outside) == 1 else "stand"
        size = (
            f": {len(outside):,} of the {len(tests):,} tested {'lies' if len(outside) == 1 else 'lie'} outside {region}"
        )
        return Answer(f"{wording.listing(outside, 3)} {verb} apart", size)
    ((name, test),) = tests.items()
    claim = f"'{name}' {MEANINGS[kind][test['reject']]}"
    return Answer(claim, f": it lies {'outside' if outside else 'inside'} {region}", _evidence(test, data.alpha))


def _answer_for_region(data: Inputs, kind: str, coverage: float, center: Array, spans: str) -> Answer:
    parts = data.columns()
    subject = "A new specimen" if kind == "prediction" else "The true centre"
    claim = f"The centre is richest in {parts[int(center.argmax())].title}"
    if spans:
        return Answer(
            claim, f". {subject} should have {spans}", f"{wording.level(1 - coverage)} region; {wording.size(data.n)}"
        )
    return Answer(claim, f": {shares.in_words(parts, center, 3)}", wording.size(data.n))


def _verdicts(tests: Mapping[str, dict[str, Any]], kind: str, data: Inputs) -> str:
    region = _region(kind, data)
    at = f"at α = {wording.exact(data.alpha)}"
    if len(tests) > MOST_WORDED:
        outside = [f"'{name}'" for name, test in tests.items() if test["reject"]]
        which = f"{len(outside):,} ({wording.listing(outside, 5)})" if outside else "none"
        return (
            f"Of {len(tests):,} compositions, {which} {'lies' if len(outside) < 2 else 'lie'} outside {region}, where "
            f"Hotelling's T² rejects H0 (it {NULLS[kind]}) {at}, with no adjustment for the number of tests."
        )
    sentences: list[str] = []
    for point, test in tests.items():
        evidence = _evidence(test, data.alpha)
        side, decision = ("outside", "rejected") if test["reject"] else ("inside", "not rejected")
        if sentences:
            sentences.append(f"'{point}' lies {side} it ({evidence}), so H0 is {decision}.")
        else:
            sentences.append(
                f"'{point}' lies {side} {region} (Hotelling's T²: {evidence}), so {at}, H0 (it {NULLS[kind]}) is "
                f"{decision}."
            )
    return " ".join(sentences)


def _spans(data: Inputs, region: regions.Region, coverage: float, basis: Array) -> str:
    """How far a region of three parts reaches in each, or for trace elements in their ratios to the last."""
    parts = data.columns()
    if len(parts) != 3:
        return ""
    edge = shares.from_logs(region.outline(coverage, 3601) @ basis)
    if minor_parts.are_minor(parts):
        ends = (minor_parts.told_apart(own.min(), own.max()) for own in edge.T[:2] / edge[:, 2])
        return wording.listing(
            f"{part.title}/{parts[2].title} of {low} to {high}" for part, (low, high) in zip(parts, ends, strict=False)
        )
    return wording.listing(
        f"{shares.percentage(values.min(), '')} to {shares.percentage(values.max())} {part.title}"
        for part, values in zip(parts, edge.T, strict=True)
    )


def _extent(data: Inputs, region: regions.Region, coverage: float, center: Array, spans: str) -> str:
    what = "a new specimen" if region.kind == "prediction" else "the population's centre"
    start = f"The {wording.level(1 - coverage)} region for {what} lies around {shares.in_words(data.columns(), center)}"
    if spans:
        return f"{start}, and spans {spans}."
    return f"{start}, and reaches a squared Mahalanobis distance of {wording.number(region.limit(coverage))}."


def _tables(tests: Mapping[str, dict[str, Any]], edges: list[dict[str, float]]) -> list[Table]:
    rows = [(wording.level(1 - edge["coverage"]), edge["distance2"], edge["inside"]) for edge in edges]
    headings = ["Coverage", "Squared distance at the edge", "Specimens inside"]
    tables = [
        Table.of_rows(
            "regions", "The regions, by Mahalanobis distance of the log-ratios.", headings, rows, inferred=headings[1:]
        )
    ]
    if tests:
        points = [(name, t["distance2"], t["statistic"], t["p"], t["reject"]) for name, t in tests.items()]
        headings = ["Point", "Squared distance", "F", "p", "H0 rejected"]
        tables.insert(
            0,
            Table.of_rows(
                "points", "The compositions tested.", headings, points, p_values=("p",), inferred=headings[-1:]
            ),
        )
    return tables


def _checks(data: Inputs, region: regions.Region, scores: Array, distances: Array) -> list[Check]:
    """On principal axes, so that the order of the parts has no say."""
    predicts = region.kind == "prediction"

    def by_counting() -> str:
        if not predicts or data.n == len(data.columns()):
            return "The regions are then only approximate."
        inside = np.count_nonzero(distances <= region.member_limit(1 - data.alpha))
        return (
            f"Of the {data.n:,} specimens, {inside:,} lie inside the {wording.level(data.alpha)} region of the others."
        )

    return [shares.normality("The log-ratios", scores, by_counting, 0.02 if predicts else None)]
