"""The lines of a GeoJSON file, in the coordinates of the samples."""

from __future__ import annotations

import numpy as np

from geopipe.dataset import candidates
from geopipe.dataset.column import Array
from geopipe.dataset.table import Dataset
from geopipe.stats.space import systems
from geopipe.steps import Refusal
from geopipe.steps.space.shared.ground import Ground


def placed(corners: Dataset | None, ground: Ground) -> tuple[Array, Array] | None:
    """x and y, with NaN between the lines. GeoJSON is in longitude and latitude, unless it says or shows otherwise."""
    if corners is None:
        return None
    if list(corners.columns) != ["x", "y", "line"]:
        raise Refusal("`outline` takes a GeoJSON file, and this is the name of a table.", "outline")
    x, y, line = (column.values for column in corners.columns.values())
    crs = corners.sampling.crs or (systems.WGS_84 if systems.could_be_degrees(x, y) else ground.crs)
    if ground.crs and crs and not (ground.in_degrees and crs in candidates.IN_DEGREES):
        if crs != ground.crs:
            x, y = _transformed(x, y, crs, ground.crs)
        x, y = x / ground.to_crs, y / ground.to_crs
    if not ground.in_degrees:
        _refuse_if_elsewhere(x, y, ground)
    breaks = np.flatnonzero(np.diff(line)) + 1
    return np.insert(x, breaks, np.nan), np.insert(y, breaks, np.nan)


def _transformed(x: Array, y: Array, source: str, target: str) -> tuple[Array, Array]:
    if not systems.can_look_up():
        raise Refusal(
            f"The outline is in {source}, and the samples in {target}. Save it in {target} from a GIS; or, in "
            'geopipe\'s folder, run: pip install ".[gis]"',
            "outline",
        )
    return systems.transformed(x, y, source, target)


def _refuse_if_elsewhere(x: Array, y: Array, ground: Ground) -> None:
    for values, (low, high) in zip((x, y), ground.box, strict=True):
        if not ((values >= low - ground.diagonal).any() and (values <= high + ground.diagonal).any()):
            fix = "Check the `crs` under `data`." if ground.crs else "Give the samples' `crs` under `data`."
            raise Refusal(
                f"The outline lies far from the samples, as if it were in another coordinate system. {fix}", "outline"
            )
