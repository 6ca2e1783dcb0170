"""What a kriged surface shows, in words."""

from __future__ import annotations

import numpy as np

from geopipe import wording
from geopipe.stats.space.kriging import Kriging
from geopipe.steps import Answer, Result
from geopipe.steps.space.kriging.surface import Surface
from geopipe.steps.space.kriging.validation import Validation
from geopipe.steps.space.shared import fitting
from geopipe.steps.space.shared.by_level import Summary

SHARES_DIFFER = 0.1


def worded(kriging: Kriging, grid: Surface, validation: Validation, was_fitted: bool) -> Result:
    """A result with its sentences alone."""
    quantity = grid.quantity
    name, missed = quantity.measured.title, quantity.error_text(validation.rmse)
    figures = f"a sample left out is typically missed by {missed}"
    row = {"Typical miss": missed, "Variance explained": validation.explained}
    more = ""
    if not grid.area:
        claim = f"{name} is not mapped, since no cell is close enough to a sample to learn from it"
        summary, finding = Summary(_opening(grid), "no mapped value", row), f"{claim}."
    else:
        values = grid.as_measured[grid.mapped]
        span = quantity.span(float(values.min()), float(values.max()))
        highest = f" highest {grid.highest_part()}, and is" if validation.has_skill else ""
        claim = f"{name} is{highest} estimated at {span}"
        summary = Summary(_opening(grid), f"{span} (typical miss {missed})", row)
        medians = " These are medians: a mean would be higher." if quantity.base else ""
        finding = f"{claim}.{medians}"
    if exceeding := grid.exceeding:
        claim = _exceeding(grid, exceeding)
        expected = (
            f"Allowing for the errors, {_share(exceeding['expected_share'])} of the ground is expected to be over it."
        )
        finding = wording.paragraph(f"{claim}.", expected, finding)
        # Where chances are middling, the likelier side is a poor guide to how much ground is over the limit.
        more = expected if abs(exceeding["expected_share"] - exceeding["share"]) > SHARES_DIFFER else ""
        summary = Summary(_opening(grid), _share(exceeding["share"]), row | {"Share over": exceeding["share"]})
    below_zero = _below_zero(grid)
    detail = wording.paragraph(validation.sentences(), _over_the_map(grid), _how(kriging, grid, was_fitted), below_zero)
    answer = Answer(claim, figures=figures, more=more)
    result = Result(finding, subject=name, detail=detail, answer=answer, kept=summary)
    if not grid.area and 0 < grid.reach < grid.cell:
        reach = grid.ground.length(grid.reach)
        result.notes.append(f"A sample speaks for {reach} around it. Give a `cell` under that, or a patch by `where`.")
    if below_zero:
        result.notes.append("Estimates of a column's `log` are never negative once they are taken back.")
    return result


def _below_zero(grid: Surface) -> str:
    negative, quantity = int(np.count_nonzero(grid.as_measured < 0)), grid.quantity
    if not negative or quantity.back(quantity.column.values).min() < 0:
        return ""
    return f"The estimate is below 0 on {_share(negative / int(grid.mapped.sum()))} of the map, though no sample is."


def _opening(grid: Surface) -> str:
    quantity = grid.quantity
    if quantity.limit is None:
        return f"{quantity.measured.title} is estimated at"
    return f"The share of the map that is likely to have {quantity.measured.title} over {quantity.limit_text} is"


def _share(share: float) -> str:
    if share > 0.999:
        return "all" if share >= 1 else "nearly all"
    return "under 0.1%" if 0 < share < 0.001 else wording.percent(share, 2)


def _exceeding(grid: Surface, exceeding: dict[str, float]) -> str:
    quantity = grid.quantity
    name, limit = quantity.measured.title, quantity.limit_text
    if not exceeding["area"]:
        most = float(np.nanmax(grid.bands["probability"]))
        chance = "under 1%" if most < 0.01 else f"at most {wording.percent(np.ceil(100 * most) / 100)}"
        return f"{name} is nowhere on the map likely to be over {limit}: the chance is {chance}"
    area = grid.ground.area(grid.area)
    share = _share(exceeding["share"])
    return f"{name} is more likely than not to be over {limit} on {share} of the {area or 'area'} mapped"


def _over_the_map(grid: Surface) -> str:
    """Samples in clusters predict each other better than they do the ground between them."""
    if not grid.area:
        return ""
    stated = grid.quantity.error_text(float(np.sqrt(np.nanmean(grid.estimates.variance))))
    return f"Over the whole map, the stated error is typically {stated}."


def _how(kriging: Kriging, grid: Surface, was_fitted: bool) -> str:
    samples, ground = kriging.samples, grid.ground
    used = f"all {len(samples):,} samples" if kriging.uses_all else f"the nearest {kriging.neighbours:,} of the samples"
    shared = samples.counts[samples.counts > 1]
    return wording.paragraph(
        f"Each estimate rests on {used}, and the cells are {ground.length(grid.cell)} across.",
        f"The variogram{', fitted here,' if was_fitted else ''} is {fitting.described(kriging.model, ground)}.",
        f"At {wording.count(len(shared), 'place')}, {int(shared.sum()):,} rows count as their means."
        if len(shared)
        else "",
    )


def far_places(far: int, asked: int) -> str:
    which = "The place asked for" if asked == 1 else f"Of the places asked for, {far:,}"
    verb, them = ("lie", "them") if far > 1 else ("lies", "it")
    return f"{which} {verb} far from the samples, which say little of {them}."
