"""A sample in which some values are only bounds, and what is known of their order."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from geopipe.records import frozen
from geopipe.stats import Array


@frozen
class Sample:
    """`values` holds the limit where a cell is `below` or `above` it. None is NaN."""

    values: Array
    below: Array
    above: Array

    @staticmethod
    def of(values: Array, below: Array | None = None, above: Array | None = None) -> Sample:
        none = np.zeros(len(values), bool)
        return Sample(values, none if below is None else below, none if above is None else above)

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Array) -> Sample:
        return Sample(self.values[rows], self.below[rows], self.above[rows])

    def with_values(self, values: Array) -> Sample:
        """The same cells after a change that keeps the side of each bound, such as a logarithm."""
        return Sample(values, self.below, self.above)

    def mirrored(self) -> Sample:
        return Sample(-self.values, self.above, self.below)

    @cached_property
    def observed(self) -> Array:
        return np.asarray(~(self.below | self.above))

    @cached_property
    def censored(self) -> bool:
        return not self.observed.all()

    @cached_property
    def limits_differ(self) -> bool:
        """Whether the cells show more than one limit on a side: some value, or another limit, lies beyond a limit."""
        values = self.values
        return bool(
            (self.below.any() and values[self.below].max() > values.min())
            or (self.above.any() and values[self.above].min() < values.max())
        )

    @cached_property
    def places(self) -> tuple[Array, Array]:
        """The lowest and the highest place that each cell could take, as whole numbers from 0.

        One cell is known to exceed another just when its lowest place is over the other's highest. So 5 exceeds <5.
        """
        order = np.argsort(self.values)
        ordered, own = self.values[order], np.full(len(self), 2)
        own[order[1:]] += 3 * np.cumsum(ordered[1:] != ordered[:-1])
        top = own.max(initial=0) + 2
        return np.where(self.below, 0, own + self.above), np.where(self.above, top, own - self.below)

    @cached_property
    def standings(self) -> tuple[Array, Array]:
        """How many cells each one is known to exceed, and how many are known to exceed it."""
        low, high = self.places
        size = high.max(initial=0) + 2
        under, up_to = (np.bincount(places, minlength=size).cumsum() for places in (high + 1, low))
        return under[low], len(self) - up_to[high]

    @cached_property
    def scores(self) -> Array:
        """Gehan's: the cells that each exceeds, less those that exceed it. Uncensored, twice the centred ranks."""
        over, under = self.standings
        return np.asarray(over - under, float)

    @cached_property
    def ordered_pairs(self) -> int:
        """The number of pairs whose order is known."""
        return int(self.standings[0].sum())
