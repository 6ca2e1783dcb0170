"""What the patterns show: their slope and Eu anomaly, or else their highest and lowest elements."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset.column import Array, Column
from geopipe.dataset.groups import Groups
from geopipe.records import frozen
from geopipe.steps.kit.answer import Answer

NAMES = {"la_yb": "normalised La/Yb", "eu_anomaly": "Eu/Eu*"}
FLAT, NO_ANOMALY = (0.8, 1.25), (0.85, 1.15)
MOST_GROUPS = 5


@frozen
class Patterns:
    cells: dict[str, Array]  # by element, with NaN for what was not measured
    reference: str  # empty if they were not normalised, and so have no slope or anomaly

    @property
    def count(self) -> int:
        return int(np.count_nonzero(np.any([~np.isnan(values) for values in self.cells.values()], axis=0)))

    @cached_property
    def ratios(self) -> dict[str, Array]:
        """Those that any sample has."""
        cells, ratios = self.cells if self.reference else {}, {}
        if {"La", "Yb"} <= cells.keys():
            ratios["la_yb"] = cells["La"] / cells["Yb"]
        if {"Sm", "Eu", "Gd"} <= cells.keys():
            ratios["eu_anomaly"] = cells["Eu"] / np.sqrt(cells["Sm"] * cells["Gd"])
        return {key: values for key, values in ratios.items() if not np.isnan(values).all()}

    @cached_property
    def medians(self) -> dict[str, float]:
        return {key: float(np.nanmedian(values)) for key, values in self.ratios.items()}

    @property
    def sentence(self) -> str:
        phrases = []
        for key, values in self.ratios.items():
            known = values[~np.isnan(values)]
            extent = f"range {wording.number(known.min())} to {wording.number(known.max())}, " if len(known) > 1 else ""
            phrases.append(f"{NAMES[key]} is {wording.number(self.medians[key])} ({extent}{wording.size(len(known))})")
        return f"The median {', and the median '.join(phrases)}." if phrases else ""

    def answer(self, color: Column | None) -> Answer:
        if "la_yb" not in self.ratios:
            return self._extremes()
        slopes = self.ratios["la_yb"]
        known = slopes[~np.isnan(slopes)]
        if by_group := self._by_group(slopes, color):
            return Answer(f"By median normalised La/Yb, the light rare earths are {by_group}", more=self._anomaly)
        low, high = (_slope(float(end)) for end in np.percentile(known, [10, 90]))
        figures = f"median normalised La/Yb {wording.number(self.medians['la_yb'], 2)}; {wording.size(len(known))}"
        if low != high:
            return Answer(f"The light rare earths range from {low} to {high}", figures=figures, more=self._anomaly)
        return Answer(f"The light rare earths are {low}", figures=figures, more=self._anomaly)

    def _by_group(self, slopes: Array, color: Column | None) -> str:
        """Such as "enriched in A (5.1) and B (2.0), and depleted in C (0.70)"."""
        if color is None or not basics.legend_title(color):
            return ""
        groups = Groups.of(color.as_labels().take(~np.isnan(slopes)))
        if not 1 < len(groups) <= MOST_GROUPS:
            return ""
        medians = [float(np.median(own)) for own in groups.split(slopes[~np.isnan(slopes)])]
        alike: dict[str, list[str]] = {}
        for median, name in sorted(zip(medians, groups.names, strict=True), reverse=True):
            alike.setdefault(_slope(median), []).append(f"{name} ({wording.number(median, 2)})")
        return "; ".join(f"{word} in {wording.listing(names)}" for word, names in alike.items())

    @property
    def _anomaly(self) -> str:
        median = self.medians.get("eu_anomaly", 1)
        if NO_ANOMALY[0] <= median <= NO_ANOMALY[1]:
            return ""
        return (
            f"Eu has a {'negative' if median < 1 else 'positive'} anomaly (median Eu/Eu* {wording.number(median, 2)})."
        )

    def _extremes(self) -> Answer:
        medians = {name: float(np.nanmedian(own)) for name, own in self.cells.items() if not np.isnan(own).all()}
        high, low = max(medians, key=medians.__getitem__), min(medians, key=medians.__getitem__)
        times = f" times {self.reference}" if self.reference else ""
        size = wording.size(self.count)
        if high == low:
            return Answer(
                "The typical pattern is level", figures=f"median {wording.number(medians[high])}{times}; {size}"
            )
        figures = f"medians {wording.number(medians[high])} and {wording.number(medians[low])}{times}; {size}"
        return Answer(
            f"The typical pattern is highest at {high} and lowest at {low}", figures=figures, more=self._anomaly
        )


def _slope(la_yb: float) -> str:
    return "depleted" if la_yb < FLAT[0] else "enriched" if la_yb > FLAT[1] else "unfractionated"
