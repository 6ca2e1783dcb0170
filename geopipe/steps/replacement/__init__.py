"""Censored cells and zeros."""

STEPS: dict[str, str] = {}
