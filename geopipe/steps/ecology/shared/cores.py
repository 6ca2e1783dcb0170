"""What the steps along a core share."""

from __future__ import annotations

from geopipe import wording
from geopipe.steps import Inputs


def positions(data: Inputs, depths: list[float]) -> list[str]:
    """Values of `data.order`, rounded to suit its range."""
    import numpy as np

    assert data.order is not None
    if data.order.scale == "time":
        return data.order.format_numbers(np.array(depths))
    precision = min(float(np.ptp(data.order.values)) / 300, 10)
    texts = [wording.rounded(depth, precision / 2) for depth in depths]
    return [text.rstrip("0").rstrip(".") if "." in text and "×" not in text else text for text in texts]
