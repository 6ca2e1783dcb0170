"""The figures of a multiple regression."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset.column import Array, Column
from geopipe.figures.spec import Axis, Figure, Layer, Line, Panel, Points, Rule
from geopipe.stats.regression.linear_model import LinearModel
from geopipe.steps.relations.shared.design import Term

MOST_EFFECTS = 30


def observed_figure(y: Column, fitted: Array, color: Column | None) -> Figure:
    ends = [min(fitted.min(), y.values.min()), max(fitted.max(), y.values.max())]
    layers: list[Layer] = [basics.points(fitted, y.values, color), Line(ends, ends, "muted", "1:1", width=0.9)]
    across, up = (replace(basics.axis(y), label=f"{word} {y.heading}") for word in ("Predicted", "Observed"))
    caption = (
        f"Observed against predicted {y.title} ({wording.size(len(fitted))}). A perfect model would put every point "
        "on the line."
    )
    return Figure(caption, [Panel(layers, across, up)], legend_title=basics.legend_title(color))


def effect_figure(y: Column, model: LinearModel, terms: list[Term], spreads: Array, alpha: float) -> Figure:
    steps = np.where([term.level is None for term in terms], spreads, 1)
    effects, reach = model.slopes.values * steps, model.slopes.reaches(alpha) * steps
    shown = np.sort(np.argsort(-np.abs(effects) / reach, kind="stable")[:MOST_EFFECTS])
    effects, reach, places = effects[shown], reach[shown], np.arange(len(shown))
    clear = np.abs(effects) >= reach
    layers: list[Layer] = [Rule(x=0), basics.segments(effects - reach, places, effects + reach, places, color=0)]
    layers += [
        Points(effects[rows], places[rows], size=6, hollow=hollow) for rows, hollow in ((clear, False), (~clear, True))
    ]
    kinds = {"one standard deviation more of a predictor" if term.level is None else "" for term in terms}
    kinds |= {"a level in place of the first" for term in terms if term.level is not None}
    caption = (
        f"The change in {y.title} for {wording.listing(sorted(kinds - {''}, reverse=True), last='or')}, with the "
        "others "
        f"held fixed. Bars are {wording.level(alpha)} intervals, and a hollow point's takes in zero."
    )
    caption += f" These are the {MOST_EFFECTS} clearest of {len(terms):,}." if len(terms) > MOST_EFFECTS else ""
    names = basics.category_axis([terms[index].title for index in shown], reverse=True)
    return Figure(
        caption,
        [Panel(layers, Axis(f"Change in {y.heading}"), names)],
        aspect=0.12 + 0.035 * len(shown),
        inferential=True,
    )
