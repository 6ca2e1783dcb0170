"""Assemblages and cores."""

STEPS: dict[str, str] = {}
