"""A water's charge balance, its type, and its place on Piper's (1944) diagram."""

from __future__ import annotations

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array


class Ion(NamedTuple):
    mass: float  # g/mol, from IUPAC's standard atomic weights
    charge: int  # without its sign


IONS = {
    "ca": Ion(40.078, 2),
    "mg": Ion(24.305, 2),
    "na": Ion(22.990, 1),
    "k": Ion(39.098, 1),
    "cl": Ion(35.45, 1),
    "so4": Ion(96.06, 2),
    "hco3": Ion(61.016, 1),
    "co3": Ion(60.008, 2),
}
CALCITE = Ion(100.086, 2)  # alkalinity and hardness are often given "as CaCO3"
# At the left, top and right corners of their triangles.
CATIONS, ANIONS = ("Ca", "Mg", "Na"), ("HCO3", "SO4", "Cl")
TYPES = [f"{cation}-{anion}" for cation in CATIONS for anion in ANIONS]
HEIGHT = math.sqrt(3) / 2
GAP = 0.24  # between the triangles, whose sides are 1


@frozen
class Waters:
    """A row for each water, in meq/l: K counts with Na, and CO3 with HCO3."""

    cations: Array
    anions: Array

    @staticmethod
    def of(meq: dict[str, Array]) -> Waters:
        return Waters(
            np.array([meq["ca"], meq["mg"], meq["na"] + meq.get("k", 0)]).T,
            np.array([meq["hco3"] + meq.get("co3", 0), meq["so4"], meq["cl"]]).T,
        )

    @cached_property
    def balance(self) -> Array:
        """In percent; positive if the cations are in excess."""
        plus, minus = self.cations.sum(axis=1), self.anions.sum(axis=1)
        return np.asarray(100 * (plus - minus) / (plus + minus))

    @cached_property
    def types(self) -> Array:
        """Each water's place in `TYPES`."""
        return np.asarray(3 * self.cations.argmax(axis=1) + self.anions.argmax(axis=1))

    def places(self) -> list[Array]:
        """Rows of x and y in the cations' triangle, in the anions', and in the diamond."""
        plus, minus = (ions / ions.sum(axis=1, keepdims=True) for ions in (self.cations, self.anions))
        return [in_triangle(plus, 0), in_triangle(minus, 1), in_diamond(plus[:, 2], 1 - minus[:, 0])]


def in_triangle(shares: Array, which: int) -> Array:
    return np.column_stack([which * (1 + GAP) + shares[:, 1] / 2 + shares[:, 2], HEIGHT * shares[:, 1]])


def in_diamond(alkalis: Array, strong_acids: Array) -> Array:
    """Where the lines of these shares of Na + K and of SO4 + Cl cross, carried up from the triangles."""
    return np.column_stack([(1 + GAP + strong_acids + alkalis) / 2, HEIGHT * (1 + GAP + strong_acids - alkalis)])
