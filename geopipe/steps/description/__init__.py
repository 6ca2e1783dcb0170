"""Description and probability."""

STEPS: dict[str, str] = {
    "describe": "Describe",
    "distribution": "Distribution",
    "probability": "Probability",
    "population_size": "PopulationSize",
    "outliers": "Outliers",
}
