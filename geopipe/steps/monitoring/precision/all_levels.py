"""The precision in all the levels of `by`."""

from __future__ import annotations

from collections.abc import Sequence

from geopipe import wording
from geopipe.dataset.variable import Variable
from geopipe.steps import Result
from geopipe.steps.kit.across_levels import doubts, levels_table, lowest_to_highest, title_of
from geopipe.steps.kit.results import Level
from geopipe.steps.monitoring.shared.tally import each


def sum_up(levels: Sequence[Level], by: Sequence[Variable], tolerance: float) -> Result:
    def percents(key: str) -> list[float | None]:
        return [share and 100 * share for share in each(levels, key)]

    cvs = {level.name: level.values["cv"] for level in levels if level.values["cv"] is not None}
    spread = lowest_to_highest(cvs, title_of(by), lambda name: wording.percent(cvs[name], 2)) if cvs else "is not known"
    biased = [level for level in levels if level.values["reject"]]
    sides = {
        word: [level.name for level in biased if (level.values["bias"] > 0) == higher]
        for word, higher in (("high", True), ("low", False))
    }
    runs = wording.listing(f"{word} in {wording.listing(names, 3)}" for word, names in sides.items() if names)
    columns = {
        "Pairs": each(levels, "pairs"),
        "Coefficient of variation (%)": percents("cv"),
        f"Within {wording.percent(tolerance)} (% of pairs)": percents("within"),
        "Bias": each(levels, "bias"),
        "p": each(levels, "p"),
        "Adjusted p": each(levels, "p_adjusted"),
    }
    caption = "The precision in each level. Bias is the mean of duplicate minus original."
    return Result(
        f"The duplicates' coefficient of variation {spread}. {f'They run {runs}' if runs else 'No bias is shown'}.",
        checks=doubts(levels, "independence", "Dependence between rows prevents a test of bias in"),
        tables=[levels_table(caption, by, levels, columns, p_values=("p", "Adjusted p"))],
    )
