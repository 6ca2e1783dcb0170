from __future__ import annotations

from typing import TYPE_CHECKING

from pydantic import Field

from geopipe.steps import Inputs, ListOf, Names, Needs, Numbers, Refusal, Result, Step
from geopipe.steps.kit import bibliography

if TYPE_CHECKING:
    from geopipe.dataset.column import Array


class CompositionalRegression(Step):
    """Fit a whole composition to numeric predictors, so that every prediction is positive and sums to 100.

    Only the coefficients depend on the denominator. The test needs at least as many rows as parts and predictors
    together. The checks look along the principal axes of the residuals: `normality` on the first ten, `linearity`
    and `constant_variance` on the first.

    Where the rows depend on each other, each part over the denominator is fitted by generalised least squares, and the
    test is that of the clearest of the first ten axes, with Bonferroni's adjustment.

    With `closure: ignore`, three parts are also fitted as they are, for comparison: the figure `raw` shows that line
    running out of the ternary diagram. The values are still those of the log-ratios.
    """

    heading = "Compositional regression"
    methodology = (
        "Additive log-ratios were regressed on the predictors by least squares (Aitchison 1986), and tested together "
        "by Pillai's (1955) trace."
    )
    references = (bibliography.AITCHISON_1986, bibliography.PILLAI_1955)
    gives = {
        "coefficients": "`<part>.<predictor or intercept>`: `estimate`, `se`, `ci` and `p`, for ln(part/denominator).",
        "r2": "The share of the total clr variance that the fit explains.",
        "pillai": "Pillai's trace.",
        "p": "Of Pillai's F, for all the predictors together.",
        "predictions": "For each item of `predict`, by part: the centre of the compositions there, closed to 100.",
    }
    figure_names = ("ternary", "shares", "ratios", "raw")
    check_names = ("linearity", "normality", "constant_variance", "influence", "extrapolation")
    example = """
        data: data/arctic_lake.csv
        transforms:
          - {type: log, columns: depth}
        steps:
          - {type: compositional_regression, columns: [sand, silt, clay], x: log_depth, predict: [{depth: 30}]}
    """

    columns: Names = Field(description="A composition, or its parts, all in one unit.")
    x: Names = Field(description="The predictors.")
    denominator: str | None = Field(None, description="The part that the coefficients are over. Default: the last.")
    predict: ListOf[dict[str, float]] = Field(
        [],
        description="`[{column: value}]`, in the units of `x`; for a transformed one, its original column may stand.",
    )

    def needs(self) -> Needs:
        parts = Numbers(least=2, sign="positive", constant=True, same_unit=True)
        return Needs({"columns": parts, "x": Numbers(coordinates="ilr")}, least_rows=3)

    def run(self, data: Inputs) -> Result:
        import numpy as np

        from geopipe.steps.compositions.compositional_regression import analysis

        notes = []
        try:
            _refuse_tied_predictors(data)
        except Refusal:
            if not self.closure:
                raise
            notes.append("With `closure: ignore`, closure alone may produce what is found.")
        bottom = data.position_of(self.denominator, "denominator") if self.denominator else len(data.columns()) - 1
        at = np.reshape([_point(given, data) for given in self.predict], (-1, len(data.columns("x"))))
        result = analysis.analyse(data, bottom, at, also_raw=bool(self.closure) and len(data.columns()) == 3)
        result.notes += notes
        return result


def _refuse_tied_predictors(data: Inputs) -> None:
    from geopipe.dataset import closure, lineage, selectors

    parts = {selectors.real_name(data.whole, lineage.root(part).name) for part in data.columns()}
    for x in data.columns("x"):
        ratio = lineage.log_ratio(x)
        sources = [p for p, w in zip(ratio.parts, ratio.weights, strict=True) if w] if ratio else [lineage.root(x)]
        if shared := [source.name for source in sources if selectors.real_name(data.whole, source.name) in parts]:
            raise Refusal(
                f"'{shared[0]}' is both a part and the source of the predictor '{x.name}', so the two are related by "
                "construction. Leave it out of one of them, or set `closure: ignore`.",
                "x",
            )
    closure.refuse_closed(data.columns("x"), data.whole, data.positions, "regression")


def _point(given: dict[str, float], data: Inputs) -> Array:
    """One item of `predict`, in the units of the predictors."""
    import numpy as np

    from geopipe.dataset import lineage
    from geopipe.dataset.selectors import match_name

    predictors = data.columns("x")
    point = np.full(len(predictors), np.nan)
    for name, value in given.items():
        sources = [i for i, x in enumerate(predictors) if (was := lineage.original(x)) and match_name(name, [was.name])]
        for index in sources:
            if np.isnan(point[index]):
                point[index] = lineage.from_original(predictors[index], value)
        if not sources or match_name(name, [x.name for x in predictors]):
            point[data.position_of(name, "predict", "x")] = value
    for x, value in zip(predictors, point, strict=True):
        if not np.isfinite(value):
            raise Refusal(f"Each prediction needs a value at which '{x.name}' is defined.", "predict")
    return point
