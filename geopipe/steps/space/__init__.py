"""Maps and surfaces."""

STEPS: dict[str, str] = {"map": "Map", "variogram": "Variogram", "kriging": "Kriging"}
