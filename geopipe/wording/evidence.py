"""Intervals, statistics and p-values."""

from __future__ import annotations

import math
from collections.abc import Sequence

from geopipe.wording.marks import Marked, inferred, whole
from geopipe.wording.numbers import fraction, magnitude, number, power_of_ten, rounded, scientific, signed, with_unit


def level(alpha: float) -> str:
    return f"{100 * (1 - alpha):.10g}%"


def error_of(value: float, ci: Sequence[float | None]) -> float | None:
    """About the standard error that an interval implies."""
    reaches = [abs(end - value) for end in ci if end is not None and math.isfinite(end)]
    if not reaches:
        return abs(value) / 10
    return min((reach / 2 for reach in reaches if reach), default=None)


def _interval_end(end: float | None, error: float | None) -> str | None:
    """Never rounded onto zero, since which side of zero it lies on is the test's decision."""
    if end is None or not math.isfinite(end):
        return None
    text = rounded(end, error)
    return number(end, 1) if error and abs(end) > 1e-6 * error and not text.strip("−0.") else text


def span(value: float, ci: Sequence[float | None]) -> str:
    """Such as "−4.05 to −1.32", or "at most 3.1" for an interval that is open below."""
    error = error_of(value, ci)
    low, high = (_interval_end(end, error) for end in ci)
    if low and high:
        return f"{low} to {high}"
    return f"at least {low}" if low else f"at most {high}" if high else "unbounded"


def estimate(
    value: float, ci: Sequence[float | None], alpha: float, unit: str | None = None, evidence: str = ""
) -> str:
    """Such as "−2.68 m (95% interval −4.05 to −1.32)". `evidence`, such as a p-value, ends the bracket."""
    bracket = f"{level(alpha)} interval {span(value, ci)}" + (f"; {evidence}" if evidence else "")
    return Marked(f"{with_unit(rounded(value, error_of(value, ci)), unit)}{inferred(f' ({bracket})')}")


def p_number(p: float, alpha: float = 0.05) -> str:
    """Never 0, and never rounded onto or across alpha."""
    if p < 1e-300:
        return f"< {power_of_ten(-300)}"
    if p > 0.99 > alpha:
        return "> 0.99"
    digits = 1 if 0.001 <= p < 0.01 else 2
    while digits < 17 and p != alpha and (float(f"{p:.{digits}g}") - alpha) * (p - alpha) <= 0:
        digits += 1
    if p < 0.001:
        return scientific(p, digits)
    return f"{p:.{digits - 1 - magnitude(float(f'{p:.{digits}g}'))}f}"


def p_value(p: float, alpha: float = 0.05) -> str:
    text = p_number(p, alpha)
    return whole(f"p {text}" if text[0] in "<>" else f"p = {text}")


def statistic(symbol: str, value: float, df: float | Sequence[float] | None = None) -> str:
    """Such as "F(1, 6) = 23.07"."""
    freedoms = [] if df is None else df if isinstance(df, Sequence) else [df]
    inside = ", ".join(f"{freedom:.1f}".removesuffix(".0") for freedom in freedoms)
    shown = signed(f"{value:.2f}") if 0.1 <= abs(value) < 1e4 and value != int(value) else number(value, 2)
    shown = fraction(value) if 0.99 <= abs(value) < 1 else shown
    return equals(f"{symbol}({inside})" if inside else symbol, shown)


def equals(symbol: str, value: str) -> str:
    return whole(f"{symbol} = {value}")


def size(n: int) -> str:
    """Such as "n = 1,250"."""
    return equals("n", f"{n:,}")


def second_opinion(method: str, p: float, alpha: float) -> str:
    """What a test that does without a failed assumption found; `method` starts the sentence."""
    verdict = "rejects" if p <= alpha else "does not reject"
    return f"{method} gives {p_value(p, alpha)}, which {verdict} H0."
