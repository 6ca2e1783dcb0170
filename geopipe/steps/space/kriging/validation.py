"""How well each sample is predicted from the others."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from geopipe import wording
from geopipe.charts import basics
from geopipe.dataset.column import Array
from geopipe.figures.spec import Axis, Figure, Line, Panel
from geopipe.records import frozen
from geopipe.stats.space.kriging import Kriging
from geopipe.stats.space.samples import Estimates
from geopipe.steps import Check, Inputs
from geopipe.steps.space.kriging.quantity import Quantity

MOST_LEFT_OUT = 20_000
CRITICAL = 1.96
MISSTATED = 1.25  # the factor by which the errors may differ from those stated
LEAST_EXPLAINED = 0.1
SKEWED = 1.0


@frozen
class Validation:
    quantity: Quantity
    rows: Array  # among the step's
    observed: Array
    predicted: Estimates

    @staticmethod
    def of(kriging: Kriging, quantity: Quantity, data: Inputs) -> Validation:
        samples, which = kriging.samples, np.arange(len(kriging.samples))
        if len(which) > MOST_LEFT_OUT:
            which = np.sort(data.rng.choice(which, MOST_LEFT_OUT, replace=False))
        return Validation(quantity, samples.rows[which], samples.values[which], kriging.left_out(which, data.track))

    @cached_property
    def errors(self) -> Array:
        return np.asarray(self.observed - self.predicted.value)

    @cached_property
    def scores(self) -> Array:
        """The errors over those that kriging states."""
        return np.asarray(self.errors / np.sqrt(np.maximum(self.predicted.variance, 1e-30 * self.rmse**2 + 1e-300)))

    @property
    def rmse(self) -> float:
        return math.sqrt(np.mean(self.errors**2))

    @property
    def explained(self) -> float:
        """The share of the variance. It is negative if the mean would predict better."""
        variance = float(self.observed.var(ddof=1))
        return 1 - self.rmse**2 / variance if variance else 0.0

    @property
    def has_skill(self) -> bool:
        return self.explained >= LEAST_EXPLAINED

    def values(self) -> dict[str, float]:
        return {
            "rmse": self.rmse,
            "mean_error": float(self.errors.mean()),
            "z_sd": float(self.scores.std(ddof=1)),
            "explained": self.explained,
        }

    def sentences(self) -> str:
        quantity, n = self.quantity, len(self.rows)
        share = f", and the predictions account for {wording.percent(round(self.explained, 2))} of the variance"
        opening = (
            f"Predicted from the others, a sample is typically missed by {quantity.error_text(self.rmse)} (root mean "
            f"square; {wording.size(n)}){share if self.explained > 0.005 else ''}."
        )
        if quantity.limit is None:
            return opening
        over, taken_for_over = quantity.back(self.observed) > quantity.limit, quantity.chance(self.predicted) > 0.5
        found, false = int((over & taken_for_over).sum()), int((~over & taken_for_over).sum())
        if not over.any():
            return f"{opening} No sample is over {quantity.limit_text}."
        return (
            f"{opening} They find {found:,} of the {int(over.sum()):,} over {quantity.limit_text}, and take "
            f"{false:,} of the other {int((~over).sum()):,} to be over it."
        )

    def checks(self) -> list[Check]:
        return [self._skill(), self._stated_errors(), *([] if self.quantity.limit is None else [self._normal()])]

    def _skill(self) -> Check:
        if self.has_skill:
            return Check("skill", True, "The map predicts better than the mean of the samples does.")
        return Check(
            "skill",
            False,
            f"The map predicts {'little' if self.explained > 0 else 'no'} better than the mean of the samples",
            consequence="its pattern should not be relied on",
            remedy="The samples may lie too far apart. If the column is skewed, krige its `log`.",
        )

    def _stated_errors(self) -> Check:
        spread = max(float(self.scores.std(ddof=1)), 1e-9)
        evidence = f"the errors over those stated have a standard deviation of {wording.number(spread, 2)}, not 1"
        if abs(math.log(spread)) <= max(math.log(MISSTATED), CRITICAL / math.sqrt(2 * len(self.rows) - 2)):
            return Check("cross_validation", True, "The stated errors agree with those of the samples left out.")
        return Check(
            "cross_validation",
            False,
            f"The stated errors are too {'small' if spread > 1 else 'large'}",
            evidence,
            f"the maps of error and of chance claim too {'much' if spread > 1 else 'little'}",
            remedy="Try another model in a `variogram` step. If the column is skewed, krige its `log`.",
        )

    def _normal(self) -> Check:
        centred = self.scores - self.scores.mean()
        skewness = float(np.mean((centred / (centred.std() or 1)) ** 3))
        if abs(skewness) <= max(SKEWED, CRITICAL * math.sqrt(6 / len(centred))):
            return Check("normal_errors", True, "The errors are not strongly skewed.")
        return Check(
            "normal_errors",
            False,
            "The errors are skewed",
            f"skewness {wording.number(skewness, 2)}",
            "the chances, which take them as normal, are rough",
            remedy="Krige the column's `log` or `boxcox`, and look for outliers.",
        )

    def figure(self) -> Figure:
        quantity = self.quantity
        predicted, observed = quantity.back(self.predicted.value), quantity.back(self.observed)
        ends = [min(predicted.min(), observed.min()), max(predicted.max(), observed.max())]
        marks = basics.points(predicted, observed, rows=self.rows)
        x, y = (Axis(f"{quantity.measured.heading}, {name}", bool(quantity.base)) for name in ("predicted", "measured"))
        caption = f"Each sample against its prediction from the others ({wording.size(len(observed))})."
        return Figure(caption, [Panel([Line(ends, ends, "muted", "1:1", width=0.9), marks], x, y)], aspect=0.75)
