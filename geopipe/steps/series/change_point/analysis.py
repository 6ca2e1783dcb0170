"""The step in one series, in values, words and a figure."""

from __future__ import annotations

import numpy as np

from geopipe import wording
from geopipe.charts import basics, traces
from geopipe.dataset import lineage
from geopipe.dataset.column import Array, Column
from geopipe.figures.spec import Figure, Layer, Line, Panel
from geopipe.records import frozen
from geopipe.stats.series import change
from geopipe.stats.series.change import Change
from geopipe.stats.series.trials import Trials
from geopipe.steps import Answer, Check, Result, Test
from geopipe.steps.kit import substitutes
from geopipe.steps.series.shared.record import Record, as_extreme

# What the rows on the side that a reader starts from are called, and then the others.
SIDES = {"later": ("", ""), "older": (" before", " since"), "deeper": (" above", " below")}


def analyse(record: Record, trials: Trials) -> Result:
    data, column = record.data, record.data.column()
    series = record.values(column)
    found = change.find(record.positions, series, data.alpha, record.independent, trials)
    step = Split(record, column, series, found)
    values = {
        "position": step.position,
        "position_ci": step.interval,
        "before": step.means[0],
        "after": step.means[1],
        "size_ci": found.size_ci if step.is_clear else None,
    }
    if record.ruler.order.scale == "time":
        values["date"] = record.ruler.mark(step.position, record.gap)
    null = f"{column.title} varies about one level"
    test = Test("Likelihood ratio of the best step", null, "its level changes", found.p, "LR", found.ratio)
    result = Result(step.finding(), values, column.title, test, [step.check()], answer=step.answer())
    result.claims, result.detail, result.figures = step.claims(), step.detail(), {"step": step.figure}
    if column.imputed is not None and (link := substitutes.link(data, column, [record.ruler.order])):
        result.checks.append(link.check)
    is_after = (np.arange(len(series)) >= found.split).astype(float)
    result.allowance = record.not_measured(column) or record.allowance([column], is_after)
    return result


@frozen
class Split:
    record: Record
    column: Column
    series: Array
    found: Change

    def _between(self, split: int) -> float:
        return float(self.record.positions[split - 1 : split + 1].mean())

    @property
    def position(self) -> float:
        return self._between(self.found.split)

    @property
    def interval(self) -> tuple[float, float]:
        """From the last row that is surely before the step to the first that is surely after it."""
        first, last = self.found.splits
        return float(self.record.positions[first - 1]), float(self.record.positions[last])

    @property
    def means(self) -> list[float]:
        return [float(side.mean()) for side in np.split(self.series, [self.found.split])]

    @property
    def is_clear(self) -> bool:
        return self.found.p <= self.record.data.alpha

    @property
    def _reading(self) -> int:
        """Along an age, a change is told from old to young."""
        return -1 if self.record.ruler.sense == "older" else 1

    @property
    def _rises(self) -> bool:
        return (self.means[1] - self.means[0]) * self._reading > 0

    @property
    def _place(self) -> str:
        return self.record.ruler.place(self.position, self.record.gap)

    @property
    def _span(self) -> str:
        return self.record.ruler.span(*self.interval, self.record.gap)

    def _levels(self) -> str:
        """Such as "from 4.1 m above to 3.2 m below", in the measured unit."""
        ruler, original = self.record.ruler, lineage.original(self.column) or self.column
        means = lineage.to_original(self.column, self.means).tolist()[:: self._reading]
        error = abs(means[1] - means[0]) / 5
        first, last = (wording.with_unit(wording.rounded(mean, error), original.unit) for mean in means)
        sides = SIDES.get(ruler.sense, (f" at lower {ruler.order.title}", " at higher"))
        return f"from {first}{sides[0]} to {last}{sides[1]}"

    @property
    def _title(self) -> str:
        return (lineage.original(self.column) or self.column).title

    def answer(self) -> Answer:
        title, ruler = self._title, self.record.ruler
        ends = lineage.to_original(self.column, self.means)  # phi turns the direction round
        rises = (ends[1] - ends[0]) * self._reading > 0
        unproven, estimate = f"No step in {title} is shown", f"the best split is {self._place}, {self._levels()}"
        if not self.found.beats_trend:
            along = "over time" if ruler.sense in ("later", "older") else f"with {ruler.order.title}"
            claim = f"{title} {'rises' if rises else 'falls'} {along}"
            return Answer(claim, f": {estimate}", unproven=unproven, estimate=estimate)
        level = wording.level(self.record.data.alpha)
        size = f" {self._place} ({level} interval {self._span}), {self._levels()}"
        return Answer(f"{title} steps {'up' if rises else 'down'}", size, unproven=unproven, estimate=estimate)

    def finding(self) -> str:
        counts = [self.found.split, len(self.series) - self.found.split][:: self._reading]
        return (
            f"The best split of {self._title} is {self._place}, where its {lineage.mean_name(self.column)} goes "
            f"{self._levels()} ({counts[0]:,} and {counts[1]:,} values)."
        )

    def claims(self) -> str:
        if not (self.is_clear and self.found.beats_trend):
            return ""
        alpha, sign = self.record.data.alpha, self._reading if self._rises else -self._reading
        ci = sorted(sign * end for end in self.found.size_ci)
        size = wording.estimate(abs(self.means[1] - self.means[0]), ci, alpha, self.column.difference_unit)
        return (
            f"The step in {self.column.title} is {size}, and the {wording.level(alpha)} interval of its position is "
            f"{self._span}."
        )

    def detail(self) -> str:
        found = self.found
        why = "the split was searched for" + ("" if self.record.independent else ", and noise can wander")
        return wording.paragraph(
            f"This test asks more than a t-test of the two sides does, because {why}: the t-test found a step in "
            f"{wording.percent(found.plain_alarms, 2)} of simulations that had none.",
            f"A step as clear as this one arose in {as_extreme(found.p, found.runs, 'series')}.",
            self.record.averaging,
        )

    def check(self) -> Check:
        if self.found.beats_trend:
            return Check("step", True, "The step fits better than a straight trend.")
        return Check(
            "step",
            False,
            "A straight trend fits about as well as a step",
            consequence="any change may be gradual, and have no one position",
            remedy="`trend` tests a gradual change.",
        )

    def figure(self) -> Figure:
        data, order, positions = self.record.data, self.record.ruler.order, self.record.positions
        layers: list[Layer] = []
        if self.is_clear and self.found.beats_trend:
            label = f"{wording.level(data.alpha)} interval of the step"
            low, high = float(self.column.values.min()), float(self.column.values.max())
            layers.append(
                basics.boxes(*self.interval, low, high, color="muted", opacity=0.25, label=label, role="interval")
            )
        layers += traces.trace(order, self.column)
        x = [positions[0], self.position, self.position, positions[-1]]
        layers.append(Line(x, np.repeat(self.means, 2), "ink", "mean of each side", width=1.5))
        if not self.found.beats_trend:
            line = np.polynomial.Polynomial.fit(positions, self.series, 1)
            layers.append(Line(positions[[0, -1]], line(positions[[0, -1]]), "alert", "straight trend", "dashed"))
        caption = (
            f"{self.column.title} along {order.title}, with its best split {self._place} ({wording.size(data.n)})."
        )
        return Figure(caption, [Panel(layers, basics.axis(order), basics.axis(self.column))], aspect=0.45)
