"""Correlation and regression."""

STEPS: dict[str, str] = {
    "correlation": "Correlation",
    "regression": "Regression",
    "compare_lines": "CompareLines",
    "compare_slopes": "CompareSlopes",
    "multiple_regression": "MultipleRegression",
}
