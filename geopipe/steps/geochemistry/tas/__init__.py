from __future__ import annotations

from typing import TYPE_CHECKING

from pydantic import Field

from geopipe.dataset.elements import formula_and_unit
from geopipe.steps import Color, Inputs, Names, Needs, Numbers, Refusal, Result, Step
from geopipe.steps.kit import bibliography

if TYPE_CHECKING:
    from geopipe.dataset.column import Array, Column


class Tas(Step):
    """Name volcanic rocks by total alkalis and silica, adding `<id>_class`, and draw the TAS diagram.

    The oxides are first closed to 100, so list every major oxide, iron once, and no volatiles. Basanite is counted
    with tephrite and trachydacite with trachyte, since only a norm tells them apart. A sample on a boundary goes to
    the side with more silica, else more alkali. The edge between foidite and phonolite runs from (52.5, 14) to
    (30, 24.15), and the other open boundaries are continued as the figure shows them; a sample outside 30 to 90% SiO2,
    or above 25% alkalis, gets no name. With over 12% MgO and under 3% alkalis, a rock is a picrite or its kin, and
    fails `high_magnesium`. The scheme is for fresh lavas: alteration moves Na and K.
    """

    heading = "TAS classification"
    methodology = (
        "Volcanic rocks were named by total alkalis and silica (Le Bas et al. 1986), after the major oxides were "
        "recalculated to 100%."
    )
    references = (bibliography.LE_BAS_1986,)
    gives = {"counts": "By field, the samples in it.", "unclassified": "The samples outside the diagram."}
    figure_names = ("diagram",)
    check_names = ("high_magnesium", "totals")
    changes = "columns"
    example = """
        data: data/aar_sediments.csv
        steps:
          - {type: tas, columns: SiO2..Fe2O3t}
    """

    columns: Names = Field(description="All the major oxides.")
    sio2: str = Field("SiO2", description="Which of them is silica.")
    na2o: str = Field("Na2O", description="Which is soda.")
    k2o: str = Field("K2O", description="Which is potash.")
    mgo: str = Field("MgO", description="Which is magnesia, for the check `high_magnesium`.")
    color: str | None = Field(None, description="A column to colour the points by.")

    def promises(self) -> list[str]:
        return [f"{self.prefix}_class"]

    def needs(self) -> Needs:
        return Needs({"columns": Numbers(least=3, constant=True, sign="nonnegative", same_unit=True), "color": Color()})

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.geochemistry.tas.analysis import classify

        silica, soda, potash = (self._oxide(data, key).values for key in ("sio2", "na2o", "k2o"))
        if len(data.columns()) == 3:
            raise Refusal(
                "The oxides are closed to 100 first, and silica and the alkalis alone would fill the whole rock. List "
                "all the major oxides.",
                "columns",
            )
        return classify(data, silica, soda + potash, self._magnesia(data))

    def _magnesia(self, data: Inputs) -> Array | None:
        """It may be left out, unless the recipe names its column."""
        try:
            return self._oxide(data, "mgo").values
        except Refusal:
            if self.mgo != "MgO":
                raise
            return None

    def _oxide(self, data: Inputs, key: str) -> Column:
        """By its name, which may carry a unit: `SiO2_pct`, `SIO2(WT%)`."""
        name: str = getattr(self, key)
        fits = [column for column in data.columns() if formula_and_unit(column.name)[0].casefold() == name.casefold()]
        return fits[0] if len(fits) == 1 else data.columns()[data.position_of(name, key)]
