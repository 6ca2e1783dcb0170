"""Sets of ages, and other values that have errors or several modes."""

STEPS: dict[str, str] = {
    "weighted_mean": "WeightedMean",
    "ks_test": "KsTest",
    "density": "Density",
}
