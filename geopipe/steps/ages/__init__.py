"""Ages."""

STEPS: dict[str, str] = {}
