"""Description and probability."""

STEPS: dict[str, str] = {
    "describe": "Describe",
}
