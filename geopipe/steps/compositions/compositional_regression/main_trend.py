"""How the composition changes along the predictor that moves it most, in words."""

from __future__ import annotations

import numpy as np

from geopipe import wording
from geopipe.dataset import lineage
from geopipe.dataset.column import Array, Column
from geopipe.records import frozen
from geopipe.stats.regression.joint_regression import JointFit
from geopipe.steps.compositions.compositional_regression.trend_figures import path, value_in_words
from geopipe.steps.compositions.shared import shares
from geopipe.steps.kit import minor_parts
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.inputs import Inputs


@frozen
class MainTrend:
    parts: list[Column]
    predictors: list[Column]
    index: int  # of that predictor
    ends: Array  # its values where the measured column is least and greatest
    first: Array  # the fitted percentages there
    last: Array

    @staticmethod
    def of(data: Inputs, fit: JointFit) -> MainTrend:
        predictors = data.columns("x")
        index = int(np.argmax(np.linalg.norm(fit.slopes, axis=1) * [x.values.std() for x in predictors]))
        points = path(predictors, index, 2)
        points = points[np.argsort(lineage.to_original(predictors[index], points[:, index]))]
        return MainTrend(data.columns(), predictors, index, points[:, index], *shares.from_logs(fit.predict(points)))

    @property
    def sentence(self) -> str:
        order = self._by_growth
        if minor_parts.are_minor(self.parts):
            moves = [minor_parts.steepest_ratio(self.parts, self.first, self.last).text]
        else:
            moves = [
                f"{self.parts[at].title} {self._move(at)}"
                for at in (order if len(order) <= 4 else order[:2] + order[-2:])
            ]
        others = ", with the other predictors at their means" if len(self.predictors) > 1 else ""
        return f"As {self._titles[self.index]} goes from {self._range}{others}, the fit takes {wording.listing(moves)}."

    def answer(self, r2: float, tested: bool) -> Answer:
        names, title = wording.listing(self._titles, 3), self._titles[self.index]
        unproven = f"No change in composition with {names} {'is shown' if tested else 'can be tested'}"
        estimate = f"the fit explains {wording.percent(r2, 2)} of the variation in composition"
        if minor_parts.are_minor(self.parts):
            ratio, move, _ = minor_parts.steepest_ratio(self.parts, self.first, self.last)
            claim, size = f"{ratio} rises with {title}", f", {move} between {self._range.replace(' to ', ' and ')}"
        else:
            up, *_, down = self._by_growth
            rising, falling = self.parts[up].title, self.parts[down].title
            claim = f"{rising} rises and {falling} falls with {title}"
            size = f": from {self._range}, {rising} goes {self._move(up)} and {falling} {self._move(down)}"
        if len(self.predictors) > 1:  # the test is of them all, and does not single one out
            return Answer(
                f"The composition changes with {names}", "", "", unproven, estimate, more=f"Most of all, {claim}."
            )
        return Answer(claim, size, "", unproven, estimate)

    @property
    def _titles(self) -> list[str]:
        return [(lineage.original(x) or x).title for x in self.predictors]

    @property
    def _by_growth(self) -> list[int]:
        return list(np.argsort(self.first / self.last, kind="stable").tolist())

    @property
    def _range(self) -> str:
        x = self.predictors[self.index]
        start, end = (value_in_words(x, value) for value in self.ends)
        unit = wording.with_unit("0", (lineage.original(x) or x).unit)[1:]
        return f"{start.removesuffix(unit)} to {end}"

    def _move(self, at: int) -> str:
        return f"from {shares.percentage(self.first[at], '')} to {shares.percentage(self.last[at])}"
