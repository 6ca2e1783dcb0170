"""The columns that bear on how a step's rows are related."""

from __future__ import annotations

from typing import TYPE_CHECKING

from geopipe.records import frozen

if TYPE_CHECKING:
    from geopipe.dataset.column import Column


@frozen
class Relatives:
    """Whole columns of the table, not cut to the step's rows."""

    nests: tuple[Column, ...] = ()  # outermost first
    id: Column | None = None
    order: Column | None = None
    series: Column | None = None
    coordinates: tuple[Column, ...] = ()
    in_degrees: bool = False
    independent: bool = False
    suspects: tuple[tuple[Column, ...], ...] = ()  # with nothing declared: each likely order, or pair of coordinates
    responses: tuple[Column, ...] = ()  # the step's own columns
    predictors: tuple[Column, ...] = ()

    @property
    def declared(self) -> list[Column]:
        return [c for c in (*self.nests, self.order, self.series, *self.coordinates) if c is not None]
