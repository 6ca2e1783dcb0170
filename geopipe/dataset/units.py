"""Tells when two spellings are one unit, and converts between units of one kind."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from geopipe.dataset.column import Array
from geopipe.dataset.spelling import fold

YEAR = 365.25
# By kind: each unit's size, then its spellings. Kinds do not mix, since ppm is mg/l only at a density of 1.
FACTORS: dict[str, tuple[tuple[float, str], ...]] = {
    "a share by mass": (
        (1e4, "% wt% wt.% %wt weight% mass% pct percent g/100g"),
        (1e3, "g/kg mg/g"),
        (1, "ppm mg/kg μg/g g/t"),
        (1e-3, "ppb μg/kg ng/g mg/t"),
        (1e-6, "ppt ng/kg pg/g"),
    ),
    "a mass per volume": (
        (1e6, "g/cm3 g/cc g/ml t/m3"),
        (1e3, "g/l kg/m3 mg/ml"),
        (1, "mg/l g/m3 μg/ml mg/dm3"),
        (1e-3, "μg/l mg/m3 ng/ml μg/dm3"),
        (1e-6, "ng/l μg/m3 pg/ml"),
        (1e-9, "pg/l ng/m3"),
    ),
    "moles per volume": ((1e3, "mol/l"), (1, "mmol/l mol/m3"), (1e-3, "μmol/l mmol/m3"), (1e-6, "nmol/l")),
    "moles per mass": ((1e3, "mol/kg"), (1, "mmol/kg μmol/g"), (1e-3, "μmol/kg nmol/g"), (1e-6, "nmol/kg")),
    "equivalents per volume": ((1e3, "eq/l"), (1, "meq/l"), (1e-3, "μeq/l")),
    "an activity per volume": ((1, "Bq/l"), (1e-3, "mBq/l Bq/m3"), (0.037, "pCi/l")),
    "a conductivity": (
        (1e4, "S/m"),
        (1e3, "mS/cm dS/m mmho/cm mmhos/cm"),
        (10, "mS/m"),
        (1, "μS/cm μmho/cm μmhos/cm μmho μmhos"),  # meters and archives often leave out the "per cm"
    ),
    "a length": (
        (1e3, "km"),
        (1, "m metre metres meter meters"),
        (0.3048, "ft foot feet"),
        (0.1, "dm"),
        (0.0254, "in inch inches"),
        (1e-2, "cm"),
        (1e-3, "mm"),
        (1e-6, "μm micron microns"),
        (1e-9, "nm"),
    ),
    "a time": (
        (1e9 * YEAR, "Ga Gyr"),
        (1e6 * YEAR, "Ma Myr"),
        (1e3 * YEAR, "ka kyr kyrs ky"),
        (YEAR, "yr a yrs year years"),
        (1, "d day days"),
        (1 / 24, "h hr hour hours"),
        (1 / 1440, "min minute minutes"),
        (1 / 86_400, "s sec second seconds"),
    ),
}
# Spellings that are another unit once their case is set aside: mM is not mm, and mA is not Ma.
BY_CASE = {"mM": "mmol/l", "μM": "μmol/l", "µM": "μmol/l", "uM": "μmol/l", "nM": "nmol/l", "mA": "", "A": "", "S": ""}
# "mg/l as N" converts only to another unit "as N". An age is before the present whether or not it says so.
QUALIFIED = re.compile(r"(?:cal\.?(?=.*b\.?p))?(?P<unit>.+?)(?:b\.?p\.?|(?P<basis>as[a-z]\w*|b2k))?")
DIGITS = 15


class Unit(NamedTuple):
    name: str
    kind: str
    size: float
    basis: str = ""


KNOWN = {
    fold(spelling): Unit(spellings.split()[0], kind, size)
    for kind, sizes in FACTORS.items()
    for size, spellings in sizes
    for spelling in (spellings + " " + spellings.replace("μ", "u")).split()
}
PPM_PER_UNIT = {name: float(KNOWN[name].size) for name in ("%", "ppm", "ppb", "ppt")}
CONCENTRATIONS = (*PPM_PER_UNIT, "mg/l", "μg/l", "ng/l")


def known(text: str) -> Unit | None:
    """The unit that this spells, if it is one that can be converted."""
    folded = fold(BY_CASE.get(text.strip(), text))
    if folded in KNOWN:
        return KNOWN[folded]
    match = QUALIFIED.fullmatch(folded) if len(folded) < 40 else None
    unit = match and KNOWN.get(match["unit"])
    return unit._replace(basis=match["basis"] or "") if match and unit else None


def canonical(text: str) -> str:
    """One spelling for each unit. Case is kept for units that we do not know: mV is not MV."""
    unit = known(text)
    return unit.name + unit.basis if unit else "".join(text.split())


def distinct(texts: Iterable[str]) -> list[str]:
    """The first spelling of each different unit."""
    firsts: dict[str, str] = {}
    for text in texts:
        firsts.setdefault(canonical(text), text)
    return list(firsts.values())


def in_name(name: str) -> re.Match[str] | None:
    """Of a name that ends in a known unit, as `depth_ft` and `Age (ka)` do: its `stem`, and its `unit`."""
    match = re.fullmatch(r"(?P<stem>.+?)[ _(\[]+(?P<unit>[^ _(\[)\]]+)[)\]]?", name) if len(name) < 200 else None
    return match if match and known(match["unit"]) else None


def is_concentration(name: str, unit: str | None) -> bool:
    if unit:
        return canonical(unit) in CONCENTRATIONS
    return fold(name).rstrip(")]").endswith(("ppm", "ppb", "_pct", "wt%", "mg/kg", "mg/l"))


def factor(source: str, target: str) -> float | None:
    """What turns a number in one unit into the other, or None if nothing does."""
    if canonical(source) == canonical(target):
        return 1.0
    old, new = known(source), known(target)
    return old.size / new.size if old and new and (old.kind, old.basis) == (new.kind, new.basis) else None


def obstacle(source: str, target: str) -> str:
    """Why there is no factor between two units, as a clause."""
    old, new = known(source), known(target)
    if not old or not new:
        return f"no factor is known for {target if old else source}"
    if old.kind == new.kind:
        return f"{source} and {target} are not counted on the same basis"
    return f"{source} is {old.kind}, and {target} is {new.kind}"


def scaled(values: Array, factors: Array | float) -> Array:
    """The products, rounded to 15 digits, so that 12.1 µg/l ties with a 0.0121 that was typed in mg/l."""
    with np.errstate(all="ignore"):
        products = values * factors
        places = DIGITS - 1 - np.floor(np.log10(np.abs(products)))
        shift = 10.0**places
        exact = (places >= 0) & (places <= 22) & (factors != 1)  # higher powers of ten are not held exactly
        return np.where(exact, np.round(products * shift) / shift, products)
