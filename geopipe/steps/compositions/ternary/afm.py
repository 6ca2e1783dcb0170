"""The line between the tholeiitic and calc-alkaline series in the AFM diagram."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from geopipe import wording
from geopipe.errors import Refusal
from geopipe.steps.kit import bibliography
from geopipe.steps.kit.answer import Answer

if TYPE_CHECKING:
    from geopipe.charts.ternary import Ternary
    from geopipe.dataset.column import Array
    from geopipe.dataset.variable import Variable
    from geopipe.figures.spec import Layer

METHOD = "The AFM boundary is that of Irvine and Baragar (1971), with the coordinates of Rickwood (1989)."
REFERENCES = (
    bibliography.IRVINE_1971,
    bibliography.RICKWOOD_1989,
)
# In weight per cent; A is the rest.
F = (36.2, 42.4, 52.6, 54.6, 54.6, 52.8, 51.1, 43.4, 35.0)
M = (5.0, 10.0, 17.8, 20.0, 24.0, 27.8, 30.0, 40.0, 50.0)
MOSTLY = 0.75
USUAL_NAMES = ("a$|alk|na2o", "f$|fe", "m$|mg")


def refuse_other_order(parts: Sequence[Variable]) -> None:
    for place, part in enumerate(parts):
        if any(re.match(names, part.name, re.IGNORECASE) for at, names in enumerate(USUAL_NAMES) if at != place):
            raise Refusal(
                f"The boundary needs the alkalis first, total iron second and MgO third, but '{part.name}' is "
                f"{('first', 'second', 'third')[place]}. Reorder `columns`.",
                "columns",
            )


def count_series(percentages: Array) -> dict[str, int]:
    import numpy as np

    line = np.interp(percentages[:, 2], M, F, left=np.nan, right=np.nan)
    above, below = (int(np.count_nonzero(side)) for side in (percentages[:, 1] >= line, percentages[:, 1] < line))
    return {"tholeiitic": above, "calc_alkaline": below, "beyond": len(line) - above - below}


def describe(counts: dict[str, int]) -> str:
    beyond = [f"{counts['beyond']:,} beyond its ends"] if counts["beyond"] else []
    sides = [
        f"{counts['tholeiitic']:,} on the tholeiitic side",
        f"{counts['calc_alkaline']:,} on the calc-alkaline side",
    ]
    return f"The line of Irvine and Baragar (1971), meant for subalkaline rocks, has {wording.listing(sides + beyond)}."


def answer(counts: dict[str, int]) -> Answer:
    above, below, total = counts["tholeiitic"], counts["calc_alkaline"], sum(counts.values())
    figures = f"AFM diagram; {wording.size(total)}"
    beyond = f"The dividing line does not reach {counts['beyond']:,} of them." if counts["beyond"] else ""
    if not above + below:
        return Answer("The dividing line reaches none of the rocks", figures=figures)
    series, most = ("tholeiitic", above) if above > below else ("calc-alkaline", below)
    if most == total:
        return Answer(f"The rocks are all {series}", figures=figures)
    if most >= MOSTLY * total:
        claim = f"The rocks are mostly {series}"
    else:
        claim = "The rocks span both series" if above and below else f"Some of the rocks are {series}"
    return Answer(claim, f": {above:,} plot as tholeiitic and {below:,} as calc-alkaline", figures, more=beyond)


def layers(diagram: Ternary) -> list[Layer]:
    from geopipe.figures.spec import Line, Texts

    line = diagram.place([(100 - f - m, f, m) for f, m in zip(F, M, strict=True)])
    names = diagram.place([(14, 72, 14), (41, 15, 44)])
    return [
        Line(*line, label="Irvine and Baragar (1971)"),
        Texts(*names, ["Tholeiitic", "Calc-alkaline"], "muted", 7.5),
    ]
