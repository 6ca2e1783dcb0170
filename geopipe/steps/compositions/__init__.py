"""Compositions."""

STEPS: dict[str, str] = {
    "alr": "Alr",
}
