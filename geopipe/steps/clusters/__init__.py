"""Clusters and groups."""

STEPS: dict[str, str] = {}
