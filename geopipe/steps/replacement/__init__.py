"""Censored cells and zeros."""

STEPS: dict[str, str] = {
    "replace_censored": "ReplaceCensored",
    "replace_zeros": "ReplaceZeros",
}
