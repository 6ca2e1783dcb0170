"""Sediments."""

STEPS: dict[str, str] = {}
