"""Directional data."""

STEPS: dict[str, str] = {}
