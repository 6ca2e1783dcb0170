"""Series along depth or time: bins, smooth curves, cycles, steps and lags."""
