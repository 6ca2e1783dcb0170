"""Words points in a composition of minor parts, such as trace elements, as factors.

Closed to 100, 500 ppm of Ba among four trace elements becomes "Ba 55%", which reads as a concentration.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from geopipe import wording
from geopipe.dataset import lineage, units
from geopipe.dataset.column import Array
from geopipe.dataset.elements import ABUNDANCES, formula_and_unit
from geopipe.dataset.variable import Variable

FACTORS = "Factors are not concentrations: each is a part's ratio to the geometric mean of the parts, over that ratio"
OXIDE_ENDING = re.compile(r"\d?o\d?t?$")
ELEMENTS = {symbol.casefold() for symbol in ABUNDANCES}


class Change(NamedTuple):
    ratio: str
    move: str
    factor: float

    @property
    def text(self) -> str:
        """Such as "Ba/Zr from 1.2 to 3.4 (×2.8)"."""
        return f"{self.ratio} {self.move} ({times(self.factor)})"


def are_minor(parts: Sequence[Variable]) -> bool:
    """Whether their units or names show that these parts are far from the whole of a specimen."""
    formulas = [formula_and_unit(part.name)[0].casefold() for part in parts]
    if "sio2" in formulas:
        return False
    dilute = any(units.is_concentration(p.name, p.unit) and units.canonical(p.unit or "") != "%" for p in parts)
    return dilute or all(formula in ELEMENTS or OXIDE_ENDING.sub("", formula) in ELEMENTS for formula in formulas)


def minor_sets(columns: Sequence[Variable], variables: Sequence[Variable]) -> list[list[int]]:
    """For each composition of minor parts behind these columns, its places among the variables they go back to."""
    families = {id(ratio.parts): ratio.parts for column in columns if (ratio := lineage.log_ratio(column))}
    places = {variable.name: at for at, variable in enumerate(variables) if variable.unit == "%"}
    return [
        [places[part.name] for part in parts]
        for parts in dict.fromkeys(families.values())
        if all(part.name in places for part in parts) and are_minor(parts)
    ]


def as_factors(values: Array, center: Array, sets: list[list[int]]) -> Array:
    """`values`, with the shares in each set turned into factors from `center`, whose geometric mean is 1."""
    factors = values.copy()
    for places in sets:
        logs = np.log(values[:, places] / center[places])
        factors[:, places] = np.exp(logs - logs.mean(axis=1, keepdims=True))
    return factors


def times(factor: float) -> str:
    """With enough digits to differ from 1."""
    digits = next((d for d in range(2, 9) if abs(factor - 1) >= 10 ** (1 - d) * 2), 2)
    return f"×{wording.number(factor, digits)}"


def told_apart(first: float, last: float) -> tuple[str, str]:
    """Two numbers, with the digits that show two of their difference."""
    size, gap = max(abs(first), abs(last)), abs(last - first)
    digits = int(np.clip(np.floor(np.log10(size)) - np.floor(np.log10(gap)) + 2, 3, 9)) if gap else 3
    return wording.number(float(first), digits), wording.number(float(last), digits)


def steepest_ratio(parts: Sequence[Variable], start: Array, end: Array) -> Change:
    """The ratio of two parts that rises most between two compositions."""
    growth = end / start
    top, bottom = int(growth.argmax()), int(growth.argmin())
    low, high = told_apart(start[top] / start[bottom], end[top] / end[bottom])
    return Change(f"{parts[top].title}/{parts[bottom].title}", f"from {low} to {high}", growth[top] / growth[bottom])


def as_ratios(parts: Sequence[Variable], shares: Array, most: int) -> str:
    """Such as "Zn:Cu:Pb = 1:0.52:0.21". Of many parts, the largest."""
    order = np.argsort(-shares, kind="stable")[:most].tolist()
    titles = ":".join(parts[at].title for at in order)
    ratios = ":".join(["1", *(wording.number(shares[at] / shares[order[0]], 2) for at in order[1:])])
    return f"{titles} = {ratios}" + (f", with {len(parts) - most:,} smaller" if len(parts) > most else "")


def heading(variable: Variable) -> str:
    return f"{variable.title} (factor)"
