"""Sediments."""

STEPS: dict[str, str] = {"grain_size": "GrainSize"}
