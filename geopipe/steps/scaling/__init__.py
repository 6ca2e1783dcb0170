"""Transforms that rescale columns."""

STEPS: dict[str, str] = {
    "log": "Log",
    "phi": "Phi",
    "zscore": "ZScore",
    "boxcox": "BoxCox",
}
