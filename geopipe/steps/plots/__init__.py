"""Plots."""

STEPS: dict[str, str] = {}
