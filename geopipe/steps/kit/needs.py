"""How a step declares what its columns must be."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from geopipe.records import frozen

LINEAR = ("ratio", "interval", "count", "time")
RANKED = (*LINEAR, "ordinal")
ANGULAR = ("direction", "axis")
ANY_SCALE = (*RANKED, *ANGULAR, "nominal")
# For `Numbers.instead`.
RANK_TEST = "`rank_test`"
RANKS_OR_LOGS = "`rank_test`, or this step on a `log` of the column"
KENDALL = "Kendall's `correlation` (`method: kendall`)"
THEIL_SEN = "a Theil-Sen `regression` (`method: theil_sen`)"


@dataclass(frozen=True, kw_only=True)
class Role:
    """What is asked of the columns that one parameter names."""

    least: int = 1
    most: int | None = None  # a parameter that is not a list always takes one column
    optional: bool = False  # a missing cell does not cost its row
    default_all: bool = False  # every column, when the parameter is not given


@dataclass(frozen=True, kw_only=True)
class Numbers(Role):
    """Numbers to calculate with. By default: linear, uncensored, and not constant."""

    scales: Sequence[str] = LINEAR
    censored: bool = False
    # Its test has a form for censored cells, in any column or only in logarithms. Replaced cells then go back to their
    # bounds wherever their limits could make an effect. With "always", which goes with `censored`, they all do.
    bounds: Literal["ranks", "logarithms", "always"] | None = None
    instead: str = "`describe`"  # the nearest method that takes the censored cells which it refuses
    constant: bool = False
    sign: Literal["any", "nonnegative", "positive"] = "any"
    offset: float | None = None  # with `positive`: the step's own `offset` parameter
    same_unit: bool = False
    any_size: bool = False  # it copes with values past `limits.LARGEST_MAGNITUDE`, as a logarithm does
    # For Euclidean geometry: what a composition that is given by its name becomes. With "ilr" (full rank), a whole
    # set of clr columns becomes ilr too.
    coordinates: Literal["clr", "ilr"] | None = None


@dataclass(frozen=True, kw_only=True)
class Classes(Role):
    """A column of any kind, read as groups."""

    levels: Sequence[str] | None = None  # the step's `levels`: their order, and other rows are left out
    least_levels: int = 1
    most_levels: int | None = None
    least_rows: int = 1  # in each level


@dataclass(frozen=True, kw_only=True)
class Color(Role):
    """Groups if the column is nominal or ordinal, else a number to shade by."""

    optional: bool = True


@dataclass(frozen=True, kw_only=True)
class Cells(Role):
    """Cells as they are, censored or stray: for keys, point labels and export."""

    optional: bool = True
    typed: bool = False  # a numeric column keeps its text as typed ("007")
    any_flaw: bool = False  # it only moves the cells, so a column whose numbers are in doubt passes, still in doubt


@frozen
class Needs:
    roles: Mapping[str, Role] = field(default_factory=dict)  # by the name of the parameter
    # "rows": drop a row with any gap. "some": drop it only if all its numbers are missing, for steps that work per
    # column or per pair. "pairs": "rows" for two columns, else "some". "keep": drop nothing.
    missing: Literal["rows", "some", "pairs", "keep"] = "rows"
    least_rows: int = 1
    most_rows: int | None = None
    instead: str = ""  # what to do past `most_rows`
    closure: Literal["correlation", "regression", "geometry", "canberra"] | None = (
        None  # refuse raw parts, with this fix
    )
    distances: bool = False  # it takes distances or variances across its columns: check `scale` and `isometry`
    takes_distances: bool = False  # its `columns` may be a matrix of distances; see `Inputs.points`
    # A step with a test is checked for rows that depend on each other. One without a test that uses
    # `Inputs.structure` or `Inputs.order` says "handled", and one that cannot do without an order "required".
    order: Literal["check", "handled", "required"] = "check"
    # It cannot do without `data.coordinates`, which it finds in `Inputs.relatives`. This goes with "handled". A row
    # that has no place is dropped, unless `missing` is "keep".
    on_map: bool = False
    shares_parts: bool = False  # its x and y may be made from the same columns, as an isochron's are
    formulas: Sequence[str] = ()  # the parameters that hold formulas
    source: str | None = None  # the parameter that holds a second table, which the runner reads
    whole_table: bool = False  # it looks at every column, through `Inputs.table`
    uses_data: bool = True
