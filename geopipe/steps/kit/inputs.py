"""What the runner hands to a step."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from geopipe.errors import Refusal, suggest
from geopipe.host.progress import track
from geopipe.records import frozen
from geopipe.steps.kit.relatives import Relatives

if TYPE_CHECKING:
    from numpy.random import Generator

    from geopipe.dataset.column import Array, Column
    from geopipe.dataset.evaluation import Evaluator
    from geopipe.dataset.groups import Groups
    from geopipe.dataset.table import Dataset, Rows
    from geopipe.dataset.variable import Rescaled
    from geopipe.figures.spec import Figure
    from geopipe.steps.kit.structure import Structure

Item = TypeVar("Item")


@frozen
class Earlier:
    """What an earlier step found."""

    step: Any  # its parameters: a Step, which this module cannot import
    columns: list[str]  # the names of those that it used
    values: dict[str, Any]  # with `by`, those of the level in hand, if it has that level
    figures: dict[str, Figure]  # a level's are named as "fit.Site 2"


@dataclass
class Inputs:
    """A step's columns, by the parameter that named them, cut to the rows that it is to use and already checked."""

    id: str
    prefix: str
    alpha: float
    seed: int
    rows: Rows
    chosen: dict[str, list[Column]]
    whole: Dataset  # every row; a step uses `table`
    positions: Array | slice  # of `rows` in `whole`
    level_orders: dict[str, list[int]] = field(default_factory=dict)
    level: str = ""  # of `by`
    level_count: int = 1  # of `by`, all of which are run
    order: Column | None = None
    series: Column | None = None
    other: Dataset | None = None  # the table that `Needs.source` names
    relatives: Relatives = field(default_factory=Relatives)
    distances: Array | None = None  # between its rows, where the table holds them
    withheld: str = ""  # the check that will withhold the decision, where the columns alone show that
    named_composition: bool = False  # its columns are log-ratios that the runner took
    earlier: dict[str, Earlier] = field(default_factory=dict)  # by id; see `Step.builds_on`

    @property
    def n(self) -> int:
        return len(self.rows)

    def has(self, parameter: str) -> bool:
        return parameter in self.chosen

    def columns(self, parameter: str = "columns") -> list[Column]:
        return self.chosen.get(parameter, [])

    def column(self, parameter: str = "column") -> Column:
        return self.chosen[parameter][0]

    def optional(self, parameter: str) -> Column | None:
        return self.chosen[parameter][0] if parameter in self.chosen else None

    def matrix(self, parameter: str = "columns", copy: bool = True) -> Array:
        """A row for each specimen, laid out column by column. Without `copy` it may be shared, and so read-only."""
        import numpy as np

        arrays = [column.values for column in self.chosen[parameter]]
        block = arrays[0].base  # log-ratios are made side by side in one array
        if not copy and isinstance(block, np.ndarray) and block.shape[1:] == arrays[0].shape:
            shared = block[: len(arrays)]
            shared.flags.writeable = False
            if [row.ctypes.data for row in shared] == [a.ctypes.data for a in arrays]:
                return np.asarray(shared.T)
        return np.array(arrays).T

    def groups(self, parameter: str = "group") -> Groups:
        from geopipe.dataset.groups import Groups

        return Groups.of(self.column(parameter).as_labels(), self.level_orders.get(parameter))

    def position_of(self, name: str, key: str, parameter: str = "columns") -> int:
        """Where a name that the parameter `key` gives stands among the chosen columns."""
        from geopipe.dataset.selectors import match_name

        names = [column.name for column in self.columns(parameter)]
        found = match_name(name, names)
        if found is None:
            raise Refusal(f"'{name}' is not among this step's `{parameter}`. {suggest(name, names)}", key)
        return names.index(found)

    @cached_property
    def table(self) -> Dataset:
        """Every column, in these rows. Declare `Needs.whole_table` to use it."""
        return self.whole if isinstance(self.positions, slice) else self.whole.take(self.positions)

    @cached_property
    def formulas(self) -> Evaluator:
        from geopipe.dataset.evaluation import Evaluator
        from geopipe.dataset.selectors import find

        return Evaluator(lambda name: find(self.whole, name).take(self.positions), self.rows)

    @cached_property
    def rng(self) -> Generator:
        from numpy.random import default_rng

        return default_rng([self.seed, zlib.crc32(self.id.encode()), zlib.crc32(self.level.encode())])

    @cached_property
    def structure(self) -> Structure:
        """How these rows are related, with the models that allow for it."""
        from geopipe.steps.kit.structure import Structure

        return Structure(self.n, self.whole, self.positions, self.relatives)

    def new_column(self, name: str, values: Array, **facts: Any) -> Column:
        """A column `<id>_<name>`, for `Result.added`."""
        from geopipe.dataset.column import Column

        return Column(name=f"{self.prefix}_{name}", values=values.astype(float, copy=False), **facts)

    def points(self, metric: str) -> tuple[Array, str]:
        """The rows and the metric, as `stats.clusters.distances` takes them. The table may hold its own distances."""
        from geopipe.stats.clusters.distances import as_points

        return (self.matrix(), metric) if self.distances is None else (as_points(self.distances), "given")

    def blended(self, name: str, values: Array, **facts: Any) -> Column:
        """A new column that mixes the step's own, as an axis or a fit does, and so rests on their replaced cells."""
        from geopipe.dataset.lineage import carried

        sources = (c for role in ("columns", "x", "y") for c in self.columns(role))
        return self.new_column(name, values, imputed=carried(values, sources), **facts)

    def rescaled(self, column: Column, origin: Rescaled, label: str, unit: str | None = None) -> Column:
        """A column made from one other as `origin` says, so that results on it can be taken back."""
        from geopipe.dataset.lineage import rescale, with_notes_of

        facts = {"label": label, "unit": unit, "scale": "interval", "origin": origin, "imputed": column.imputed}
        return with_notes_of(column, self.new_column(column.measured, rescale(origin, column.values), **facts))

    def new_classes(self, name: str, codes: Array, names: Iterable[str], **facts: Any) -> Column:
        """A column `<id>_<name>` of the labels that `codes` point at. Labels that are all digits are numbers too."""
        import numpy as np

        from geopipe.dataset.column import TEXT, Column, Labels

        labels = Labels(codes.astype(np.int32), np.array(list(names), dtype=TEXT))
        column = Column.of_text(f"{self.prefix}_{name}", labels, **facts)
        if np.strings.isdecimal(labels.names).all():
            return column.but(numeric=True, values=labels.spread(labels.names.astype(float), np.nan))
        return column

    def track(self, items: Iterable[Item], total: int | None = None) -> Iterable[Item]:
        """Shows progress through a long loop, on a terminal."""
        return track(items, self.id, total)
