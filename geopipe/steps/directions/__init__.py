"""Directional data."""

STEPS: dict[str, str] = {
    "circular": "Circular",
    "spherical": "Spherical",
}
