"""The work of the `tas` step."""

from __future__ import annotations

import re

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array
from geopipe.dataset.elements import formula_and_unit
from geopipe.stats.counting import class_sizes
from geopipe.stats.geochemistry import tas
from geopipe.steps import Answer, Check, Inputs, Refusal, Result, Table
from geopipe.steps.geochemistry.tas.tas_diagram import diagram

MOST_MAGNESIA, PICRITE_ALKALI = 12, 3
USUAL_TOTALS = (90, 103)
NOT_AN_OXIDE = re.compile(r"l\.?o\.?i\.?|h2o.*|co2|total|sum", re.IGNORECASE)


def classify(data: Inputs, silica: Array, alkali: Array, magnesia: Array | None) -> Result:
    """The amounts are as measured, and are closed here."""
    totals = sum((column.values for column in data.columns()), np.zeros(data.n))
    if (empty := totals == 0).any():
        raise Refusal(f"Every oxide is zero in {data.rows.locate(empty)}. Leave such rows out with `where`.")
    silica, alkali = 100 * silica / totals, 100 * alkali / totals
    codes = tas.classify(silica, alkali)
    counts, outside = _counts(codes), int(np.count_nonzero(codes < 0))
    ranked = _ranked(counts)
    magnesium, picrites = _magnesium(data, None if magnesia is None else 100 * magnesia / totals, alkali)
    verb = "plots as" if max(counts.values()) == 1 else "plot as"
    named = (f"{size:,} {'as' if place else verb} {name}" for place, (name, size) in enumerate(ranked))
    names = wording.listing(named, len(counts)) or "none has a name"
    finding = f"Of {wording.count(data.n, 'sample')} on the total alkali–silica diagram, {names}."
    if outside:
        finding += f" Outside the range of lavas, and left unnamed: {data.rows.mention(codes < 0)}."
    rows = [(name, size, 100 * size / data.n) for name, size in ranked]
    return Result(
        finding,
        {"counts": counts, "unclassified": outside},
        "major oxides",
        checks=[magnesium, _totals(data, totals)],
        tables=[Table.of_rows("fields", "The samples in each field.", ["Field", "Samples", "Share (%)"], rows)],
        figures={"diagram": lambda: diagram(silica, alkali, data.optional("color"))},
        added=[data.new_classes("class", codes, tas.FIELDS, label="TAS field")],
        answer=_answer(_ranked(_counts(codes[~picrites])), int(np.count_nonzero(~picrites))),
    )


def _magnesium(data: Inputs, magnesia: Array | None, alkali: Array) -> tuple[Check, Array]:
    """Also which samples are picrites or their kin."""
    none = np.zeros(data.n, bool)
    if magnesia is None:
        return Check("high_magnesium", True, "MgO is not among the oxides, so it could not be checked."), none
    magnesian = magnesia > MOST_MAGNESIA
    if not magnesian.any():
        return Check("high_magnesium", True, f"No sample has over {MOST_MAGNESIA}% MgO."), none
    if not (high := magnesian & (alkali.round(9) < PICRITE_ALKALI)).any():
        gist = f"Every sample with over {MOST_MAGNESIA}% MgO has {PICRITE_ALKALI}% alkalis or more"
        return Check("high_magnesium", True, gist, data.rows.mention(magnesian, 3), "none is a picrite"), none
    check = Check(
        "high_magnesium",
        False,
        f"The diagram does not apply to {wording.count(int(high.sum()), 'high-magnesium sample')}",
        f"{data.rows.mention(high, 3)}; MgO is over {MOST_MAGNESIA}% and the alkalis under {PICRITE_ALKALI}%",
        opinion="Such rocks are picrites, komatiites, boninites or cumulates, whatever their field.",
    )
    return check, high


def _counts(codes: Array) -> dict[str, int]:
    return dict(zip(tas.FIELDS, class_sizes(codes, len(tas.FIELDS)).tolist(), strict=True))


def _ranked(counts: dict[str, int]) -> list[tuple[str, int]]:
    """The fields that have samples, the fullest first."""
    return sorted(((tas.in_prose(name), size) for name, size in counts.items() if size), key=lambda p: -p[1])


def _answer(ranked: list[tuple[str, int]], n: int) -> Answer:
    """Of the `n` samples to which the diagram applies."""
    if not ranked:
        return Answer("No sample can be named from its alkalis and silica")
    (name, most), others = ranked[0], ranked[1:]
    if most == n:
        return Answer(f"The rock is {name}", figures=wording.count(n, "sample"))
    if tied := [other for other, size in others if size == most]:
        if len(tied) > 2:
            return Answer("No one rock is commonest", f": the {n:,} samples lie in {len(ranked)} fields")
        return Answer(f"The commonest rocks are {wording.listing([name, *tied])}", figures=f"{most:,} each, of {n:,}")
    rest = [f"{other} ({size:,})" for other, size in others[: 3 if len(others) == 3 else 2]]
    rest += [f"{len(others) - 2} other kinds"] if len(others) > 3 else []
    size = f" ({most:,} of {n:,} samples)" + (f", then {wording.listing(rest)}" if rest else "")
    return Answer(f"The commonest rock is {name}", size)


def _totals(data: Inputs, totals: Array) -> Check:
    if extras := [c.title for c in data.columns() if NOT_AN_OXIDE.fullmatch(formula_and_unit(c.name)[0])]:
        message = f"The closure includes {wording.listing(extras)}, but the fields are for volatile-free oxides alone."
        return Check("totals", False, message)
    typical = float(np.median(totals))
    totals = totals * (100 if typical < 2 else 1e-4 if typical > 1e4 else 1)  # fractions, or ppm
    low, high = USUAL_TOTALS
    figures = f"totals {totals.min():.1f} to {totals.max():.1f}%"
    if not (odd := (totals < low) | (totals > high)).any():
        return Check("totals", True, f"The analyses were nearly complete before recalculation ({figures}).")
    return Check(
        "totals",
        False,
        f"The oxides sum to under {low}% or over {high}% in {wording.count(int(odd.sum()), 'sample')}",
        f"{data.rows.mention(odd, 3)}; {figures}",
        "their names are doubtful: the rock may be altered, an oxide left out, or iron counted twice",
    )
