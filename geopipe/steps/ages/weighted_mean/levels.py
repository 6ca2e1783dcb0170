"""The weighted means of all the levels of `by`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset.column import Array
from geopipe.dataset.variable import Variable
from geopipe.figures.spec import Figure, Layer, Panel, Points
from geopipe.steps import Answer, Result, Table
from geopipe.steps.ages.weighted_mean.quoted import Quoted
from geopipe.steps.kit.across_levels import MOST_LISTED, levels_table, title_of
from geopipe.steps.kit.results import Level
from geopipe.steps.kit.stated import level_name

MOST_DRAWN = 60


def side_by_side(levels: Sequence[Level], by: Sequence[Variable], alpha: float) -> Result:
    means: list[Quoted] = [level.kept for level in levels]
    # NaN for a level whose error was withheld.
    reaches = np.array([np.nan if level.values["se"] is None else level.kept.reach for level in levels])
    title, by_title = means[0].variable.title, title_of(by)
    names = [level_name(level.name, by_title) for level in levels]
    texts = [
        f"{mean.bare if np.isnan(reach) else mean.text} in {name}"
        for name, mean, reach in zip(names, means, reaches, strict=True)
    ]
    if len(levels) <= MOST_LISTED:
        size, figures = f" is {wording.listing(texts)}", "2σ"
    else:
        low, high = (texts[int(end([mean.mean for mean in means]))] for end in (np.argmin, np.argmax))
        size, figures = f" runs from {low} to {high}", f"2σ; {len(levels):,} {wording.plural(by_title)}"
    spread = [name for name, mean in zip(names, means, strict=True) if mean.dispersion is not None]
    withheld = [name for name, reach in zip(names, reaches, strict=True) if np.isnan(reach)]
    cautions = []
    if spread:
        figures = figures.replace("2σ", f"2σ, or {wording.level(alpha)} by random effects")
        cautions.append(f"The values scatter beyond their errors in {wording.listing(spread, 2)}.")
    if withheld:
        cautions.append(f"No error is given for {wording.listing(withheld, 2)}.")
    answer = Answer(f"The weighted mean {title}", size, figures, more=wording.paragraph(*cautions))
    return Result(
        wording.paragraph(f"{answer.claim}{size} ({figures}).", answer.more),
        tables=[_table(levels, by, reaches)],
        figures={"means": lambda: _figure(levels, by_title, reaches)} if 1 < len(levels) <= MOST_DRAWN else {},
        answer=answer,
    )


def _table(levels: Sequence[Level], by: Sequence[Variable], reaches: Array) -> Table:
    means: list[Quoted] = [level.kept for level in levels]
    unit = means[0].variable.unit
    heading = f"Mean ({unit})" if unit else "Mean"
    cells: dict[str, Any] = {
        "n": [mean.n for mean in means],
        heading: [mean.mean for mean in means],
        "±": reaches.tolist(),
        "At": [mean.level for mean in means],
        "MSWD": [mean.scatter.mswd for mean in means],
        "p": [level.values["p"] for level in levels],
    }
    caption = "The weighted means."
    if any(mean.dispersion is not None for mean in means):
        cells["Dispersion"] = [mean.dispersion for mean in means]
        caption += " Those with a dispersion (1σ) are by random effects."
    errors = dict.fromkeys((heading, "±"), [mean.reach for mean in means])
    return levels_table(caption, by, levels, cells, errors=errors, p_values=("p",))


def _figure(levels: Sequence[Level], by_title: str, reaches: Array) -> Figure:
    variable, rows = levels[0].kept.variable, np.arange(len(levels))
    means = np.array([level.kept.mean for level in levels])
    by_spread = np.array([level.kept.dispersion is not None for level in levels])
    layers: list[Layer] = [basics.segments(means - reaches, rows, means + reaches, rows, color=0)]
    for chosen, hollow in ((~by_spread, False), (by_spread, True)):
        if chosen.any():
            level = levels[int(chosen.argmax())].kept.level
            label = f"by random effects ({level})" if hollow else f"weighted mean ({level})"
            layers.append(Points(means[chosen], rows[chosen], label=label, hollow=hollow))
    y = basics.category_axis([level.name for level in levels], by_title, reverse=True)
    caption = f"The mean {variable.title} of each of {len(levels):,} {wording.plural(by_title)}, with its error."
    return Figure(caption, [Panel(layers, basics.axis(variable), y)], aspect=min(0.25 + 0.035 * len(levels), 1.6))
