"""Time and depth series."""

STEPS: dict[str, str] = {
    "resample": "Resample",
    "smooth": "Smooth",
    "spectrum": "Spectrum",
    "change_point": "ChangePoint",
    "cross_correlation": "CrossCorrelation",
}
