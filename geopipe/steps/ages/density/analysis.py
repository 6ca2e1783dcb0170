"""The work of the `density` step."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array
from geopipe.stats.ages import kernels
from geopipe.steps import Answer, Inputs, Refusal, Result, Table
from geopipe.steps.ages.density.stack import Curves, stack_figure
from geopipe.steps.ages.shared.naming import quantity, several
from geopipe.steps.comparisons.shared.samples import samples_of
from geopipe.steps.kit import bibliography

FINEST = 2000  # bandwidths across the axis; a narrower kernel would be thinner than a line
MARGIN = 3  # bandwidths, beyond the outermost values
IN_A_FIGURE = 6
MOST_LISTED = 4


def estimate(data: Inputs, given: float | None) -> Result:
    samples = samples_of(data)
    low, high = min(values.min() for values in samples.values), max(values.max() for values in samples.values)
    finest = float(high - low) / FINEST
    if given and not finest <= given <= 10 * (high - low):
        raise Refusal(
            f"The values run from {wording.number(low)} to {wording.number(high)}, so a bandwidth of "
            f"{wording.exact(given)} would show nothing. It is in their unit, and may be from "
            f"{wording.number(finest * 1.05, 2)} to {wording.number(10 * (high - low), 2)}.",
            "bandwidth",
        )
    wanted = given or _bandwidth(samples.values)
    width = given or float(f"{max(wanted, finest):.2g}")
    mirrored = samples.columns[0].scale != "interval" and 0 <= low < MARGIN * width
    start, end = 0 if mirrored else low - MARGIN * width, high + MARGIN * width
    grid = np.linspace(start, end, int(np.clip(20 * (end - start) / width, 400, 4 * FINEST)))
    heights = [kernels.density(values, grid, width, mirrored) for values in samples.values]
    peaks = [kernels.peaks(own, len(values), width) for own, values in zip(heights, samples.values, strict=True)]
    curves = Curves(samples, grid, heights, peaks, width)
    pages = [range(at, min(at + IN_A_FIGURE, len(peaks))) for at in range(0, len(peaks), IN_A_FIGURE)]
    places = {
        name: {"n": len(values), "peaks": grid[tops]}
        for name, values, tops in zip(samples.names, samples.values, peaks, strict=True)
    }
    answer = _answer(curves)
    result = Result(
        f"{answer.claim}{answer.size} ({answer.figures}).",
        {"bandwidth": width, "samples": places},
        samples.subject,
        tables=[_table(curves)],
        figures={
            f"density-{number}" if number > 1 else "density": partial(stack_figure, curves, page)
            for number, page in enumerate(pages, 1)
        },
        answer=answer,
    )
    if wanted < finest:
        result.notes.append("A few far values stretch the axis, so the kernel was widened. Use `where` or `log`.")
    if not given:
        result.methodology = "The bandwidth is that of Sheather and Jones (1991); for several samples, its median."
        result.references = [bibliography.SHEATHER_1991]
    return result


def _bandwidth(samples: list[Array]) -> float:
    varied = [ordered for ordered in map(np.sort, samples) if ordered[0] < ordered[-1]]
    varied = varied or [np.sort(np.concatenate(samples))]
    return float(np.median([max(kernels.bandwidth(ordered), _rounding(ordered)) for ordered in varied]))


def _rounding(ordered: Array) -> float:
    """The step that the values were rounded to, if many are repeated; else 0."""
    steps = np.diff(ordered)
    steps = steps[steps > 0]
    return float(steps.min()) if 2 < len(steps) < 0.7 * len(ordered) else 0.0


def _answer(curves: Curves) -> Answer:
    samples, count = curves.samples, len(curves.peaks)
    unit, sizes = samples.columns[0].unit, [len(column) for column in samples.columns]
    claim = "The values peak" if quantity(samples) == "Value" else f"{quantity(samples)} peaks"

    def listed(index: int, most: int) -> str:
        tops = np.sort(curves.peaks[index][:most])
        return wording.with_unit(wording.listing(map(curves.place, tops)), unit)

    if count == 1:
        size = f" near {listed(0, MOST_LISTED)}"
    elif count <= MOST_LISTED:
        most = 3 if count == 2 else 2
        size = " near " + "; ".join(f"{listed(at, most)} in {samples.called(samples.names[at])}" for at in range(count))
        if any(len(tops) > most for tops in curves.peaks):
            claim += " most strongly"
    else:
        highest = [tops[0] for tops in curves.peaks]
        first, last = (int(end(highest)) for end in (np.argmin, np.argmax))
        ends = [f"{listed(at, 1)} in {samples.called(samples.names[at])}" for at in (first, last)]
        claim = f"The highest peak of {quantity(samples)}"
        size = f" lies from {ends[0]} to {ends[1]}, among {several(samples)}"
    n = f"{min(sizes):,}" if min(sizes) == max(sizes) else f"{min(sizes):,} to {max(sizes):,}"
    return Answer(claim, size, f"bandwidth {curves.width_text}; {wording.equals('n', n)}")


def _table(curves: Curves) -> Table:
    samples = curves.samples
    unit = samples.columns[0].unit
    cells: dict[str, Any] = {
        "Sample" if samples.group is None else samples.group.title: samples.names,
        "n": [len(column) for column in samples.columns],
        f"Peaks ({unit})" if unit else "Peaks": ["; ".join(map(curves.place, tops)) for tops in curves.peaks],
    }
    return Table("peaks", "The peaks that stand clear of sampling noise, from the highest down.", cells, whole=True)
