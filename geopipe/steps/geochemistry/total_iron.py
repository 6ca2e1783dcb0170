from __future__ import annotations

from typing import Self

from pydantic import Field, model_validator

from geopipe import wording
from geopipe.steps import Inputs, Needs, Numbers, Refusal, Result, Step

FEO_PER_FE2O3 = 0.8998
FORMS = ("feo", "fe2o3", "feot", "fe2o3t")


class TotalIron(Step):
    """Add total iron as FeO, however each row reports its iron.

    Row by row: FeOt if given, else 0.8998 Fe2O3t, else FeO + 0.8998 Fe2O3 from whichever of the two are there. So a
    lone FeO or Fe2O3 is taken as all of the iron, and the report counts such rows.
    """

    heading = "Total iron"
    methodology = "Total iron was expressed as FeO, with FeO = 0.8998 Fe₂O₃."
    gives = {"sources": "How many rows took their iron from `feot`, `fe2o3t`, `both` oxides, `feo`, `fe2o3` or `none`."}
    changes = "columns"
    transform = True
    example = """
        data: data/aar_sediments.csv
        transforms:
          - {type: total_iron, fe2o3t: Fe2O3t}
        steps:
          - {type: describe, columns: FeOt}
    """

    feo: str | None = Field(None, description="The column of ferrous iron, as FeO.")
    fe2o3: str | None = Field(None, description="The column of ferric iron, as Fe2O3.")
    feot: str | None = Field(None, description="The column of total iron as FeO.")
    fe2o3t: str | None = Field(None, description="The column of total iron as Fe2O3.")
    name: str = Field("FeOt", min_length=1, description="The new column's name.")

    @model_validator(mode="after")
    def _names_some_iron(self) -> Self:
        named = [getattr(self, form) for form in FORMS if getattr(self, form)]
        if not named:
            raise ValueError("Name at least one of `feo`, `fe2o3`, `feot` and `fe2o3t`.")
        if len(set(named)) < len(named):
            raise ValueError("One column cannot hold two forms of iron. Name each column once.")
        return self

    def promises(self) -> list[str]:
        return [self.name]

    def needs(self) -> Needs:
        return Needs(dict.fromkeys(FORMS, Numbers(constant=True, sign="nonnegative")), missing="keep")

    def run(self, data: Inputs) -> Result:
        import numpy as np

        from geopipe.dataset import rules
        from geopipe.dataset.column import Column

        given = {form: data.column(form) for form in FORMS if data.has(form)}
        rules.refuse_mixed_units(list(given.values()))
        feo, fe2o3, feot, fe2o3t = (given[f].values if f in given else np.full(data.n, np.nan) for f in FORMS)
        routes = {
            "feot": (feot, ["feot"]),
            "fe2o3t": (FEO_PER_FE2O3 * fe2o3t, ["fe2o3t"]),
            "both": (feo + FEO_PER_FE2O3 * fe2o3, ["feo", "fe2o3"]),
            "feo": (feo, ["feo"]),
            "fe2o3": (FEO_PER_FE2O3 * fe2o3, ["fe2o3"]),
        }
        total, imputed = np.full(data.n, np.nan), np.zeros(data.n, bool)
        sources, phrases = {}, []
        for route, (values, forms) in routes.items():
            rows = np.isnan(total) & ~np.isnan(values)
            total[rows] = values[rows]
            sources[route] = int(rows.sum())
            if sources[route]:
                for mask in (given[form].imputed for form in forms):
                    imputed |= False if mask is None else rows & mask
                names = " and ".join(given[form].title for form in forms) + (
                    " alone" if route in ("feo", "fe2o3") else ""
                )
                phrases.append(f"from {names} in {wording.count(sources[route], 'row')}")
        sources["none"] = int(np.isnan(total).sum())
        if not phrases:
            raise Refusal("No row has a value in any of these columns of iron.")
        unit = next((column.unit for column in given.values() if column.unit), None)
        column = Column(name=self.name, values=total, unit=unit, imputed=imputed if imputed.any() else None)
        finding = f"Added {self.name}, total iron as FeO: {wording.listing(phrases)}."
        if sources["feo"] or sources["fe2o3"]:
            finding += " A lone oxide is taken as all of the iron."
        if sources["none"]:
            finding += f" No iron is reported in {wording.count(sources['none'], 'row')}."
        return Result(finding, {"sources": sources}, self.name, added=[column])
