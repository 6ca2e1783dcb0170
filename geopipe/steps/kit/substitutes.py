"""Whether the limits behind a column's replaced cells go with what the column is tested against.

A substitute is a share of its limit, so a change of laboratory or instrument would then read as a change in the rock.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from geopipe.dataset import ancestry
from geopipe.dataset.column import ABOVE, BELOW, Array, Column
from geopipe.records import frozen
from geopipe.stats.comparisons.rank_tests import kruskal_wallis
from geopipe.stats.correlation import association
from geopipe.stats.description.summary import ranks
from geopipe.stats.probability.distributions import Normal
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.results import Check

LEVEL = 0.05


@frozen
class Link:
    gist: str

    @property
    def check(self) -> Check:
        return Check(
            "replaced",
            False,
            self.gist,
            consequence="the substitutes for its censored cells could make this effect by themselves",
            remedy="`rank_test`, Kendall's `correlation` and a Theil-Sen `regression` take the limits as they are.",
            withholds=True,
        )


def _limits(bounded: Column) -> Iterator[Array]:
    """For each side that has several limits: each row's limit, as far as the cells show it, or NaN.

    A detected value shows that its own limit is no higher than the highest one under it. Over every limit, it shows
    nothing.
    """
    for state, sign in ((BELOW, 1), (ABOVE, -1)):
        values, cells = sign * bounded.values, bounded.is_in(state) & ~np.isnan(bounded.values)
        if len(limits := np.unique(values[cells])):
            shown = cells | (~bounded.censored & (values < limits[-1]))
            places = np.where(shown, np.searchsorted(limits, values, "right"), np.nan)
            if np.nanmax(places) > np.nanmin(places):
                yield places


def _behind(data: Inputs, column: Column) -> list[tuple[Column, Array]]:
    """The limits of the column itself or, as for a log-ratio, of those that it was made from."""
    sources = [column]
    if column.replaced_state is None and column.imputed is not None:
        names = sorted(ancestry.measured([column], data.whole) & data.whole.columns.keys())
        sources = [c.take(data.positions) for name in names if (c := data.whole.columns[name]).imputed is not None]
    return [(source, limits) for source in sources for limits in _limits(source.with_bounds())]


def _p_between(limits: Array, codes: Array) -> float:
    known = ~np.isnan(limits) & (codes >= 0)
    order = np.argsort(codes[known], kind="stable")
    parts = np.split(limits[known][order], np.flatnonzero(np.diff(codes[known][order])) + 1)
    return kruskal_wallis(parts).p if len(parts) > 1 and np.ptp(limits[known]) else 1.0


def _p_along(limits: Array, values: Array) -> float:
    pair = np.array([limits, values])
    pair = pair[:, ~np.isnan(pair).any(axis=0)]
    if pair.shape[1] < 3 or not np.ptp(pair, axis=1).all():
        return 1.0
    return 2 * Normal().sf(abs(association.pearson(ranks(pair[0])[0], ranks(pair[1])[0])) * (pair.shape[1] - 1) ** 0.5)


def link(data: Inputs, column: Column, others: Sequence[Column], groups: Sequence[Column] = ()) -> Link | None:
    """`others` are read as groups if they are among `groups`, or are text."""
    behind = _behind(data, column)
    level = LEVEL / max(len(behind) * len(others), 1)
    for source, limits in behind:
        for other in others:
            if other in groups or not other.numeric:
                if _p_between(limits, other.as_labels().codes) < level:
                    return Link(f"The limits of {source.title} differ between the levels of {other.title}")
            elif any(_p_along(limits, x) < level for x in (other.values, *(own for _, own in _behind(data, other)))):
                return Link(f"The limits of {source.title} change with {other.title}")
    return None


def between_samples(column: Column, samples: Sequence[Column]) -> Link | None:
    """For samples that are columns, of which `column` is one."""
    each = [sample.with_bounds() for sample in samples]
    states = [np.zeros(len(one), np.int8) if one.state is None else one.state for one in each]
    joined = Column(name="", values=np.concatenate([one.values for one in each]), state=np.concatenate(states))
    codes = np.repeat(np.arange(len(each)), [len(one) for one in each])
    if any(_p_between(limits, codes) < LEVEL for limits in _limits(joined)):
        return Link(f"The limits of {column.title} differ from those of the column that it is compared with")
    return None
