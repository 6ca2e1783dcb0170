"""Changing and writing the table."""

STEPS: dict[str, str] = {
    "filter": "Filter",
    "derive": "Derive",
    "recode": "Recode",
    "aggregate": "Aggregate",
    "composite": "Composite",
    "pivot": "Pivot",
    "join": "Join",
    "interpolate": "Interpolate",
    "export": "Export",
}
