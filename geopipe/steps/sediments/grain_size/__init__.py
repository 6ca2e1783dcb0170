from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from geopipe.steps import Color, Inputs, ListOf, Names, Needs, Numbers, Result, Step
from geopipe.steps.kit import bibliography

if TYPE_CHECKING:
    from geopipe.dataset.variable import Variable
    from geopipe.steps.kit.results import Level

MOST_CLASSES = 2_000


class GrainSize(Step):
    """Give each sample's mean size, sorting, skewness, kurtosis and name, from the weights in its size classes.

    Sizes are read from the columns' names: `63`, `0.5 mm`, `2 phi`, `63-125`, `>2000`, and for the pan `<63`, `pan` or
    (except in phi) `0`. The classes may come in any order. The top sieve and the pan are open: nothing is assumed of
    the sizes inside them, so a statistic that needs a percentile there is missing. An empty cell is zero if it is
    coarser than all that was weighed, or if its row sums to 100; otherwise its row gets no statistics.

    It adds `<id>_mean`, `_sorting`, `_skewness` and `_kurtosis` (in phi); `_d10`, `_d50` and `_d90` (µm, finer than);
    `_gravel`, `_sand` and `_mud` (%), with `_silt` and `_clay` if the classes reach 4 µm; and `_class`, Folk's name.
    Where they do reach it, a sample with under 0.01% gravel is named by its sand, silt and clay. A 63 µm sieve stands
    for 62.5, and 4 µm for 3.9.
    """

    heading = "Grain size"
    methodology = (
        "Grain-size statistics are the graphic measures of Folk and Ward (1957), from percentiles interpolated "
        "linearly in φ, and are put into words as by Blott and Pye (2001). Size grades follow Wentworth (1922), and "
        "textural groups Folk (1954)."
    )
    references = (bibliography.FOLK_1957, bibliography.BLOTT_2001, bibliography.WENTWORTH_1922, bibliography.FOLK_1954)
    gives = {
        "counts": "By Folk's name, the samples that have it.",
        "median": "Of `mean`, `sorting`, `d50` and each other number that it adds, over the samples that have it.",
        "open_ended": "The samples that lack a statistic, since it lies in an open class.",
    }
    figure_names = ("cumulative", "triangle", "frequency")
    check_names = ("open_ends", "complete")
    changes = "columns"
    example = """
        data: {path: data/beach_sieves.csv, id: sample}
        steps:
          - {type: grain_size, columns: 8000..pan, color: setting}
    """

    columns: Names = Field(description="The weight or percentage in each size class.")
    sizes: ListOf[float | str] | None = Field(
        None, description="One for each column: a number, or such as `<63` or `pan`. Default: from the names."
    )
    unit: Literal["um", "mm", "phi"] | None = Field(
        None, description="Of the sizes. Default: as the names say, else `um`, unless they look like another."
    )
    bound: Literal["lower", "upper"] = Field(
        "lower", description="Which diameter names a class: its smallest, as for a sieve, or its largest."
    )
    cumulative: bool | None = Field(
        None, description="`true` for percent passing, or retained so far. Needed where the rows look like that."
    )
    color: str | None = Field(None, description="A column to colour the samples by. Groups are summarised too.")

    def needs(self) -> Needs:
        weights = Numbers(
            scales=("ratio", "interval", "count"), least=3, most=MOST_CLASSES, constant=True, sign="nonnegative"
        )
        return Needs({"columns": weights, "color": Color()}, missing="some")

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.sediments.grain_size import analysis, size_classes, weights

        names = [column.name for column in data.columns()]
        classes = size_classes.read(names, self.sizes, self.unit)
        return analysis.result(data, weights.read(data, classes, self.bound, self.cumulative))

    def sum_up(self, levels: Sequence[Level], by: Sequence[Variable], alpha: float) -> Result:
        from geopipe.steps.sediments.grain_size import analysis

        return analysis.of_levels(levels, by)
