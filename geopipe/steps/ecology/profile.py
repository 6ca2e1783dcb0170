from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field, model_validator

from geopipe import wording
from geopipe.steps import Classes, Inputs, Names, Needs, Numbers, Refusal, Result, Step
from geopipe.steps.ecology.shared import cores
from geopipe.steps.kit.needs import ANGULAR, RANKED
from geopipe.steps.series.shared.needs import refuse_several_series

if TYPE_CHECKING:
    from geopipe.figures.spec import Figure


class Profile(Step):
    """Draw columns side by side along `data.order`, with depth or age increasing downward.

    Percentages and counts that come near zero are filled from zero, and those in one unit share a scale, as in a
    pollen diagram. Other columns are lines, each on its own scale. Curves pass over missing cells. Each core of
    `data.series` gets its own line. A figure holds up to 42 columns, in rows of 10 to 15, and 60 zones.

    With `across: true`, up to 12 records are stacked on one horizontal axis, each with its own scale.
    """

    heading = "Profile"
    draws_only = True
    figure_names = ("profile",)
    example = """
        data:
          path: data/arctic_lake.csv
          order: depth
        steps:
          - {type: profile, columns: [sand, silt, clay]}
    """

    columns: Names = Field(description="The columns, from left to right, or from the top down.")
    zones: str | None = Field(None, description="The id of a `zones` step, or a column of units, to draw across them.")
    curves: Literal["auto", "line", "silhouette"] = Field("auto", description="Draw every column in one way.")
    across: bool = Field(False, description="Stack the columns on one horizontal axis, as records against age are.")
    upward: bool = Field(False, description="`data.order` increases upward, as height in a measured section does.")

    @model_validator(mode="before")
    @classmethod
    def _style_may_name_the_curves(cls, given: Any) -> Any:
        """Recipes of release 0.1.0 say `style: line`."""
        if isinstance(given, dict) and given.get("style") in ("auto", "line", "silhouette") and "curves" not in given:
            return {("curves" if key == "style" else key): value for key, value in given.items()}
        return given

    def needs(self) -> Needs:
        numbers = Numbers(scales=(*RANKED, *ANGULAR), censored=True, constant=True)
        return Needs({"columns": numbers, "zones": Classes(optional=True)}, missing="some", order="required")

    def run(self, data: Inputs) -> Result:
        from geopipe.charts import records, stratigraphy

        order, zones = data.order, data.optional("zones")
        assert order is not None
        columns = [column for column in data.columns() if len(column.present)]
        if not columns:
            raise Refusal("None of these columns holds a number to draw.", "columns")
        empty = [column.title for column in data.columns() if column not in columns]
        most = records.MOST_RECORDS if self.across else stratigraphy.MOST_TRACKS
        columns, extra = columns[:most], columns[most:]
        top, base = cores.positions(data, [order.values.min(), order.values.max()])
        finding = f"{wording.listing((column.title for column in columns), 6)} along {order.title}, from {top} "
        finding += f"to {wording.with_unit(base, order.unit)}"
        notes = []
        if zones is not None and (count := _count_zones(data)) > stratigraphy.MOST_ZONES:
            zones = None
            notes.append(f"The {count:,} zones are too many to draw; give `zones` a smaller `k`.")
        elif zones is not None:
            finding += f", with {wording.count(count, 'zone')}"
        finding += f". There is nothing to draw for {wording.listing(empty)}." if empty else "."
        if extra:
            notes.append(f"There is no room for {wording.count(len(extra), 'more column')}; draw them in another step.")

        def figure() -> Figure:
            if self.across:
                return records.stack(order, columns, data.series, zones, self.curves)
            return stratigraphy.diagram(order, columns, data.series, zones, self.curves, self.upward)

        subject = wording.listing((c.title for c in columns), 4) if len(columns) < 6 else f"{len(columns)} columns"
        return Result(finding, subject=subject, notes=notes, figures={"profile": figure})


def _count_zones(data: Inputs) -> int:
    import numpy as np

    assert data.order is not None
    refuse_several_series(data)
    codes = data.column("zones").as_labels().codes[np.argsort(data.order.values, kind="stable")]
    if codes.max() < 0:
        raise Refusal("None of these rows has a zone.", "zones")
    return 1 + int(np.count_nonzero(np.diff(codes[codes >= 0])))
