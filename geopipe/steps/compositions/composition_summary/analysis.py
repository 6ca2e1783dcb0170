"""The work of `composition_summary`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.dataset import log_ratios
from geopipe.dataset.column import Array, Column
from geopipe.steps.compositions.composition_summary import summary_figures
from geopipe.steps.compositions.shared import shares
from geopipe.steps.kit import minor_parts
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.results import Result, Table


def summarise(data: Inputs, subcomposition: list[int]) -> Result:
    parts = data.columns()
    center, covariance = _moments(parts)
    variances = np.diag(covariance)
    total = float(variances.sum())
    shares.refuse_one_composition(total)
    both = variances[:, None] + variances
    variation = np.maximum(both - 2 * covariance, 0)
    rho = np.where(both > shares.ROUNDING, 1 - variation / both, np.nan)
    percentages = shares.closed(data.matrix())
    mean = percentages.mean(axis=0)
    values = {
        "center": shares.by_part(parts, center),
        "arithmetic_mean": shares.by_part(parts, mean),
        "variation": _by_pair(parts, variation.tolist()),
        "total_variance": total,
        "clr_variance": shares.by_part(parts, variances),
        "proportionality": _by_pair(parts, rho.tolist()),
    }
    finding = (
        f"The centre (closed geometric mean) of {wording.count(data.n, 'specimen')} is "
        f"{shares.in_words(parts, center)}. The total log-ratio variance is {wording.number(total)}."
    )
    extremes, in_brief = _extremes(parts, variation, variances)
    result = Result(wording.paragraph(finding, extremes), values)
    claim = f"The average composition is richest in {parts[int(center.argmax())].title}"
    result.answer = Answer(claim, f": {shares.in_words(parts, center, 3)}", wording.size(data.n), more=in_brief)
    result.tables = [_parts_table(parts, center, mean, variances), _pairs_table(parts, variation, rho)]
    result.figures["center"] = lambda: summary_figures.center_figure(parts, percentages, center, mean)
    if len(parts) > 3:
        result.figures["variation"] = lambda: summary_figures.variation_figure(parts, variation)
    if subcomposition:
        chosen = np.ix_(subcomposition, subcomposition)
        _compare(result, [parts[i] for i in subcomposition], percentages[:, subcomposition], variation[chosen])
    return result


def _moments(parts: Sequence[Column]) -> tuple[Array, Array]:
    ratios = shares.as_matrix(log_ratios.clr(parts))
    return shares.from_logs(ratios.mean(axis=0)), np.cov(ratios, rowvar=False)


def _by_pair(parts: Sequence[Column], cells: list[list[Any]]) -> dict[str, dict[str, Any]]:
    names = [part.name for part in parts]
    return {a: dict(zip(names[i + 1 :], cells[i][i + 1 :], strict=True)) for i, a in enumerate(names[:-1])}


def _extremes(parts: Sequence[Column], variation: Array, variances: Array) -> tuple[str, str]:
    """The steadiest ratio and the most variable: in full, and for the headline."""
    if len(parts) < 3:
        return "", ""
    first, second = np.triu_indices(len(parts), 1)
    pairs = variation[first, second]
    steady, wild = (f"{parts[first[i]].title}/{parts[second[i]].title}" for i in (pairs.argmin(), pairs.argmax()))
    low = pairs.min() * (pairs.min() > 1e-12 * pairs.max())
    top = int(variances.argmax())
    in_full = (
        f"The steadiest ratio is {steady} (variance of its logarithm {wording.number(low)}), and the most variable "
        f"is {wild} ({wording.number(pairs.max())}). The largest share of the total variance, "
        f"{wording.percent(variances[top] / variances.sum(), 2)}, comes from {parts[top].title}."
    )
    return in_full, f"The steadiest ratio is {steady}, and the most variable {wild}."


def _parts_table(parts: Sequence[Column], center: Array, mean: Array, variances: Array) -> Table:
    columns: dict[str, Any] = {"Part": [part.title for part in parts], "Centre (%)": center}
    columns |= {"Arithmetic mean (%)": mean, "Variance of clr": variances}
    caption = "The centre and spread."
    if minor_parts.are_minor(parts):
        caption += " Percentages are shares of these parts' own total, and are not concentrations."
    return Table("parts", caption, columns | {"Share of variance (%)": shares.closed(variances)})


def _pairs_table(parts: Sequence[Column], variation: Array, rho: Array) -> Table:
    first, second = np.triu_indices(len(parts), 1)
    order = np.argsort(variation[first, second], kind="stable")
    pairs = first[order], second[order]
    columns: dict[str, Any] = {"Ratio": _ratio_names(parts, pairs), "Variance of its logarithm": variation[pairs]}
    return Table("pairs", "Each pair of parts, the steadiest ratio first.", columns | {"Proportionality ρ": rho[pairs]})


def _ratio_names(parts: Sequence[Column], pairs: tuple[Array, ...], joint: str = " / ") -> list[str]:
    titles = [part.title for part in parts]
    return [f"{titles[a]}{joint}{titles[b]}" for a, b in zip(*pairs, strict=True)]


def _correlations(percentages: Array) -> Array:
    """NaN for a part whose share varies only by rounding."""
    varies = np.ptp(percentages, axis=0) > 1e-12 * percentages.max(axis=0)
    return np.where(np.outer(varies, varies), np.corrcoef(percentages, rowvar=False), np.nan)


def _compare(result: Result, parts: Sequence[Column], percentages: Array, variation: Array) -> None:
    """Adds what becomes of the raw correlations when these parts are closed by themselves."""
    whole, alone = _correlations(percentages), _correlations(shares.closed(percentages))
    cells = [
        [{"r_whole": a, "r_subcomposition": b} for a, b in zip(*rows, strict=True)]
        for rows in zip(whole.tolist(), alone.tolist(), strict=True)
    ]
    result.values["subcomposition"] = _by_pair(parts, cells)
    pairs = np.triu_indices(len(parts), 1)
    names, before, after = _ratio_names(parts, pairs, " and "), whole[pairs], alone[pairs]
    columns: dict[str, Any] = {"Parts": names, "r in the whole": before, "r in the subcomposition": after}
    columns["Variance of the log-ratio, in both"] = variation[pairs]
    result.tables.append(Table("subcomposition", "Raw correlations depend on which parts are closed.", columns))
    shifts = np.abs(after - before)
    if np.isnan(shifts).all():
        return
    most = int(np.nanargmax(shifts))
    result.detail = (
        f"When {wording.listing(part.title for part in parts)} are closed by themselves, the raw correlation of "
        f"{names[most]} moves from {wording.fraction(before[most])} to {wording.fraction(after[most])}, while the "
        f"variance of their log-ratio stays at {wording.number(variation[pairs][most])}."
    )
    assert result.answer is not None
    shift = f"from {wording.fraction(before[most])} to {wording.fraction(after[most])}"
    more = f"Leaving parts out moves the raw correlation of {names[most]} {shift}."
    result.answer = replace(result.answer, more=more)
    result.figures["subcomposition"] = lambda: summary_figures.shift_figure(names, before, after)
