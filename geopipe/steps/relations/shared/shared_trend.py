"""The check that two columns have more in common than a trend along `data.order` or across the map."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array, Column
from geopipe.dataset.recipe_text import quoted
from geopipe.stats.correlation import correlations, trends
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.results import Check

LEAST_KEPT = 0.5  # of r or of the slope, without the trends
MOST_ROWS = 20_000  # a longer table is thinned


class Link(NamedTuple):
    """Two columns that were shown to be related."""

    name: str  # starts a sentence
    first: Array
    second: Array
    held: Sequence[Array] = ()  # the model's other predictors


def beyond_trend(
    data: Inputs, links: Iterable[Link], remedy: str, *, ranked: bool = False, slopes: bool = False
) -> list[Check]:
    """The check, if the rows have places. `remedy` has `{}` for the names of their columns.

    With `slopes`, the claim is about the slope of the second column on the first, which may stand where r does not.
    """
    relatives = data.relatives
    frames = [frame for frame in ([relatives.order] if relatives.order else [], relatives.coordinates) if frame]
    if not frames or relatives.independent:
        return []
    rows = slice(None, None, math.ceil(data.n / MOST_ROWS))
    scale: Callable[[Array], Array] = correlations.ranked if ranked else np.asarray
    pairs = [(link.name, scale(np.array([v[rows] for v in (link.first, link.second, *link.held)]))) for link in links]
    passed = []
    for frame in frames:
        places = _places(data, frame, rows)
        where = f"along {frame[0].title}" if len(frame) == 1 else "across the map"
        judged = [(name, left) for name, pair in pairs if (left := trends.without_trends(places, pair))]
        if failed := [(name, left.rest) for name, left in judged if not _stands(left, slopes)]:
            name, rest = failed[0]
            left_over = wording.equals("ρ" if ranked else "r", wording.fraction(rest))
            check = Check(
                "beyond_trend",
                False,
                f"{name} comes mostly from their trends {where}",
                f"with a smooth {'curve' if len(frame) == 1 else 'surface'} taken out of each, {left_over}",
                "it is weak evidence that one bears on the other",
                f"The same holds for {wording.count(len(failed) - 1, 'more pair')}." if failed[1:] else "",
                "To test what straight trends leave, " + remedy.format(", ".join(quoted(c.name) for c in frame)),
            )
            return [check]
        passed += [where] if judged else []
    gist = f"No link is shown to come mostly from trends {' or '.join(passed)}."
    return [Check("beyond_trend", True, gist)] if passed else []


def _stands(left: trends.Detrended, slopes: bool) -> bool:
    if not left.both_trend or left.rest * left.whole >= LEAST_KEPT * left.whole**2:
        return True
    return slopes and left.slope_share >= LEAST_KEPT and left.p < trends.LEVEL


def _places(data: Inputs, frame: Sequence[Column], rows: slice) -> Array:
    places = np.array([column.values[data.positions][rows] for column in frame])
    if len(frame) == 2 and data.relatives.in_degrees and (known := ~np.isnan(places[0])).any():
        from geopipe.stats.space.projections import in_one_run

        places[0, known] = in_one_run(places[0, known])
    return places
