"""Whole-rock chemistry and laboratory control."""

STEPS: dict[str, str] = {
    "total_iron": "TotalIron",
    "normalize": "Normalize",
    "tas": "Tas",
    "spider": "Spider",
    "control_chart": "ControlChart",
}
