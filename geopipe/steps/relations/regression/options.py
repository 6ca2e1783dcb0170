"""What the recipe asks of a line, beyond its columns."""

from __future__ import annotations

from geopipe.records import frozen


@frozen
class LineOptions:
    method: str
    predict: list[float]
    predict_original: list[float]
    precision: tuple[float, float] | None  # x, and the half-width that is wanted there
    decay_constant: float | None
    slope: float | None
    bootstrap: int
    show_residuals: bool
    draws_null: bool
