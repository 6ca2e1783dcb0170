"""Correlation and regression."""

STEPS: dict[str, str] = {
    "regression": "Regression",
    "compare_lines": "CompareLines",
}
