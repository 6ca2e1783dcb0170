"""Dates, as days since 1970."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

from geopipe.dataset.column import Array
from geopipe.errors import Refusal
from geopipe.sources.cells import tokens

if TYPE_CHECKING:
    import pandas as pd

TIMES = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p")
UNAMBIGUOUS = ("%Y-%m-%d", "%d-%b-%Y", "%d-%B-%Y", "%b-%d-%Y", "%B-%d-%Y", "%d-%b-%y", "%Y-%b-%d")
EITHER_WAY = (("%d-%m-%Y", "%m-%d-%Y"), ("%d-%m-%y", "%m-%d-%y"))
EXCEL_DAYS_TO_1970 = 25_569
PARTS = re.compile(r"^(\w+)[-/. ]+(\w+)[-/., ]+(\d+)")


def as_days(moments: pd.Series | pd.DatetimeIndex) -> Array:
    """A time with a zone becomes UTC."""
    import pandas as pd

    index = pd.DatetimeIndex(moments)
    since = (index.tz_convert(None) if index.tz else index).as_unit("ms").to_numpy() - np.datetime64(0, "ms")
    return np.asarray(since / np.timedelta64(86_400_000, "ms"))


def with_format(names: Array, pattern: str) -> Array:
    """NaN for text that does not fit."""
    import pandas as pd

    if pattern == "excel":
        return np.asarray(pd.to_numeric(names.astype(object), errors="coerce") - EXCEL_DAYS_TO_1970, dtype=float)
    try:
        moments = pd.to_datetime(names.astype(object), format=pattern, errors="coerce", utc=True)
    except (ValueError, re.error) as error:
        raise Refusal(f"'{pattern}' is not a date format, such as %d/%m/%Y: {error}.") from None
    if "%y" in pattern:  # a sample dated 65 was not taken in 2065
        moments = moments.where(moments.year < 2050, moments - pd.DateOffset(years=100))
    return as_days(moments)


def detect(name: str, names: Array) -> tuple[Array | None, str]:
    """Days for each distinct text, if they are dates; or else, if they could be read two ways, why not."""
    if not len(names) or 2 * sum(bool(tokens.DATE.fullmatch(text)) for text in names[:50].tolist()) <= len(names[:50]):
        return None, ""
    if re.match(r"\d{4}-\d\d-\d\d", names[0]) and not np.isnan(days := with_format(names, "ISO8601")).any():
        return days, ""
    uniform = np.array([PARTS.sub(r"\1-\2-\3", text) for text in names.tolist()], dtype=object)
    known = _read(uniform, UNAMBIGUOUS)
    readings = [np.fmin(known, _read(uniform, patterns)) for patterns in zip(*EITHER_WAY, strict=True)]
    misses = [int(np.isnan(days).sum()) for days in readings]
    if 2 * min(misses) >= len(names) + (len(names) == 1):
        return None, ""
    differing = np.flatnonzero((readings[0] != readings[1]) & (misses[0] == misses[1]))
    mixed = min(misses) > int(np.isnan(np.fmin(*readings)).sum())
    unsure = [index for index in differing.tolist() if not np.isnan(readings[0][index])] or ([0] if mixed else [])
    if unsure:
        text = str(names[unsure[0]])
        mark = next((sign for sign in text if not sign.isalnum()), "/")
        rest = ("%Y" if re.search(r"\d{4}", text) else "%y") + TIMES[min(text.count(":"), 2)]
        return None, (
            f"'{name}' holds dates such as '{text}', which could be day-first or month-first. Give its `format` under "
            f'`data.columns`: "%d{mark}%m{mark}{rest}" or "%m{mark}%d{mark}{rest}".'
        )
    return readings[int(np.argmin(misses))], ""


def _read(texts: Array, patterns: tuple[str, ...]) -> Array:
    days = np.full(len(texts), np.nan)
    times = TIMES if any(":" in text for text in texts.tolist()) else TIMES[:1]
    for pattern in (date + time for date in patterns for time in times):
        if (left := np.isnan(days)).any():
            days[left] = with_format(texts[left], pattern)
    return days
