"""Time and depth series."""

STEPS: dict[str, str] = {}
