"""Changing and writing the table."""

STEPS: dict[str, str] = {
    "filter": "Filter",
    "derive": "Derive",
    "export": "Export",
}
