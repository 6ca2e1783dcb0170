"""The test against a uniform spread, which says nothing of readings that have several modes."""

from __future__ import annotations

from geopipe.steps import Result, Test


def set_test(result: Result, test: Test, is_reported: bool, alpha: float) -> None:
    """Opposite modes, or sets at right angles, look uniform to it. Its numbers then go into the values alone."""
    if is_reported:
        result.test = test
    else:
        reject = test.p is not None and test.p <= alpha
        result.values |= {"statistic": test.statistic, "df": test.df, "p": test.p, "reject": reject}
