"""Proposes `spherical` for planes, and for lines that have a plunge."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from geopipe.dataset import candidates
from geopipe.dataset.column import Column
from geopipe.steps.directions.spherical import notation
from geopipe.workflows.init.draft import Draft, Proposal, without_rare_levels
from geopipe.workflows.init.jobs.errors import letters

# What was measured may stand before or after the angle's own name, as in `bedding_dip` and `Dip (deg)`.
BESIDE = "(?:bed|bedding|foliation|cleavage|joint|fault|fracture|vein|plane|true|rhr|s[0-3]|deg|degrees|angle|amount)*"
NAMES = {
    "strike": "strike|str|strk|rumbo|streichen",
    "dip": "dip|buzamiento|manteo|pendage|fallen|einfallen",
    "dip_direction": "dip(?:dir|dirn|direction|az|azi|azim|azimuth)|dd|ddir|ddr|fallrichtung",
    "quadrant": "(?:dip)?(?:quad|quadrant|side|sense)",
    "azimuth": "azimuth|azi|az|direction|dir",
    "both": "(?:strike|dipdir|dipdirection)(?:and)?dip",
    "trend": "trend|bearing",
    "plunge": "plunge",
    "declination": "dec|decl|declination",
    "inclination": "inc|incl|inclination",
}
DOWN_A_HOLE = {"hole", "holeid", "bhid", "borehole", "drillhole", "dhid", "collar", "well", "md", "survey"}
FEATURES = {"feature", "type", "structure", "kind", "element", "fabric"}
DIRECTIONS = "The mean direction, with its confidence cone."
READABLE = 0.8  # the share of a column of text that must be angles


def propose(draft: Draft) -> None:
    columns = [c for c in draft.data.columns.values() if c.name not in draft.claimed and not c.missing.all()]
    named = {
        role: column
        for column in reversed(columns)
        for role, words in NAMES.items()
        if re.fullmatch(f"{BESIDE}(?:{words}){BESIDE}", letters(column.name))
    }
    is_survey = any(candidates.words(column.name) & DOWN_A_HOLE for column in columns)
    if is_survey:  # a hole's own azimuth and dip are not a plane's
        named.pop("azimuth", None)
    if planes := _planes(named):
        comment = "Mean planes, on an equal-area net."
        if "dip_direction" not in planes and planes["dip"].numeric:
            comment += " Check that the strikes follow the right-hand rule."
        _propose(draft, "planes", planes, comment, {})
        named.pop("azimuth", None)
    trend = named.get("trend", named.get("azimuth"))
    if trend is not None and _are_lines(trend, named.get("plunge")):
        lines = {"trend": trend, "plunge": named["plunge"]}
        if named["plunge"].present.min() < 0:
            _propose(draft, "lines", lines, DIRECTIONS, {})
        else:
            comment = "The mean line. If these have a sense, as flow directions do, remove `axial`."
            _propose(draft, "lines", lines, comment, {"axial": True})
    elif not is_survey and _are_lines(named.get("declination"), named.get("inclination")):
        directions = {"trend": named["declination"], "plunge": named["inclination"]}
        _propose(draft, "directions", directions, DIRECTIONS, {})


def with_sets(proposal: Proposal, values: Mapping[str, Any]) -> Proposal:
    """The proposal, asking for the sets that a trial of it found, if any."""
    if proposal.step["type"] != "spherical" or len(sets := values.get("sets") or ()) < 2:
        return proposal
    return Proposal(f"{proposal.comment} The readings fall into separate sets.", proposal.step | {"sets": len(sets)})


def _planes(named: dict[str, Column]) -> dict[str, Column]:
    """The step's parameters, or none."""
    if (both := named.get("both")) is not None and not both.numeric:
        return {"strike" if "strike" in both.name.lower() else "dip_direction": both, "dip": both}
    if "dip" not in named or not _holds_dips(named["dip"]):
        return {}
    side = next((named[role] for role in ("dip_direction", "quadrant") if role in named), None)
    if "strike" in named:
        return {"strike": named["strike"], "dip": named["dip"]} | ({} if side is None else {"dip_direction": side})
    direction = named.get("dip_direction", named.get("azimuth"))
    return {} if direction is None else {"dip_direction": direction, "dip": named["dip"]}


def _holds_dips(column: Column) -> bool:
    dips = column.present if column.numeric else notation.each(column, notation.dip)[~column.missing]
    return bool(len(dips) and np.mean((dips >= 0) & (dips <= 90)) >= READABLE)


def _are_lines(trend: Column | None, plunge: Column | None) -> bool:
    if trend is None or plunge is None or not (len(trend.present) and len(plunge.present)):
        return False
    return bool(np.abs(trend.present).max() <= 360 and np.abs(plunge.present).max() <= 90)


def _propose(draft: Draft, name: str, angles: dict[str, Column], comment: str, keys: dict[str, bool]) -> None:
    """Beds and joints have no common mean, so each kind of feature gets its own."""
    step: dict[str, object] = {
        "id": name,
        "type": "spherical",
        **{key: column.name for key, column in angles.items()},
        **keys,
    }
    kinds = [c for c in draft.usable if c.categorical and candidates.words(c.name) & FEATURES]
    if kind := next((c for c in kinds if 1 < len(c.as_labels().names) <= len(c) / 3), None):
        step |= {"by": kind.name} | without_rare_levels(kind)
    draft.take_on(angles.values(), Proposal(comment, step))
