"""Proposes a weighted mean for dates of one event, and densities for the ages of detrital grains."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from geopipe.dataset import candidates, elements, units
from geopipe.dataset.column import Array, Column
from geopipe.dataset.groups import Groups
from geopipe.workflows.init.draft import Draft, Proposal, without_rare_levels
from geopipe.workflows.init.jobs.errors import HOW_TAKEN, errors_of, is_error, letters

AGE = {"age", "ages", "date", "dates", "bestage", "ma", "ga"}
MINERALS = {"zircon", "zircons", "monazite", "apatite", "titanite", "rutile", "sanidine", "detrital", "dz", "upb"}
GRAINS = {"grain", "spot", "crystal", "analysis", "aliquot", "fraction"}
SAMPLES = {"sample", "sampleid", "formation", "unit", "locality", "site", "river", "group"}
NOT_A_SAMPLE = {"depth", "dept", "mbsf", "mcd", "height", "elevation", "year", "time", "top", "base", "model"}
NOT_A_SAMPLE |= {"min", "max", "mean", "median", "lower", "upper", "x", "y"}
ANCIENT, OLDEST = 900, 4600  # Ma
LEAST_GRAINS = 15  # in a sample, for its density to mean much
MOST_SAMPLES = 30
ONE_EVENT = 0.05  # the spread of its dates, as a share of their age, beyond what their errors explain

COMPARISON = "Could the samples be from one population, as sands that share a source are?"


def propose(draft: Draft) -> None:
    if _side_by_side(draft):
        return
    columns = draft.usable
    ages = [column for column in columns if _is_age(column)]
    if not ages or any(
        candidates.words(column.name) & {"depth", "dept", "mbsf", "mcd", "height"} for column in columns
    ):
        return  # an age at each depth is an age model
    age = min(ages, key=lambda c: (not re.search("best|pref|final", letters(c.name)), "238" not in c.name))
    error = errors_of(age, columns)
    others = [column for column in draft.measurements if column not in ages and not is_error(column)]
    others = [column for column in others if letters(column.name) not in GRAINS]
    said = draft.file_words.union(*(candidates.words(column.name) for column in columns))
    of_minerals = bool(said & MINERALS) or any(re.search(r"206.*238|40.*39", column.name) for column in columns)
    if of_minerals or (not others and (error is not None or said & GRAINS or age.unit in ("Ma", "Ga"))):
        _one_to_a_row(draft, age, error)


def _is_age(column: Column) -> bool:
    is_named = bool(candidates.words(column.name) & AGE) and not candidates.words(column.name) & NOT_A_SAMPLE
    return is_named and column.scale == "ratio" and not is_error(column) and _may_be_ages(column)


def _may_be_ages(column: Column) -> bool:
    in_time = not column.unit or units.factor(column.unit, "Ma") is not None
    return in_time and len(column.present) > 2 and np.ptp(column.present) > 0 and column.present.min() > 0


def _one_to_a_row(draft: Draft, age: Column, error: Column | None) -> None:
    named = [c for c in draft.usable if c.categorical and candidates.words(c.name) & SAMPLES and not c.missing.any()]
    named = [column for column in named if 1 < len(column.as_labels().names) <= min(MOST_SAMPLES, len(column) / 3)]
    sample = next(iter([*named, *draft.groups]), None)
    rows = [np.arange(len(age))] if sample is None else Groups.of(sample.as_labels()).positions()
    used = [column for column in (age, error, sample) if column is not None]
    if error is not None and all(_date_one_event(age.values[each], error, each) for each in rows):
        step = {"id": "mean_age", "type": "weighted_mean", "column": age.name, "error": error.name}
        by = {} if sample is None else {"by": sample.name} | without_rare_levels(sample)
        draft.take_on(used, Proposal(f"The age that the dates share. {HOW_TAKEN}", step | by), whole=True)
    elif np.median([len(each) for each in rows]) >= LEAST_GRAINS:
        keys: dict[str, Any] = {"column": age.name} | (
            {} if sample is None else {"group": sample.name} | without_rare_levels(sample)
        )
        steps = [Proposal("The spread of the ages, and its peaks.", {"id": "ages", "type": "density"} | keys)]
        if sample is not None:
            steps.append(Proposal(COMPARISON, {"id": "sources", "type": "ks_test"} | keys))
        draft.take_on(used, *steps, whole=True)


def _date_one_event(ages: Array, error: Column, rows: Array) -> bool:
    """Whether most of them agree. A few inherited grains are for the weighted mean's own check to find."""
    middle = np.nanmedian(ages)
    typical = np.nanmedian(error.values[rows]) * (middle / 100 if error.as_errors.headed_percent else 1)
    return bool(np.nanquantile(np.abs(ages - middle), 0.75) <= ONE_EVENT * middle + 2 * typical)


def _side_by_side(draft: Draft) -> bool:
    """Proposes the steps if each column is a sample's list of ages, so that a row means nothing."""
    columns = [column for column in draft.data.columns.values() if not column.missing.all()]
    if not 1 < len(columns) <= MOST_SAMPLES or not all(_is_a_list(column) for column in columns):
        return False
    lengths = [len(column.present) for column in columns]
    of_minerals = bool(draft.file_words & MINERALS)
    lows, highs = zip(*((column.present.min(), column.present.max()) for column in columns), strict=True)
    # A file of zircons may as well hold their lengths and widths.
    like_samples = min(highs) > ANCIENT or all(re.search(r"\d", column.name) for column in columns)
    are_ages = all(map(_is_age, columns)) or (like_samples and (of_minerals or draft.file_words & AGE))
    if max(lows) > min(highs) or not (are_ages or len(set(lengths)) > 1) or _go_together(columns, min(lengths)):
        return False
    if are_ages and of_minerals and not any(column.unit for column in columns):
        draft.declare("*", "the ages seem to be in millions of years", unit="Ma")
    keys = {"columns": [column.name for column in columns]}
    density = Proposal("Each column seems to list one sample's values.", {"id": "ages", "type": "density"} | keys)
    draft.take_on(columns, density, Proposal(COMPARISON, {"id": "sources", "type": "ks_test"} | keys), whole=True)
    return True


def _is_a_list(column: Column) -> bool:
    """Whether it could be ages, written from the top with no gap, under a sample's name."""
    if column.scale != "ratio" or not column.numeric or is_error(column) or elements.analyte(column):
        return False
    count = len(column.present)
    fits = count >= LEAST_GRAINS and _may_be_ages(column) and column.present.max() <= OLDEST
    return fits and not column.missing[:count].any() and not candidates.words(column.name) & NOT_A_SAMPLE


def _go_together(columns: list[Column], rows: int) -> bool:
    """Whether a row's values are alike, as dates of one grain are. Lists that were sorted are alike by that alone."""
    values = np.array([column.values[:rows] for column in columns])
    is_sorted = (np.diff(values) >= 0).all()
    return bool(not is_sorted and np.ptp(values, axis=1).all() and np.corrcoef(values)[0, 1:].max() > 0.8)
