"""The headline of a comparison of samples, whichever test was used."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from geopipe import wording
from geopipe.records import frozen
from geopipe.steps.comparisons.shared.samples import Samples
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.stated import Stated, unlogged

SIDES = {"less": False, "greater": True}  # whether a one-sided test looks for the first to be higher


@frozen
class Comparison:
    """Samples with their centres. Logarithms are spoken of in the units that were measured."""

    samples: Samples
    centre: str  # "mean" or "median"
    centres: Sequence[str]  # one for each sample, with its unit
    base: float | None = None  # of the logarithms, where `centres` have been taken back from them

    @staticmethod
    def of(samples: Samples, centre: str, values: Sequence[float], errors: Sequence[float | None]) -> Comparison:
        bases = {unlogged(column)[1] for column in samples.columns}
        base = bases.pop()
        if bases or base is None:
            return Comparison(samples, centre, list(map(samples.location, values, errors)))
        name = "geometric mean" if centre == "mean" else centre
        return Comparison(samples, name, list(map(samples.in_original_units, values, errors)), base)

    def title(self, at: int = 0) -> str:
        column = self.samples.columns[at]
        return unlogged(column)[0].title if self.base else column.title

    def place(self, at: int) -> str:
        """Such as "in granite"; or "for Cu", where the samples are columns."""
        return f"for {self.title(at)}" if self.samples.group is None else self.samples.place(at)

    def measure(self, aspect: str = "") -> str:
        """Such as "in MgO by zone", or "between Cu and Zn". `aspect` is such as "the spread of "."""
        if (group := self.samples.group) is not None:
            return f"in {aspect}{self.title()} by {group.title}"
        return f"between {aspect}{wording.listing(map(self.title, range(len(self.centres))), 3)}"

    def than(self, word: str) -> str:
        """Such as "higher in granite than in basalt"."""
        if self.samples.group is None:
            return f"{word} than {self.title(1)}"
        return f"{word} {self.place(0)} than {self.place(1)}"

    def _than(self, higher: bool) -> str:
        words = ("earlier", "later") if self.samples.columns[0].scale == "time" else ("lower", "higher")
        return self.than(words[higher])

    def two(self, higher: bool, alternative: str, difference: Stated | None) -> Answer:
        """`higher` says on which side the first sample lies, and `difference` is the first minus the second."""
        unproven = f"No difference {self.measure()} is shown"
        if alternative in SIDES:
            unproven = f"{self.title()} is not shown to be {self._than(SIDES[alternative])}"
        answer = Answer(
            f"{self.title()} is {self._than(higher)}",
            f", with {self.centre}s of {wording.listing(self.centres)}" if len(set(self.centres)) > 1 else "",
            unproven=unproven,
            estimate=f"the {self.centre} is {self.centres[0]} {self.place(0)} and {self.centres[1]} {self.place(1)}",
        )
        if difference is None:
            return answer
        signed, size = difference, difference.unsigned()
        if self.base:
            signed, size = signed.as_factor(self.base), size.as_factor(self.base)
        figures = f"{'ratio' if self.base else 'difference'} {signed.text}"
        answer = replace(answer, estimate_figures=f"{figures}, {signed.interval}" if signed.interval else figures)
        if not difference.value or (difference.value > 0) != higher:  # tied ranks can differ with no shift
            return answer
        return replace(answer, size=f", by {'a factor of ' if self.base else ''}{size.text}", figures=size.interval)

    def several(self, lowest: int, highest: int, pairs: str) -> Answer:
        """`pairs` is a short sentence on how many of them differ."""
        low, high = (f"{self.centres[at]} {self.place(at)}" for at in (lowest, highest))
        size, estimate = f", from a {self.centre} of {low} to {high}", f"the {self.centre}s run from {low} to {high}"
        if self.centres[lowest] == self.centres[highest]:  # as ranks with many ties can give
            size = f", running lowest {self.place(lowest)} and highest {self.place(highest)}"
        if len(set(self.centres)) == 1:
            estimate = f"the {self.centre} is {self.centres[0]} in each"
        group, titles = self.samples.group, map(self.title, range(len(self.centres)))
        claim = f"{wording.listing(titles, 3)} differ" if group is None else f"{self.title()} differs by {group.title}"
        return Answer(claim, size, unproven=f"No difference {self.measure()} is shown", estimate=estimate, more=pairs)

    def one(self, higher: bool, alternative: str, tested: float, figures: str) -> Answer:
        """For one sample against the value `tested`."""
        value = self.samples.given(tested)
        sides = ("under", "over")
        wanted = f"be {sides[SIDES[alternative]]}" if alternative in SIDES else "differ from"
        return Answer(
            f"The {self.centre} of {self.title()} is {sides[higher]} {value}",
            f": it is {self.centres[0]}",
            figures,
            f"The {self.centre} of {self.title()} is not shown to {wanted} {value}",
            f"the sample's {self.centre} is {self.centres[0]}",
        )


def pairs_in(values: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The record of each pair in a step's values."""
    return [pair for others in values.get("pairs", {}).values() for pair in others.values()]


def differing_pairs(values: Mapping[str, Any], alpha: float) -> str:
    """Such as "Of the 6 pairs, 2 differ". Nothing, if they were not compared."""
    pairs = pairs_in(values)
    differing = sum(pair["p"] <= alpha for pair in pairs)
    if not differing:
        return "No single pair is shown to differ." if pairs else ""
    if differing == len(pairs):
        return f"All {len(pairs):,} pairs differ."
    return f"Of the {len(pairs):,} pairs, {differing:,} {'differs' if differing == 1 else 'differ'}."
