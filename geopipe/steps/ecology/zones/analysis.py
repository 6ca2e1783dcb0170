"""The work of the `zones` step."""

from __future__ import annotations

from typing import Any

import numpy as np

from geopipe import wording
from geopipe.charts.stratigraphy import midpoints
from geopipe.dataset import lineage
from geopipe.dataset.column import Array
from geopipe.stats.ecology.noise_zones import against_noise
from geopipe.stats.ecology.zonation import Zonation, coniss
from geopipe.steps import Answer, Check, Inputs, Refusal, Result, Table
from geopipe.steps.ecology.shared import cores
from geopipe.steps.ecology.zones import zone_figures
from geopipe.steps.series.shared.needs import refuse_several_series

MOST_LISTED = 8  # boundaries, in a sentence


def divide(data: Inputs, asked: int | None) -> Result:
    """`asked` is the number of zones, if the recipe gives it."""
    order = data.order
    assert order is not None
    refuse_several_series(data)
    rows = np.argsort(order.values, kind="stable")
    depths, matrix = order.values[rows], data.matrix()[rows]
    if depths[0] == depths[-1]:
        raise Refusal(f"Every row has the same {order.title}, so there is no sequence to divide.")
    if np.ptp(matrix, axis=0).max() <= 1e-14 * np.abs(matrix).max():
        raise Refusal("Every row is the same in these columns, so there are no zones to find.", "columns")
    tree = coniss(matrix, data.track)
    k = asked or tree.supported
    cuts = np.sort(tree.cuts[: k - 1])
    sizes, boundaries = np.diff([0, *cuts, data.n]), midpoints(depths, cuts)
    codes = np.empty(data.n, int)
    codes[rows] = np.repeat(np.arange(k), sizes)
    explained = float(tree.shares[: k - 1].sum())
    tied = int(np.count_nonzero(np.diff(depths) == 0))
    note = f"{order.title} repeats in {wording.count(tied, 'row')}; such rows keep their order in the table."
    checks = [_broken_stick(tree, k)]
    if k > 1:
        checks.append(_beyond_noise(data, matrix, depths, k))
    finding, answer = _said(data, asked, boundaries, explained)
    return Result(
        finding,
        {"k": k, "sizes": sizes, "boundaries": boundaries, "explained": explained, "supported": tree.supported},
        checks=checks,
        notes=[note] if tied else [],
        tables=[_table(data, matrix, sizes, np.concatenate([depths[:1], boundaries, depths[-1:]]))],
        figures={
            "dendrogram": lambda: zone_figures.dendrogram(tree, order, depths, boundaries),
            "broken_stick": lambda: zone_figures.broken_stick(tree, k),
        },
        added=[data.new_classes("zone", codes, map(str, range(1, k + 1)), label="Zone")],
        answer=answer,
    )


def _said(data: Inputs, asked: int | None, boundaries: Array, explained: float) -> tuple[str, Answer]:
    assert data.order is not None
    size, zones = wording.size(data.n), f"{len(boundaries) + 1:,} zones"
    if not len(boundaries):
        reason = "as asked" if asked else "since the first split explains no more than a broken stick would"
        claim = "The sequence is left as one zone" if asked else f"No zones are shown along {data.order.title}"
        return f"The {data.n:,} samples are left as one zone, {reason}.", Answer(claim, figures=size)
    where = ""
    if len(boundaries) <= MOST_LISTED:
        places = wording.with_unit(wording.listing(cores.positions(data, boundaries.tolist())), data.order.unit)
        where = f", with {'boundaries' if len(boundaries) > 1 else 'the boundary'} at {data.order.title} {places}"
    basis = "as asked" if asked else "the number that the broken stick supports"
    finding = (
        f"CONISS divides the {data.n:,} samples into {zones} ({basis}){where}. "
        f"The zones account for {wording.percent(explained)} of the variance."
    )
    figures = f"{wording.percent(explained, 2)} of the variance; {size}"
    return finding, Answer(f"The sequence {'is cut' if asked else 'divides'} into {zones}", where, figures)


def _broken_stick(tree: Zonation, k: int) -> Check:
    supported = wording.count(tree.supported, "zone")
    if k <= tree.supported:
        return Check("broken_stick", True, f"The broken stick supports {supported}.")
    return Check(
        "broken_stick",
        False,
        f"The data support only {supported}",
        "by the broken stick",
        "further boundaries may only divide noise",
    )


def _beyond_noise(data: Inputs, matrix: Array, depths: Array, k: int) -> Check:
    trial = against_noise(matrix, depths, k, data.rng)
    if trial is None:
        return Check("beyond_noise", False, f"The samples are too few to tell {k:,} zones from noise")
    evidence = f"{trial.as_sharp} of {trial.runs} simulated records had zones as sharp"
    if trial.beyond_noise:
        return Check("beyond_noise", True, "The zones are sharper than in noise of the same autocorrelation", evidence)
    return Check(
        "beyond_noise",
        False,
        "The boundaries are no sharper than in noise",
        f"with the same autocorrelation, {evidence}",
        "they may only cut up a gradual change, and are no evidence of events",
    )


def _table(data: Inputs, matrix: Array, sizes: Array, edges: Array) -> Table:
    assert data.order is not None
    names = []
    for column in data.columns():
        ratio = lineage.log_ratio(column)
        names.append(ratio.stem if ratio and ratio.kind == "clr" else (lineage.original(column) or column).title)
    excess = np.add.reduceat(matrix, np.cumsum(sizes) - sizes) / sizes[:, None] - matrix.mean(axis=0)
    ranked = np.argsort(-excess, axis=1, kind="stable")[:, :3]
    rich = [", ".join(names[i] for i in top if row[i] > 1e-12) for top, row in zip(ranked, excess, strict=True)]
    unit = f" ({data.order.unit})" if data.order.unit else ""
    top, base = (data.order.blank(len(sizes)).but(values=ends, labels=None) for ends in (edges[:-1], edges[1:]))
    cells: dict[str, Any] = {
        "Zone": np.arange(1, len(sizes) + 1),
        f"Top{unit}": top,
        f"Base{unit}": base,
        "Samples": sizes,
    }
    caption = f"The zones along {data.order.title}, with the columns that most exceed their overall mean in each."
    return Table("zones", caption, {**cells, "High in": rich})
