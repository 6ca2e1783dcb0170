from __future__ import annotations

import math
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, WithJsonSchema

from geopipe.steps import Inputs, ListOf, Needs, Numbers, Result, Step
from geopipe.steps.kit import bibliography
from geopipe.steps.series.shared.needs import series_needs

LEAST_ROWS, MOST_ROWS = 16, 200_000


def _as_typed(period: Any) -> str:
    try:
        if 0 < float(str(period)) < math.inf:
            return str(period)
    except ValueError:
        pass
    raise ValueError("A period is a number above 0, without its unit.")


# It stays text, since it is the key of its result.
Period = Annotated[str, BeforeValidator(_as_typed), WithJsonSchema({"type": "number", "exclusiveMinimum": 0})]


class Spectrum(Step):
    """Find the cycles in a series along `data.order`, and test them against red noise.

    Even rows get a multitaper spectrum (3 tapers), and any others the Lomb-Scargle periodogram, so nothing is
    interpolated. Periods run from twice the usual gap to half the record, and along dates they are in days. Rows at one
    position are averaged. In the residuals of `smooth`, the long periods that it took out are not searched.

    The noise is white noise plus fading memory, fitted with the peaks cut down. p allows for the search over all
    periods, so its threshold is higher than the usual 95% curve, which noise crosses somewhere in most series.
    Periods that theory gave before the data were seen can be named in `periods`; they need no such allowance, and so
    are easier to find. A curved trend is not taken for a long cycle, but may hide one that repeats under four times.
    With `data.independent` the noise is white. From 16 to 200,000 rows.
    """

    heading = "Spectrum"
    methodology = (
        "Spectra were compared with red noise: white noise plus fading memories, fitted by the debiased Whittle "
        "likelihood (Sykulski et al. 2019) with the peaks cut down. The highest ratio to the noise at any period was "
        "tested against series simulated at the same positions, each fitted afresh (Besag and Clifford 1991)."
    )
    references = (bibliography.SYKULSKI_2019, bibliography.BESAG_1991)
    gives = {
        "method": "`multitaper` or `lomb_scargle`.",
        "strongest": "The period that stands highest over the noise, significant or not.",
        "peaks": "The significant ones, most significant first: `period`, `p`, `ratio` to the noise, and the "
        "`amplitude` of the sinusoid that fits best.",
        "periods": "For each that was named, keyed as typed: `ratio`, `amplitude`, `p` (after Holm's adjustment) and "
        "`reject`.",
        "threshold": "The ratio that a peak must pass.",
        "p": "That noise would have a peak as high at some period.",
    }
    inferred = ("peaks", "threshold")
    figure_names = ("spectrum", "record")
    check_names = ("unfiltered",)
    diagnostics = ("curves",)
    example = """
        data: {path: data/sunspots.csv, order: year}
        steps:
          - {type: spectrum, column: sunspots, periods: [11]}
    """

    column: str = Field(description="The series.")
    detrend: bool = Field(True, description="Take out a straight trend first, as well as the mean.")
    periods: ListOf[Period] = Field([], max_length=50, description="Periods to test, in the order's unit.")

    def needs(self) -> Needs:
        return series_needs({"column": Numbers()}, least_rows=LEAST_ROWS, most_rows=MOST_ROWS)

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.series.shared.record import Record
        from geopipe.steps.series.spectrum.analysis import analyse

        record, periods = Record.of(data, LEAST_ROWS), {text: float(text) for text in self.periods}
        return analyse(record, self.detrend, periods, record.trials(self, len(periods)))
