"""Numbers, rounded as in a paper."""

from __future__ import annotations

import math

from geopipe.wording.typesetting import SUPERSCRIPTS

UNDEFINED = "undefined"


def signed(digits: str) -> str:
    """With a minus sign in place of a hyphen."""
    return f"−{digits[1:]}" if digits.startswith("-") else digits


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(SUPERSCRIPTS)


def scientific(value: float, digits: int) -> str:
    mantissa, exponent = f"{value:.{max(digits, 1) - 1}e}".split("e")
    return f"{signed(mantissa)} × {power_of_ten(int(exponent))}"


def magnitude(value: float) -> int:
    return math.floor(math.log10(abs(value)))


def _is_plain(value: float) -> bool:
    return 1e-5 <= abs(value) < 1e10


def number(value: float | None, digits: int = 3) -> str:
    """To significant digits, but never dropping digits before the point."""
    if value is None or math.isnan(value):
        return UNDEFINED
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value == 0:
        return "0"
    if not _is_plain(value):
        return scientific(value, digits)
    if value == int(value):
        return signed(str(int(value)))
    return signed(f"{value:.{max(0, digits - 1 - magnitude(value))}f}")


def typed(value: float) -> str:
    """As a file or a recipe has it."""
    return f"{value:.12g}"


def exact(value: float) -> str:
    """A number that the user typed, for a sentence."""
    return signed(typed(value))


def rounded(value: float | None, error: float | None) -> str:
    """To the second significant digit of its standard error."""
    if value is None or error is None or not math.isfinite(value) or not 1e-13 * abs(value) < error < math.inf:
        return number(None if value is None else float(f"{value:.6g}"), 6)
    decimals = 1 - magnitude(error)
    if not _is_plain(max(abs(value), error)) and value:
        return scientific(value, magnitude(value) + decimals + 1)
    return signed(f"{round(value, decimals) + 0.0:.{max(decimals, 0)}f}")


def with_unit(text: str, unit: str | None) -> str:
    if not unit:
        return text
    if unit.startswith("10"):
        return f"{text} × {unit}"
    return f"{text}{unit}" if unit in ("%", "°", "‰") else f"{text} {unit}"


def percent(fraction: float, digits: int = 3, sign: str = "%") -> str:
    """To significant digits, or up to three more where those show that it is not 100%."""
    value = 100 * fraction
    if not value or not math.isfinite(value) or not _is_plain(value):
        return f"{number(value, digits)}{sign}"
    decimals = max(0, digits - 1 - magnitude(value))
    decimals = next((d for d in range(decimals, decimals + 4) if abs(round(value, d)) != 100), 0)
    text = signed(f"{value:.{decimals}f}")
    return f"{text.rstrip('0').rstrip('.') if decimals else text}{sign}"


def fraction(value: float | None) -> str:
    """A correlation or a share of variance: two decimals, or as many as show that it is not 1."""
    if value is None or math.isnan(value):
        return UNDEFINED
    decimals = next((d for d in range(2, 7) if round(abs(value), d) < 1), 2)
    return signed(f"{round(value, decimals) + 0.0:.{decimals}f}")
