"""Puts the statistics of a grain-size analysis into columns, tables, figures and checks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array, Column, Labels
from geopipe.dataset.groups import Groups
from geopipe.dataset.variable import Variable
from geopipe.figures.spec import Figure
from geopipe.stats.sediments import textures
from geopipe.stats.sediments.grain_size import SLACK, to_microns
from geopipe.steps import Check, Inputs, Result, Table
from geopipe.steps.kit.across_levels import doubts, title_of
from geopipe.steps.kit.results import Level
from geopipe.steps.sediments.grain_size import curve_figures, findings, folk_triangles
from geopipe.steps.sediments.grain_size.samples import GROUP_NAMES, LABELS, PARTS, Samples, rounding
from geopipe.steps.sediments.grain_size.weights import Weighed

TAIL = 5  # the percentage at each end that Folk and Ward's measures do without
SIGNED = ("mean", "skewness")
MOST_GROUPS = 200  # in the table of their medians
FAILED_IN_LEVELS = {"open_ends": "Open size classes leave statistics unknown", "complete": "Weights are incomplete"}


def result(data: Inputs, weighed: Weighed) -> Result:
    curves, color = weighed.curves, data.optional("color")
    texture = textures.textures(curves)
    samples = Samples.of(curves, texture, "mm" if weighed.classes.unit == "mm" else "µm")
    weighed_rows = ~np.isnan(curves.coarser[-1])
    measured = samples.take(weighed_rows)
    members = _members(measured, None if color is None else color.take(weighed_rows))
    added = [_column(data, key, values) for key, values in samples.numbers.items()]
    added.append(data.new_classes("class", texture.groups, GROUP_NAMES, label="Textural group"))
    tables = _sample_tables(data, samples, added[-1])
    if color is not None and members:
        tables.insert(0, _group_table(members, color.title))
    lacking = weighed_rows & (np.isnan([*samples.numbers.values()]).any(axis=0))
    return Result(
        findings.finding(measured, members),
        {
            "counts": measured.tally("class"),
            "median": {key: measured.median(key) for key in samples.numbers},
            "open_ended": int(lacking.sum()),
        },
        "Folk and Ward statistics",
        checks=[_open_ends(data, weighed, samples, lacking), weighed.complete],
        methodology=weighed.methodology,
        tables=tables,
        figures=_figures(data, weighed, texture),
        added=added,
        detail=findings.detail(measured, members),
        answer=findings.headline(measured, members),
        kept=measured,
    )


def of_levels(levels: Sequence[Level], by: Sequence[Variable]) -> Result:
    """All the levels of `by` together. Each has its own tables, figures and checks."""
    members = {level.name: level.kept for level in levels}
    samples = Samples.joined(list(members.values()))
    checks = [check for name, gist in FAILED_IN_LEVELS.items() for check in doubts(levels, name, f"{gist} in", True)]
    return Result(
        findings.finding(samples, members),
        checks=checks,
        tables=[replace(_group_table(members, title_of(by)), name="levels")],
        answer=findings.headline(samples, members),
    )


def _members(samples: Samples, color: Column | None) -> dict[str, Samples]:
    """The samples of each group, if the colours make a few groups."""
    if color is None or not color.categorical or not 1 < len(groups := Groups.of(color.as_labels())) <= MOST_GROUPS:
        return {}
    return dict(zip(groups.names, map(samples.take, groups.positions()), strict=True))


def _column(data: Inputs, key: str, values: Array) -> Column:
    label, unit = LABELS[key]
    return data.new_column(key, values, label=label, unit=unit, scale="interval" if key in SIGNED else "ratio")


def _figures(data: Inputs, weighed: Weighed, texture: textures.Textures) -> dict[str, Callable[[], Figure]]:
    color = data.optional("color")
    if color is None and 1 < data.n <= curve_figures.FEW_CURVES:
        color = Column.of_text("Sample" if data.rows.ids else "Row", Labels.of(data.rows.names()))
    return {
        "cumulative": partial(curve_figures.cumulative, weighed, color),
        **dict(zip(("triangle", "triangle-2"), folk_triangles.figures(texture, color), strict=False)),
        "frequency": partial(curve_figures.frequency, weighed, color),
    }


def _heading(key: str) -> str:
    label, unit = LABELS[key]
    return f"{label} ({unit})" if unit else label


def _table(name: str, caption: str, columns: dict[str, Any]) -> Table:
    """With two decimals for Folk and Ward's measures, and one for percentages."""
    rows = len(next(iter(columns.values())))
    errors = {_heading(key): np.broadcast_to(rounding(key), rows) for key, (_, unit) in LABELS.items() if unit != "µm"}
    return Table(name, caption, columns, {heading: errors[heading] for heading in columns if heading in errors})


def _sample_tables(data: Inputs, samples: Samples, groups: Column) -> list[Table]:
    names = {"Sample": Column.of_text("", data.rows.ids)} if data.rows.ids else {"Row": data.rows.numbers}
    codes, texts = samples.descriptions()
    statistics = {
        **names,
        _heading("mean"): samples.numbers["mean"],
        "Mean size (µm)": to_microns(samples.numbers["mean"]),
        **{_heading(key): samples.numbers[key] for key in ("sorting", "skewness", "kurtosis")},
        "Description": Column.of_text("", Labels.of(texts).take(codes)),
    }
    others = {_heading(key): values for key, values in samples.numbers.items() if _heading(key) not in statistics}
    return [
        _table("statistics", "Folk and Ward's measures of each sample.", statistics),
        _table(
            "fractions", "Each sample's percentiles, fractions and name.", {**names, **others, groups.title: groups}
        ),
    ]


def _group_table(members: dict[str, Samples], title: str) -> Table:
    keys = ("mean", "sorting", "skewness", "kurtosis", "d50", "gravel", "sand", "mud")
    # The samples that lack a statistic are the extreme ones, so the median of the rest would mislead.
    medians = {_heading(key): [float(np.median(each.numbers[key])) for each in members.values()] for key in keys}
    caption = f"The median of each statistic by {title}, where all its samples have it."
    return _table("groups", caption, {title: list(members), "Samples": list(map(len, members.values())), **medians})


def _open_ends(data: Inputs, weighed: Weighed, samples: Samples, lacking: Array) -> Check:
    if not lacking.any():
        return Check("open_ends", True, f"No sample has over {TAIL}% in an open end class.")
    curves = weighed.curves
    closed = curves.edges[np.isfinite(curves.edges)]
    limits = (f"coarser than {weighed.classes.said(closed[0])}", f"finer than {weighed.classes.said(closed[-1])}")
    shares = [share[lacking] for share in curves.open_shares()]
    heavy = [limit for limit, share in zip(limits, shares, strict=True) if share.max() > TAIL + SLACK]
    missing = {key: int(np.isnan(values[lacking]).sum()) for key, values in samples.numbers.items()}
    by_count: dict[int, list[str]] = {}
    for key, count in sorted(missing.items(), key=lambda pair: -pair[1]):
        if count:
            by_count.setdefault(count, []).append(key.upper() if key[0] == "d" else key)
    lost = "; and ".join(f"{wording.listing(keys, 12)} for {count:,}" for count, keys in by_count.items())
    if heavy:
        rows = np.maximum(*curves.open_shares()) > TAIL + SLACK
        gist = (
            f"Sorting is unknown for {wording.count(missing['sorting'], 'sample')} with over {TAIL}% "
            f"{' or '.join(heavy)}"
        )
    else:
        parts = wording.listing(key for key in PARTS if missing.get(key))
        rows, gist = lacking, f"The classes stop short of showing how much is {parts}"
    return Check(
        "open_ends",
        False,
        gist,
        data.rows.mention(rows, 3),
        f"the tables lack {lost}",
        remedy="Divide the open class with more sieves, a pipette or a laser. If its far edge is known, give that "
        "class a range in `sizes`, such as `4-63`.",
    )
