"""Tests."""

STEPS: dict[str, str] = {
    "t_test": "TTest",
    "f_test": "FTest",
}
