"""How the pairs of an analysis of variance are reported."""

from __future__ import annotations

from typing import Any

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.figures.spec import Axis, Figure, Layer, Panel, Points, Rule, Texts
from geopipe.stats.comparisons.means import Pairs
from geopipe.steps.comparisons.shared.samples import Samples
from geopipe.steps.kit.results import Table

MOST_DRAWN = 28
LONGEST_NAME = 21
Names = list[tuple[str, str]]
Records = list[dict[str, Any]]


def records(pairs: Pairs, samples: Samples) -> Records:
    """A difference of mean logarithms is also given as a ratio of geometric means."""
    ends = np.column_stack([pairs.difference - pairs.reach, pairs.difference + pairs.reach])
    found = zip(pairs.difference.tolist(), ends.tolist(), pairs.p.tolist(), strict=True)
    return [{"difference": size, "ci": ci, "p": p} | samples.as_ratio(size, ci) for size, ci, p in found]


def sentence(names: Names, found: Records, samples: Samples, method: str, alpha: float) -> str:
    differing = [at for at, record in enumerate(found) if record["p"] <= alpha]
    widest = max(differing or range(len(found)), key=lambda at: abs(found[at]["difference"]))
    (first, second), record = map(samples.called, names[widest]), found[widest]
    subject = f"The mean in {first} minus that in {second}" if len(found) == 1 else f"{first} minus {second}"
    size = f"{subject} is {wording.estimate(record['difference'], record['ci'], alpha, samples.unit)}"
    if "ratio" in record:
        size += f", a ratio of geometric means of {wording.estimate(record['ratio'], record['ratio_ci'], alpha)}"
    if len(found) == 1:
        return f"{size}."
    if not differing:
        return f"By {method}, none of the {len(found):,} pairs can be told apart; at the widest, {size}."
    share = f"all {len(found):,}" if len(differing) == len(found) else f"{len(differing):,} of the {len(found):,}"
    if len(differing) == 1:
        return f"By {method}, {share} pairs differs: {size}."
    return f"By {method}, {share} pairs differ; at the widest, {size}."


def table(names: Names, found: Records, method: str, alpha: float) -> Table:
    level = wording.level(alpha)
    headings = ["First", "Second", "Difference", f"{level} low", f"{level} high", "p"]
    rows: list[tuple[Any, ...]] = sorted(
        ((*pair, one["difference"], *one["ci"], one["p"]) for pair, one in zip(names, found, strict=True)),
        key=lambda row: row[5] if len(names) > MOST_DRAWN else 0,
    )
    errors = dict.fromkeys(headings[2:5], [(row[4] - row[3]) / 4 for row in rows])
    caption = f"First mean minus second. Intervals and p hold for all pairs together, by {method}."
    caption += " The clearest differences come first." if len(names) > MOST_DRAWN else ""
    return Table.of_rows("pairs", caption, headings, rows, errors=errors, p_values=["p"], inferred=headings[3:5])


def figure(names: Names, pairs: Pairs, samples: Samples, method: str, alpha: float) -> Figure:
    shown = np.sort(np.argsort(-np.abs(pairs.difference) / pairs.reach, kind="stable")[:MOST_DRAWN])
    middle, reach, y = pairs.difference[shown], pairs.reach[shown], np.arange(len(shown))
    differs = pairs.p[shown] <= alpha
    layers: list[Layer] = [Rule(x=0, dash="dashed")]
    for rows, color, label in ((differs, "alert", "excludes zero"), (~differs, "muted", "includes zero")):
        if rows.any():
            layers.append(
                basics.segments((middle - reach)[rows], y[rows], (middle + reach)[rows], y[rows], color=color)
            )
            layers.append(Points(middle[rows], y[rows], color, label, hollow=color == "muted", size=5))
    x = Axis(f"Difference in means ({samples.unit})" if samples.unit else "Difference in means")
    labels = [" − ".join(_shortened(name) for name in names[at]) for at in shown]
    rows_axis = Axis(low=-0.6, high=len(shown) - 0.4, reverse=True, ticks={})
    # The names have a panel of their own, since two of them are too long for a tick.
    share = min(1.0, 0.08 + max(map(len, labels)) / 50)
    key = Panel(
        [Texts(np.ones(len(y)), y, labels, side="left")], Axis(low=0, high=1), rows_axis, frame=False, width=share
    )
    caption = (
        f"Differences in mean {samples.columns[0].title}, with simultaneous {wording.level(alpha)} intervals by "
        f"{method}."
    )
    caption += f" These are the {len(shown)} clearest of {len(names):,}." if len(shown) < len(names) else ""
    panels, aspect = [key, Panel(layers, x, rows_axis)], 0.12 + 0.055 * len(shown)
    is_crowded = len(shown) > 6 or max(map(len, labels)) > LONGEST_NAME
    return Figure(caption, panels, 2, aspect, inferential=True, least_width=130 if is_crowded else 0)


def _shortened(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 8]}…{name[-7:]}"
