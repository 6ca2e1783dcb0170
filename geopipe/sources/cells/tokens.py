"""What one cell's text can mean."""

from __future__ import annotations

import re
from typing import Literal

from geopipe.dataset import units
from geopipe.dataset.spelling import fold

MISSING = {"", "na", "n/a", "n.a.", "n.a", "#n/a", "nan", "null", "-", "--", "–", "—", "−"}
MISSING |= {f"{sign}1.#{kind}" for sign in ("", "-") for kind in ("qnan", "ind", "ind00", "qnan0")}  # from Windows
LIMIT_WORDS = ("lod", "dl", "d.l.", "mdl", "loq", "lld", "ld", "rl", "limit")
BELOW_LIMIT = {"bdl", "bd", "b.d.", "b.d", "b.d.l.", "b.d.l", *(f"<{word}" for word in LIMIT_WORDS)}
NOT_DETECTED = {"notdetected", "nondetect", "non-detect", "*non-detect"}
BELOW_LIMIT |= NOT_DETECTED
ABOVE_LIMIT = {">limit", ">udl", ">ul", ">range"}
# Neither a number nor a label: it belongs in a numeric column, but only the user knows what it stands for.
UNCLEAR = re.compile(r"n[./]?d\.?|#[a-z/0]+[!?]|[-+]?inf(inity)?|err:\d+", re.IGNORECASE)
NUMBER = re.compile(
    r"(?:(?:ND|nd|N\.D\.|n\.d\.|BDL)\s*(?=[<≤]))?(?P<bound>[<>≤≥]=?)?\s*(?P<sign>[-+−–‐‑]?)\s?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’]|[ \u00a0\u202f\u2009](?=[0-9]{3}))*)"
    r"(?:[eEdD](?P<exponent>[-+−]?[0-9]{1,3}))?\s?(?P<suffix>[%°]?)"
    # A laboratory's letter: U is undetected, and J estimated. Without a space or a point, 12U is a sample's name.
    r"(?:(?:(?<=\s)|(?<=[.,]\d)|(?<=[.,]\d\d)|(?<=[.,]\d{3})|(?<=[.,]\d{4}))(?P<letter>UJ?|J))?"
)
FLAGGED = re.compile(r"[-+<>]?\d[\d.,]* ?([*†‡?]{1,3}|± ?[\d.,]+|\(\d+\))")
BEARING = re.compile(r"[NS] ?\d\d? ?°? ?[EW]")  # a strike, such as N45E
MARKED = re.compile(r"(?P<before>[?*/#†‡]*)(?P<number>[-+<>]?[.,]?\d[\d.,eE+-]*) ?(?P<after>[?*†‡]*)")
NAME_WITH_UNIT = re.compile(r"[^\s(\[]+(?: ?[(\[][^()\[\]]*[)\]])?")
FULL_WIDTH = {0xFEE0 + code: code for code in range(33, 127)}
GROUPING = re.compile(r"['’ \u00a0\u202f\u2009]")
WELL_FORMED = {
    mark: re.compile(rf"(\d*|[1-9]\d{{0,2}}(?P<by>[{other}_])\d{{3}}((?P=by)\d{{3}})*)([{mark}]\d*)?")
    for mark, other in (".,", ",.")
}
# What is read as a number at once: no leading zero to lose, and no more digits than a float holds.
CLEAN = {
    mark: re.compile(rf"-?((0|[1-9]\d{{0,14}})([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?|NA|NaN|nan|") for mark in ".,"
}
DATE = re.compile(r"\d{1,4}[-/. ](\d{1,2}|[A-Za-z]{3,9}\.?)[-/. ]\d{2,4}([ T].*)?|[A-Za-z]{3,9}\.? \d{1,2},? \d{4}.*")
UNIT = re.compile(
    r"[kcmμun]?m[23]?|ft|in|[kmμun]?g|[mμu]?l|[kmg]a|[km]?yrs?|years?|(cal)?(k?yr|ka|years)?b\.?p\.?|[hsd]|min|days?"
    r"|°[cf]?|deg(rees?)?c?|k|‰.*|permil|(wt|vol|mol|at)\.?%|%|[kmg]?pa|k?bar|m?v|c?ps|g?api|phi|ntu|psu|mbsf|mcd|ohm\.?m"
    r"|(m|ft)(b\.?g\.?[ls]|a\.?m?\.?s\.?l|aod|ahd|btoc)\.?"  # below the ground or a casing's top, or above a datum
    r"|([kmμunc]?(g|mol|eq|s|m|bq)|t)/([kmμdc]?(g|l|m[23]?|mol|cc)|t|s|k?yr|k?a|d)"
)
UNIT_IN_NAME = re.compile(
    r"(?P<label>.+?)\s*(?:[(\[（](?P<unit>[^()\[\]（）]+)[)\]）]|[_ ](?P<suffix>ppm|ppb|pct|wt%|%))", re.I
)

Evidence = Literal[".", ",", "either", ""]


def decimal_evidence(text: str) -> Evidence:
    """The decimal mark that a number shows. "1.234" could be read either way; "12" and non-numbers show none."""
    match = NUMBER.fullmatch(text)
    if not match or ("." not in text and "," not in text):
        return ""
    digits = GROUPING.sub("_", match["digits"])
    point, comma = (bool(WELL_FORMED[mark].fullmatch(digits)) for mark in ".,")
    if point and comma:
        return ("." if "." in digits else ",") if match["exponent"] else "either"
    return "." if point else "," if comma else ""


def read_number(text: str, decimal: str, thousands: str | None = None) -> tuple[str, float, str] | None:
    """Its bound ("<", ">" or ""), its value, and its suffix."""
    match = NUMBER.fullmatch(text.replace(thousands, " ") if thousands else text)
    if not match:
        return None
    digits = GROUPING.sub("_", match["digits"])
    if not WELL_FORMED[decimal].fullmatch(digits):
        return None
    digits = digits.replace("_", "").replace("," if decimal == "." else ".", "").replace(",", ".")
    value = float(f"{digits}e{(match['exponent'] or '0').replace('−', '-')}")
    bound = "" if not match["bound"] else "<" if match["bound"][0] in "<≤" else ">"
    bound = bound or ("<" if match["letter"] in ("U", "UJ") else "")
    return bound, -value if match["sign"] not in "+" else value, match["suffix"]


def looks_measured(text: str) -> bool:
    """A number, a date, or something that stands for a number."""
    if NUMBER.fullmatch(text) or DATE.fullmatch(text) or UNCLEAR.fullmatch(text) or FLAGGED.fullmatch(text):
        return True
    if (text[:1] in "?*/" and MARKED.fullmatch(text)) or (text[:1] in "NS" and BEARING.fullmatch(text)):
        return True
    return len(text) < 14 and fold(text) in BELOW_LIMIT


def is_error(text: str) -> bool:
    """As a spreadsheet writes one: #N/A, #DIV/0!."""
    return is_blank(text) or bool(UNCLEAR.fullmatch(text))


def is_blank(text: str) -> bool:
    return len(text) < 10 and text.lower() in MISSING


def is_unit(text: str) -> bool:
    bare = fold(text).strip("()[]")
    # K, S, In, Mg, Ga, Cm, Pa and the like are elements more often than units.
    element = len(text) <= 2 and text.isalpha() and text.istitle() and text != "Ma"
    return not element and (units.canonical(bare) in units.CONCENTRATIONS or bool(UNIT.fullmatch(bare)))


def names_a_time(text: str) -> bool:
    """Whether it is a unit that is just as often the name of a column."""
    return fold(text) in ("year", "years", "day", "days")


def split_unit(name: str) -> tuple[str, str | None]:
    """A heading such as "Cu (ppm)" or "Cu_ppm" as a label and a unit."""
    match = UNIT_IN_NAME.fullmatch(name) if len(name) < 200 else None
    if not match or not is_unit(unit := (match["unit"] or match["suffix"]).strip()):
        return "", None
    unit = unit.lower() if units.canonical(unit) in units.CONCENTRATIONS and unit.isupper() else unit
    return match["label"].rstrip("_ ,"), "%" if unit.lower() == "pct" else unit
