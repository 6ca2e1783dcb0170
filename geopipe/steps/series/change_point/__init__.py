from __future__ import annotations

from pydantic import Field

from geopipe.steps import Inputs, Needs, Numbers, Result, Step
from geopipe.steps.kit import bibliography
from geopipe.steps.series.shared.needs import series_needs

LEAST_ROWS, MOST_ROWS = 10, 500_000


class ChangePoint(Step):
    """Find the one step in the mean of a series along `data.order`, and test it against red noise.

    The step is the least-squares split, with at least 3 rows on each side. p allows for the search, and for noise that
    wanders, which a test for independent rows takes for a step. The price is that a step under about twice the
    scatter may not be told from wandering; `data.independent` gives the plain test. For a second step, run it again on
    each side, with `where`.

    Rows at one position are averaged. A strongly skewed series is tested on its logarithms, and one of over 2,000 rows
    on the means of up to 2,000 blocks. From 10 to 500,000 rows.
    """

    heading = "Change point"
    methodology = (
        "A change point is the least-squares split of the series. Its likelihood ratio, with exponential memory "
        "plus white noise fitted afresh with the step and without it (Patterson and Thompson 1971), was tested "
        "against series simulated without a step (Besag and Clifford 1991); the split also had to beat those of the "
        "shuffled values. Intervals are from series simulated with it."
    )
    references = (bibliography.PATTERSON_1971, bibliography.BESAG_1991)
    gives = {
        "position": "Midway between the rows on each side of the step; along dates, in days since 1970.",
        "position_ci": "Its interval, if there is a step.",
        "date": "The position as text, along dates.",
        "before": "The mean at smaller values of the order, which along an age are the younger.",
        "after": "The mean at larger values.",
        "size_ci": "The interval of `after` less `before`; null unless p is at most alpha.",
        "p": "That noise would show a step as clear somewhere.",
    }
    figure_names = ("step",)
    check_names = ("step",)
    example = """
        data: {path: data/nile.csv, order: year}
        steps:
          - {type: change_point, column: flow}
    """

    column: str = Field(description="The series.")

    def needs(self) -> Needs:
        return series_needs({"column": Numbers(instead="`trend`")}, least_rows=LEAST_ROWS, most_rows=MOST_ROWS)

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.series.change_point.analysis import analyse
        from geopipe.steps.series.shared.record import Record

        record = Record.of(data, LEAST_ROWS)
        return analyse(record, record.trials(self))
