"""Limits on what every recipe may ask for. A step states its own limits in its class."""

RECIPE_BYTES = 5_000_000
RECIPE_DEPTH = 40
RECIPE_VALUES = 200_000  # after aliases and parameters are expanded
STEPS = 2_000
FORMULA_CHARACTERS = 20_000
FORMULA_DEPTH = 200
BY_LEVELS = 50_000
RESAMPLES = 1_000_000
LARGEST_MAGNITUDE = 1e60  # fourth powers, summed over many rows, must stay finite
DRAWN_LEVELS = 12
HEADLINE_WORDS = 50
PACK_BYTES = 1_000_000_000  # unpacked
PACK_FILES = 20_000
