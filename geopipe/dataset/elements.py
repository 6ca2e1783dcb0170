"""Reference abundances, the orders in which elements are plotted, and which element a column holds."""

from __future__ import annotations

import re
import unicodedata
from typing import TYPE_CHECKING

from geopipe.records import frozen

if TYPE_CHECKING:
    from geopipe.dataset.variable import Variable


# In ppm, from McDonough and Sun (1995): CI chondrite, and the silicate Earth ("pyrolite").
# fmt: off
ABUNDANCES: dict[str, tuple[float, float]] = {
    "Li": (1.5, 1.6),       "Be": (0.025, 0.068),   "B": (0.9, 0.3),        "C": (35000, 120),
    "N": (3180, 2),         "F": (60, 25),          "Na": (5100, 2670),     "Mg": (96500, 228000),
    "Al": (8600, 23500),    "Si": (106500, 210000), "P": (1080, 90),        "S": (54000, 250),
    "Cl": (680, 17),        "K": (550, 240),        "Ca": (9250, 25300),    "Sc": (5.92, 16.2),
    "Ti": (440, 1205),      "V": (56, 82),          "Cr": (2650, 2625),     "Mn": (1920, 1045),
    "Fe": (181000, 62600),  "Co": (500, 105),       "Ni": (10500, 1960),    "Cu": (120, 30),
    "Zn": (310, 55),        "Ga": (9.2, 4),         "Ge": (31, 1.1),        "As": (1.85, 0.05),
    "Se": (21, 0.075),      "Br": (3.57, 0.05),     "Rb": (2.3, 0.6),       "Sr": (7.25, 19.9),
    "Y": (1.57, 4.3),       "Zr": (3.82, 10.5),     "Nb": (0.24, 0.658),    "Mo": (0.9, 0.05),
    "Ru": (0.71, 0.005),    "Rh": (0.13, 0.0009),   "Pd": (0.55, 0.0039),   "Ag": (0.2, 0.008),
    "Cd": (0.71, 0.04),     "In": (0.08, 0.011),    "Sn": (1.65, 0.13),     "Sb": (0.14, 0.0055),
    "Te": (2.33, 0.012),    "I": (0.45, 0.01),      "Cs": (0.19, 0.021),    "Ba": (2.41, 6.6),
    "La": (0.237, 0.648),   "Ce": (0.613, 1.675),   "Pr": (0.0928, 0.254),  "Nd": (0.457, 1.25),
    "Sm": (0.148, 0.406),   "Eu": (0.0563, 0.154),  "Gd": (0.199, 0.544),   "Tb": (0.0361, 0.099),
    "Dy": (0.246, 0.674),   "Ho": (0.0546, 0.149),  "Er": (0.16, 0.438),    "Tm": (0.0247, 0.068),
    "Yb": (0.161, 0.441),   "Lu": (0.0246, 0.0675), "Hf": (0.103, 0.283),   "Ta": (0.0136, 0.037),
    "W": (0.093, 0.029),    "Re": (0.04, 0.00028),  "Os": (0.49, 0.0034),   "Ir": (0.455, 0.0032),
    "Pt": (1.01, 0.0071),   "Au": (0.14, 0.001),    "Hg": (0.3, 0.01),      "Tl": (0.14, 0.0035),
    "Pb": (2.47, 0.15),     "Bi": (0.11, 0.0025),   "Th": (0.029, 0.0795),  "U": (0.0074, 0.0203),
}
RARE_EARTHS = ("La", "Ce", "Pr", "Nd", "Pm", "Sm", "Eu", "Gd", "Tb", "Dy", "Ho", "Er", "Tm", "Yb", "Lu")
# From the most incompatible in mantle melting to the least (Sun and McDonough 1989, Geol. Soc. Spec. Publ. 42).
BY_INCOMPATIBILITY = (
    "Cs", "Tl", "Rb", "Ba", "W", "Th", "U", "Nb", "Ta", "K", "La", "Ce", "Pb", "Pr", "Mo", "Sr", "P", "Nd",
    "F", "Sm", "Zr", "Hf", "Eu", "Sn", "Sb", "Ti", "Gd", "Tb", "Dy", "Li", "Y", "Ho", "Er", "Tm", "Yb", "Lu",
)
# fmt: on
REFERENCES = {
    name: {symbol: pair[index] for symbol, pair in ABUNDANCES.items()}
    for index, name in enumerate(("chondrite", "primitive_mantle"))
}
# The oxides that stand in multi-element diagrams, with the element's share of their mass.
OXIDES = {"k2o": ("K", 0.83015), "tio2": ("Ti", 0.59934), "p2o5": ("P", 0.43642)}


@frozen
class Analyte:
    symbol: str
    share: float  # of the element in what was measured; 1 unless that is an oxide
    unit: str | None  # as declared, else as its name says


def formula_and_unit(name: str) -> tuple[str, str | None]:
    """`La_ppm` and `LA (PPM)` are a formula and a unit. Any other name is returned whole."""
    from geopipe.dataset import units

    match = re.fullmatch(r"([A-Za-z0-9]+)[\s_.(\[]*([^()\[\]]*)[)\]]?", unicodedata.normalize("NFKC", name).strip())
    return (match[1], match[2]) if match and units.canonical(match[2]) in units.CONCENTRATIONS else (name.strip(), None)


def analyte(variable: Variable) -> Analyte | None:
    """By the name or the label of the measured column behind this one."""
    from geopipe.dataset import lineage

    source = lineage.root(variable)
    for name in (source.name, source.label):
        formula, unit = formula_and_unit(name)
        symbol, share = OXIDES.get(formula.casefold(), (formula.capitalize(), 1.0))
        if symbol in ABUNDANCES:
            return Analyte(symbol, share, source.unit or unit)
    return None
