"""Compositions."""

STEPS: dict[str, str] = {
    "alr": "Alr",
    "clr": "Clr",
    "ilr": "Ilr",
    "close": "Close",
    "composition_summary": "CompositionSummary",
    "confidence_region": "ConfidenceRegion",
    "compositional_regression": "CompositionalRegression",
    "ternary": "TernaryPlot",
}
