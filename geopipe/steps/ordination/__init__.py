"""Ordination."""

STEPS: dict[str, str] = {}
