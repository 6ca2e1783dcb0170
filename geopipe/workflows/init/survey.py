"""Looks a file over, and proposes how to read it."""

from __future__ import annotations

import re
from pathlib import Path

import numpy as np

from geopipe import wording
from geopipe.dataset import candidates, closure, units
from geopipe.dataset.column import BELOW, STRAY, Column
from geopipe.dataset.selectors import fold
from geopipe.sources.cells import codes
from geopipe.sources.files import File
from geopipe.sources.formats import containers
from geopipe.workflows.init import jobs, laboratory, sampling
from geopipe.workflows.init.draft import IDENTIFIER, Proposal, Survey, share_observed
from geopipe.workflows.init.jobs import sieves

OXIDE = re.compile(r"sio2|tio2|al2o3|fe2o3t?|feo(t|\(t\))?|mno|mgo|cao|na2o|k2o|p2o5")
IRON = re.compile(r"(feo|fe2o3)(\*|[_(]?t(?:ot(?:al)?)?\)?)?")
LEAST_LEFT = 5  # measurements beside those of a known kind of table, for a first look at them too
ANGLES = {"direction": r"azimuth|bearing|trend|declination|dip.?dir(ection)?", "axis": r"strike|orientation|lineation"}


def survey(path: Path, found: Survey) -> None:
    """Adds to `found`, which keeps what was proposed so far if the file is refused."""
    file, given = File(path.name, path), set(found.options)
    if containers.format_of(path.name) == "excel" and "sheet" not in given:
        _choose_sheet(found, file)
    found.file_words = candidates.words(path.name)
    found.read(file)
    if "transpose" not in given and sieves.run_down(found):
        found.propose("transpose", True, "the sizes run down the first column, so the samples are the columns")
        found.read(file)
    elif "transpose" not in given and _sums_down_columns(found):
        found.propose("transpose", True, "each column sums to a whole, so the specimens seem to be the columns")
        found.read(file)
    for _ in range(5):  # one code can hide another
        if not _propose_codes(found):
            break
        found.read(file)
    laboratory.propose_flags(found)
    found.read(file)
    if table := laboratory.recognise(found):
        laboratory.propose_keys(found, table)
        found.read(file)
        found.take_on((), *laboratory.steps(found, table), whole=True)
        _note_doubts(found, [found.data.columns[table.result]])
        return
    if _propose_negatives(found):
        found.read(file)
    jobs.propose(found)
    if found.steps:
        found.read(file)
    found.settled |= bool(found.steps) and len(found.measurements) < LEAST_LEFT
    _propose_meanings(found)
    found.read(file)
    if not found.settled:
        _propose_compositions(found)
        found.read(file)
    doubted = [c for c in found.data.columns.values() if not IDENTIFIER.search(c.name.lower())]
    _note_doubts(found, [] if found.settled else [column for column in doubted if column.name not in found.claimed])


def _choose_sheet(found: Survey, file: File) -> None:
    from geopipe.sources.formats.workbook import sheet_sizes

    sizes = sheet_sizes(file.content())
    if len(sizes) > 1:
        largest = max(sizes, key=lambda name: sizes[name])
        others = wording.listing((name for name in sizes if name != largest), 12)
        found.propose("sheet", largest, f"the largest; --sheet picks from {others}")


def _sums_down_columns(found: Survey) -> bool:
    sums = np.array([np.nansum(column.values) for column in found.measurements])
    return len(sums) > 2 and len(found.data) > 2 and closure.constant_sum([sums]) is not None


def _propose_codes(found: Survey) -> bool:
    """Only codes that cannot be measurements are declared for every column."""
    holders: dict[float, list[Column]] = {}
    for column in found.data.columns.values():
        for code in column.suspects:
            holders.setdefault(code, []).append(column)
    for code, columns in holders.items():
        text = wording.typed(code)
        if codes.all_nines(code) and code <= -999:
            found.propose(
                "missing",
                [*found.options.get("missing", ()), text],
                "far from all other values; check that it is a code",
            )
            continue
        for column in columns:
            if code < 0 and not codes.all_nines(code) and units.is_concentration(column.name, column.unit):
                _negatives_are_limits(found, column)
            else:
                earlier = found.options.get("columns", {}).get(column.name, {}).get("missing", [])
                found.declare(
                    column.name, "looks like a code; if it is real, write missing: []", missing=[*earlier, text]
                )
    return bool(holders)


def _negatives_are_limits(found: Survey, column: Column) -> None:
    suffix = re.search(r"_(ppm|ppb|pct)$", column.name, re.IGNORECASE)
    reason = "surveys often write <0.5 as -0.5; check that this one does"
    found.declare(f"*{suffix[0]}" if suffix else column.name, reason, negative="below_limit")


def _propose_negatives(found: Survey) -> bool:
    concentrations = [column for column in found.usable if units.is_concentration(column.name, column.unit)]
    negative = [column for column in concentrations if np.count_nonzero(column.values < 0) > 1]
    for column in negative:
        _negatives_are_limits(found, column)
    return bool(negative)


def _propose_meanings(found: Survey) -> None:
    for column in found.usable:
        name, values = column.name.lower().replace("_", " "), column.present
        for scale, pattern in ANGLES.items():
            if (
                column.numeric
                and re.search(rf"\b({pattern})\b", name)
                and len(values)
                and values.min() >= 0
                and values.max() <= 360
            ):
                found.declare(column.name, "an angle in degrees, going by its name", scale=scale)
    sampling.propose(found)
    for column in found.usable:
        if "id" not in found.options and column.name != found.options.get("order") and _names_specimens(column):
            found.propose("id", column.name, "names the specimens")


def _names_specimens(column: Column) -> bool:
    if column.missing.any() or (column.numeric and not IDENTIFIER.search(column.name.lower())):
        return False
    return len(column) > 2 and len(column.as_labels().names) == len(column)


def _iron_form(column: Column) -> str | None:
    """The parameter of `total_iron` that takes this column, if it is an oxide of iron."""
    match = IRON.fullmatch(fold(column.title))
    return match[1] + ("t" if match[2] else "") if match else None


def _propose_total_iron(found: Survey) -> str | None:
    """The new column's name, where iron is reported in several ways."""
    forms = {form: c.name for c in reversed(found.usable) if c.numeric and (form := _iron_form(c))}
    if len(forms) < 2:
        return None
    columns = [found.data.columns[name] for name in forms.values()]
    spoilt = any(column.censored.any() or (column.values < 0).any() for column in columns)
    if spoilt or len(units.distinct(column.unit for column in columns if column.unit)) > 1:
        found.cautions.append(
            "Iron is reported in several ways. `total_iron` gives one total, once these columns share a unit and hold "
            f"no censored or negative cell: {wording.listing(forms.values())}."
        )
        return None
    taken = set(map(fold, found.data.columns))
    name = next((name for name in ("FeOt", "FeO_total", "total_iron") if fold(name) not in taken), None)
    if name:
        step = {"id": "iron", "type": "total_iron", **dict(sorted(forms.items())), "name": name}
        found.transforms.append(Proposal("Iron is reported in several ways; this gives one total, as FeO.", step))
    return name


def _propose_compositions(found: Survey) -> None:
    amounts = {c.name for c in found.measurements if share_observed(c) > 0.4 and c.present.min() >= 0}
    columns = [column for column in found.data.columns.values() if column.name in amounts]
    oxides = [column.name for column in columns if OXIDE.fullmatch(fold(column.title))]
    if iron := _propose_total_iron(found):
        oxides = [*(name for name in oxides if not _iron_form(found.data.columns[name])), iron]
    if len(oxides) >= 5:
        found.propose("compositions", {"majors": oxides}, "major oxides are parts of a whole, so they need log-ratios")
        return
    rows = slice(None, None, len(found.data) // 500 + 1)
    running = np.cumsum(
        [np.zeros(len(found.data))[rows], *(np.nan_to_num(c.values[rows]) for c in columns[:200])], axis=0
    )
    best: tuple[float, list[str]] = (np.inf, [])
    for start in range(len(running) - 2):
        for end in range(start + 2, len(running)):
            sums = running[end] - running[start]
            if (total := closure.constant_sum([sums])) and (miss := float(np.abs(sums / total - 1).mean())) < best[0]:
                best = (miss, [column.name for column in columns[start:end]])
    if best[1]:
        found.propose("compositions", {"parts": best[1]}, "these sum to a whole, so they need log-ratios")


def _note_doubts(found: Survey, columns: list[Column]) -> None:
    found.cautions += [column.flaw for column in columns if column.flaw][:5]
    for column in [column for column in columns if column.stray and not column.faults][:5]:
        texts = wording.listing((f"'{text}'" for text in dict.fromkeys(column.take(column.is_in(STRAY)).texts())), 3)
        found.cautions.append(
            f"'{column.name}' holds {texts} among its numbers. To use it, list such text in `missing` or `below`."
        )
    if censored := [column.name for column in columns if column.is_in(BELOW).any()]:
        found.cautions.append(
            f"Some cells are below a detection limit, in {wording.listing(censored, 5)}. `describe`, rank tests, "
            "`trend` and `compliance` take them as bounds, and plots mark them; other steps need `replace_censored` "
            "first."
        )
