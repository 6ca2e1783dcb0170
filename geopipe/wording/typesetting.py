"""Sets the labels that a recipe types, as `^87^Sr`, `SiO~2~` and `*Globigerina*`, and the names of chemicals."""

from __future__ import annotations

import re

from geopipe.wording.marks import ITALIC, LOOK, LOWERED, RAISED, UPRIGHT

DIGITS = "0123456789+-−"
SUPERSCRIPTS = str.maketrans(DIGITS, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
SUBSCRIPTS = str.maketrans(DIGITS, "₀₁₂₃₄₅₆₇₈₉₊₋₋")
SIGNS = {RAISED: "^", LOWERED: "~", ITALIC: "*"}
# An asterisk that follows a letter, as in Eu/Eu*, opens nothing.
MARKUP = re.compile(r"\^([^\s^~*]{1,12})\^|~([^\s^~*]{1,12})~|(?<![\w*])\*([^\W\d_][^*^~]*(?<!\s))\*(?![\w*])")
# fmt: off
FORMULAS = (
    "SiO2", "TiO2", "Al2O3", "Cr2O3", "V2O5", "V2O3", "B2O3", "Fe2O3", "Fe2O3t", "FeO", "FeOt", "MnO", "MgO", "CaO",
    "NiO", "ZnO", "BaO", "SrO", "Na2O", "K2O", "Li2O", "P2O5", "ZrO2", "Y2O3", "U3O8", "UO2", "ThO2", "H2O", "H2S",
    "CO2", "CO3", "HCO3", "CaCO3", "SO2", "SO3", "SO4", "NO2", "NO3", "NH3", "NH4", "PO4", "CH4", "N2O",
)
# fmt: on
BY_CAPITALS = {formula.upper(): formula for formula in FORMULAS}
ISOTOPE_RATIO = re.compile(r"(\d{1,3})([A-Z][a-z]?)[/_](\d{1,3})([A-Z][a-z]?)")
RATIO_BY_SYMBOLS = re.compile(r"([A-Z][a-z]?)(\d{2,3})[/_]([A-Z][a-z]?)(\d{2,3})")
DELTA = re.compile(r"(?:d|δ|delta ?)(2(?=H)|11(?=B)|13(?=C)|15(?=N)|1[78](?=O)|34(?=S))([A-Z])")


def typeset(label: str) -> str:
    """With Unicode's own raised and lowered digits, which any file can hold, and with marks for the rest."""
    return MARKUP.sub(_set, label)


def _set(match: re.Match[str]) -> str:
    raised, lowered, italic = match.groups()
    if italic:  # word by word, so that a line may break between them
        return " ".join(f"{ITALIC}{word}{UPRIGHT}" for word in italic.split())
    text: str = raised or lowered
    if not text.strip(DIGITS):
        return text.translate(SUPERSCRIPTS if raised else SUBSCRIPTS)
    return f"{RAISED if raised else LOWERED}{text}{UPRIGHT}"


def as_markup(text: str) -> str:
    """What a recipe would type for it."""
    return re.sub(LOOK, lambda match: f"{SIGNS[match[1][0]]}{match[1][1:]}{SIGNS[match[1][0]]}", text)


def chemical(name: str) -> str | None:
    """`SIO2`, `87Sr/86Sr` or `d18O` as it is printed, or None for a name of another kind."""
    if formula := BY_CAPITALS.get(name.upper()):
        # `no2` and `So3` may be a number or a station.
        is_certain = len(name) > 3 or name in (formula, formula.upper())
        return formula.translate(SUBSCRIPTS) if is_certain else None
    if ratio := ISOTOPE_RATIO.fullmatch(name):
        return typeset(ratio.expand(r"^\1^\2/^\3^\4"))
    if ratio := RATIO_BY_SYMBOLS.fullmatch(name):
        return typeset(ratio.expand(r"^\2^\1/^\4^\3"))
    return typeset(delta.expand(r"δ^\1^\2")) if (delta := DELTA.fullmatch(name)) else None


def with_chemicals(phrase: str) -> str:
    """With each word set that is a formula in its proper case, or an isotope: "Benthic δ¹⁸O"."""
    words = phrase.split(" ")
    return " ".join(
        word if word.upper() in BY_CAPITALS and word not in FORMULAS else chemical(word) or word for word in words
    )
