"""Plots."""

STEPS: dict[str, str] = {
    "scatter": "Scatter",
    "histogram": "Histogram",
    "boxplot": "Boxplot",
    "pairs": "Pairs",
    "panels": "Panels",
}
