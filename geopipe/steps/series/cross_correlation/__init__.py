from __future__ import annotations

from pydantic import Field, PositiveFloat

from geopipe.steps import Inputs, Names, Needs, Numbers, Result, Step
from geopipe.steps.kit import bibliography
from geopipe.steps.series.shared.needs import series_needs

LEAST_ROWS, MOST_ROWS = 16, 200_000


class CrossCorrelation(Step):
    """Find the lag at which two series along `data.order` match best, and test the match.

    The rows must be evenly spaced, as `resample` makes them, though cells may be missing, and up to a tenth of the
    rows. Rows at one position are averaged. r is that of R's `ccf`. From 16 to 200,000 rows.

    p allows for the search over lags, for each series' memory, skew and trend (straight, curved or one step), and for a
    cycle that both hold, such as the year: any of these makes unrelated series cross the usual band of 2/√n. Where they
    share a cycle, the lag is also given with it taken out.
    """

    heading = "Cross-correlation"
    methodology = (
        "The largest cross-correlation at any lag was tested against pairs of unrelated series (Besag and Clifford "
        "1991), simulated with each one's own values and its exponential memory plus white noise (Patterson and "
        "Thompson 1971), both with and without its trend (a line, a polynomial or one step, by the Bayesian "
        "information criterion) and any shared cycle. The larger p is given."
    )
    references = (bibliography.BESAG_1991, bibliography.PATTERSON_1971)
    gives = {
        "lag": "That of the largest |r|, in the order's unit (days, along dates). It is positive when the second "
        "column's pattern lies at larger values of the order: later in time, but earlier along an age.",
        "r": "At that lag.",
        "r_unshifted": "At no lag.",
        "anomalies": "Where both hold a cycle: the `lag`, `r` and `p` with it taken out.",
        "threshold": "The |r| that a match must pass.",
        "p": "That unrelated series would match as well at some lag.",
    }
    inferred = ("threshold",)
    figure_names = ("lags", "aligned")
    check_names = ("one_lag", "reach")
    diagnostics = ("correlations",)
    example = """
        data: {path: data/nile.csv, order: year}
        transforms:
          - {type: interpolate, data: data/sunspots.csv, key: year}
        steps:
          - {type: cross_correlation, columns: [sunspots, flow], max_lag: 10}
    """

    columns: Names = Field(description="The two series.")
    max_lag: PositiveFloat | None = Field(
        None, description="The longest lag to try, in the order's unit. Default: 10 log₁₀(n/2) rows, as in R."
    )

    def needs(self) -> Needs:
        return series_needs(
            {"columns": Numbers(least=2, most=2)},
            missing="keep",
            least_rows=LEAST_ROWS,
            most_rows=MOST_ROWS,
            closure="correlation",
        )

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.series.cross_correlation.analysis import analyse
        from geopipe.steps.series.shared.record import Record

        record = Record.of(data, LEAST_ROWS)
        return analyse(record, self.max_lag, record.trials(self))
