"""Tells when two spellings are one unit."""

from collections.abc import Iterable

from geopipe.dataset.selectors import fold

SPELLINGS = {
    "%": ("wt%", "wt.%", "%wt", "weight%", "mass%", "pct", "percent", "g/100g"),
    "ppm": ("mg/kg", "μg/g", "ug/g", "g/t"),
    "ppb": ("μg/kg", "ug/kg", "ng/g", "mg/t"),
    "ppt": ("ng/kg", "pg/g"),
    "mg/l": (),
    "μg/l": ("ug/l",),
}
CANONICAL = {spelling: unit for unit, others in SPELLINGS.items() for spelling in (unit, *others)}
PPM_PER_UNIT = {"%": 1e4, "ppm": 1.0, "ppb": 1e-3, "ppt": 1e-6}


def canonical(unit: str) -> str:
    # Case is kept for units that we do not know: mV is not MV.
    return CANONICAL.get(fold(unit), "".join(unit.split()))


def is_concentration(name: str, unit: str | None) -> bool:
    if unit:
        return canonical(unit) in SPELLINGS
    return fold(name).rstrip(")]").endswith(("ppm", "ppb", "_pct", "wt%", "mg/kg", "mg/l"))


def concentrations(texts: Iterable[str]) -> list[str]:
    """The different units of concentration that these name."""
    return [unit for unit in dict.fromkeys(map(canonical, texts)) if unit in SPELLINGS]
