"""Compositions."""

STEPS: dict[str, str] = {
    "alr": "Alr",
    "clr": "Clr",
    "ilr": "Ilr",
    "close": "Close",
}
