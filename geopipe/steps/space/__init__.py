"""Maps and surfaces."""

STEPS: dict[str, str] = {}
