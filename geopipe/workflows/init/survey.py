"""Looks a file over, and proposes how to read it."""

from __future__ import annotations

import re
from pathlib import Path

import numpy as np

from geopipe import wording
from geopipe.dataset import candidates, closure, units
from geopipe.dataset.column import BELOW, STRAY, Column
from geopipe.dataset.spelling import fold
from geopipe.sources.cells import codes
from geopipe.sources.files import File
from geopipe.sources.formats import containers
from geopipe.workflows.init import jobs, laboratory, sampling
from geopipe.workflows.init.draft import IDENTIFIER, Draft, Proposal, share_observed
from geopipe.workflows.init.jobs import sieves

OXIDE = re.compile(r"sio2|tio2|al2o3|fe2o3t?|feo(t|\(t\))?|mno|mgo|cao|na2o|k2o|p2o5")
IRON = re.compile(r"(feo|fe2o3)(\*|[_(]?t(?:ot(?:al)?)?\)?)?")
# Insufficient sample, not sampled, not sufficient sample, listed not received, sample not received.
NO_RESULT = re.compile(
    r"i[./]?s\.?|ins(uff\w*)?\.?( sample)?|n[./]?s\.?s?\.?|[ls]\.?n\.?r\.?|not (sampled|analy[sz]ed)", re.I
)
LEAST_LEFT = 5  # measurements beside those of a known kind of table, for a first look at them too
ANGLES = {"direction": r"azimuth|bearing|trend|declination|dip.?dir(ection)?", "axis": r"strike|orientation|lineation"}


def survey(path: Path, draft: Draft) -> None:
    """Adds to `draft`, which keeps what was proposed so far if the file is refused."""
    file, given = File(path.name, path), set(draft.options)
    if containers.format_of(path.name) == "excel" and "sheet" not in given:
        _choose_sheet(draft, file)
    draft.file_words = candidates.words(path.name)
    draft.read(file)
    if "transpose" not in given and sieves.run_down(draft):
        draft.propose("transpose", True, "the sizes run down the first column, so the samples are the columns")
        draft.read(file)
    elif "transpose" not in given and _sums_down_columns(draft):
        draft.propose("transpose", True, "each column sums to a whole, so the specimens seem to be the columns")
        draft.read(file)
    for _ in range(5):  # one code can hide another
        if not _propose_codes(draft):
            break
        draft.read(file)
    _propose_lost_samples(draft)
    laboratory.propose_flags(draft)
    draft.read(file)
    if table := laboratory.recognise(draft):
        laboratory.propose_keys(draft, table)
        draft.read(file)
        draft.take_on((), *laboratory.steps(draft, table), whole=True)
        _note_doubts(draft, [draft.data.columns[table.result]])
        return
    if _propose_negatives(draft):
        draft.read(file)
    jobs.propose(draft)
    if draft.steps:
        draft.read(file)
    draft.settled |= bool(draft.steps) and len(draft.measurements) < LEAST_LEFT
    _propose_meanings(draft)
    draft.read(file)
    if not draft.settled:
        _propose_compositions(draft)
        draft.read(file)
    doubted = [c for c in draft.data.columns.values() if not IDENTIFIER.search(c.name.lower())]
    _note_doubts(draft, [] if draft.settled else [column for column in doubted if column.name not in draft.claimed])


def _choose_sheet(draft: Draft, file: File) -> None:
    from geopipe.sources.formats.workbook import sheet_sizes

    sizes = sheet_sizes(file.content())
    if len(sizes) > 1:
        largest = max(sizes, key=lambda name: sizes[name])
        others = wording.listing((name for name in sizes if name != largest), 12)
        draft.propose("sheet", largest, f"the largest; --sheet picks from {others}")


def _sums_down_columns(draft: Draft) -> bool:
    sums = np.array([np.nansum(column.values) for column in draft.measurements])
    return len(sums) > 2 and len(draft.data) > 2 and closure.constant_sum([sums]) is not None


def _propose_codes(draft: Draft) -> bool:
    """Only codes that cannot be measurements are declared for every column."""
    holders: dict[float, list[Column]] = {}
    for column in draft.data.columns.values():
        for code in column.suspects:
            holders.setdefault(code, []).append(column)
    for code, columns in holders.items():
        text = wording.typed(code)
        if codes.all_nines(code) and code <= -999:
            draft.propose(
                "missing",
                [*draft.options.get("missing", ()), text],
                "far from all other values; check that it is a code",
            )
            continue
        for column in columns:
            if code < 0 and not codes.all_nines(code) and units.is_concentration(column.name, column.unit):
                _negatives_are_limits(draft, column)
            else:
                earlier = draft.options.get("columns", {}).get(column.name, {}).get("missing", [])
                draft.declare(
                    column.name, "looks like a code; if it is real, write missing: []", missing=[*earlier, text]
                )
    return bool(holders)


def _propose_lost_samples(draft: Draft) -> None:
    """Declared for every column, unless one of text holds the same word."""
    columns = draft.data.columns.values()
    strays = [text for c in columns if c.stray and c.scale != "time" for text in c.stray.names[:50].tolist()]
    lost = [text for text in dict.fromkeys(strays) if NO_RESULT.fullmatch(text)]
    if lost := [text for text in lost if not any(text in c.as_labels().names for c in columns if not c.numeric)]:
        earlier = [draft.reasons["missing"]] if "missing" in draft.options else []
        reason = "; ".join([*earlier, f"{wording.listing(lost)} seems to mark a sample that gave no result"])
        draft.propose("missing", [*draft.options.get("missing", ()), *lost], reason)


def _negatives_are_limits(draft: Draft, column: Column) -> None:
    suffix = re.search(r"_(ppm|ppb|pct)$", column.name, re.IGNORECASE)
    reason = "surveys often write <0.5 as -0.5; check that this one does"
    draft.declare(f"*{suffix[0]}" if suffix else column.name, reason, negative="below_limit")


def _propose_negatives(draft: Draft) -> bool:
    concentrations = [column for column in draft.usable if units.is_concentration(column.name, column.unit)]
    negative = [column for column in concentrations if np.count_nonzero(column.values < 0) > 1]
    for column in negative:
        _negatives_are_limits(draft, column)
    return bool(negative)


def _propose_meanings(draft: Draft) -> None:
    for column in draft.usable:
        name, values = column.name.lower().replace("_", " "), column.present
        in_a_circle = column.numeric and len(values) and values.min() >= 0 and values.max() <= 360
        for scale, pattern in ANGLES.items():
            if in_a_circle and re.search(rf"\b({pattern})\b", name):
                draft.declare(column.name, "an angle in degrees, going by its name", scale=scale)
    sampling.propose(draft)
    for column in draft.usable:
        if "id" not in draft.options and column.name != draft.options.get("order") and _names_specimens(column):
            draft.propose("id", column.name, "names the specimens")


def _names_specimens(column: Column) -> bool:
    if column.missing.any() or (column.numeric and not IDENTIFIER.search(column.name.lower())):
        return False
    return len(column) > 2 and len(column.as_labels().names) == len(column)


def _iron_form(column: Column) -> str | None:
    """The parameter of `total_iron` that takes this column, if it is an oxide of iron."""
    match = IRON.fullmatch(fold(column.title))
    return match[1] + ("t" if match[2] else "") if match else None


def _propose_total_iron(draft: Draft) -> str | None:
    """The new column's name, where iron is reported in several ways."""
    forms = {form: c.name for c in reversed(draft.usable) if c.numeric and (form := _iron_form(c))}
    if len(forms) < 2:
        return None
    columns = [draft.data.columns[name] for name in forms.values()]
    spoilt = any(column.censored.any() or (column.values < 0).any() for column in columns)
    if spoilt or len(units.distinct(column.unit for column in columns if column.unit)) > 1:
        draft.cautions.append(
            "Iron is reported in several ways. `total_iron` gives one total, once these columns share a unit and hold "
            f"no censored or negative cell: {wording.listing(forms.values())}."
        )
        return None
    taken = set(map(fold, draft.data.columns))
    name = next((name for name in ("FeOt", "FeO_total", "total_iron") if fold(name) not in taken), None)
    if name:
        step = {"id": "iron", "type": "total_iron", **dict(sorted(forms.items())), "name": name}
        draft.transforms.append(Proposal("Iron is reported in several ways; this gives one total, as FeO.", step))
    return name


def _propose_compositions(draft: Draft) -> None:
    amounts = {c.name for c in draft.measurements if share_observed(c) > 0.4 and c.present.min() >= 0}
    columns = [column for column in draft.data.columns.values() if column.name in amounts]
    oxides = [column.name for column in columns if OXIDE.fullmatch(fold(column.title))]
    if iron := _propose_total_iron(draft):
        oxides = [*(name for name in oxides if not _iron_form(draft.data.columns[name])), iron]
    if len(oxides) >= 5:
        draft.propose("compositions", {"majors": oxides}, "major oxides are parts of a whole, so they need log-ratios")
        return
    rows = slice(None, None, len(draft.data) // 500 + 1)
    running = np.cumsum(
        [np.zeros(len(draft.data))[rows], *(np.nan_to_num(c.values[rows]) for c in columns[:200])], axis=0
    )
    best: tuple[float, list[str]] = (np.inf, [])
    for start in range(len(running) - 2):
        for end in range(start + 2, len(running)):
            sums = running[end] - running[start]
            if (total := closure.constant_sum([sums])) and (miss := float(np.abs(sums / total - 1).mean())) < best[0]:
                best = (miss, [column.name for column in columns[start:end]])
    if best[1]:
        draft.propose("compositions", {"parts": best[1]}, "these sum to a whole, so they need log-ratios")


def _note_doubts(draft: Draft, columns: list[Column]) -> None:
    draft.cautions += [column.flaw for column in columns if column.flaw][:5]
    for column in [column for column in columns if column.stray and not column.faults][:5]:
        texts = wording.listing((f"'{text}'" for text in dict.fromkeys(column.take(column.is_in(STRAY)).texts())), 3)
        draft.cautions.append(
            f"'{column.name}' holds {texts} among its numbers. To use it, list such text in `missing` or `below`."
        )
    if censored := [column.name for column in columns if column.is_in(BELOW).any()]:
        draft.cautions.append(
            f"Some cells are below a detection limit, in {wording.listing(censored, 5)}. `describe`, rank tests, "
            "`trend` and `compliance` take them as bounds, and plots mark them; other steps need `replace_censored` "
            "first."
        )
