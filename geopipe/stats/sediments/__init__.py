"""Grain-size distributions, and the names of sediments."""
