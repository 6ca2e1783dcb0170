"""Whole-rock chemistry and laboratory control."""

STEPS: dict[str, str] = {}
