"""The plain data that a step returns."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from geopipe import wording
from geopipe.records import frozen

if TYPE_CHECKING:
    from geopipe.dataset.column import Array, Column
    from geopipe.figures.spec import Figure
    from geopipe.steps.kit.answer import Answer


@frozen
class Test:
    """A hypothesis test. The runner decides it, words the decision, and copies it into the step's values.

    `null` and `alternative` are clauses in the user's terms, such as "the mean Depth is 10 m".
    """

    __test__ = False

    name: str
    null: str
    alternative: str
    p: float | None
    symbol: str = ""
    statistic: float | None = None
    df: float | tuple[float, float] | None = None


@frozen
class Check:
    """An assumption. A failed check joins the conclusion whole, and the headline with its `gist` alone."""

    name: str
    passed: bool
    gist: str  # a sentence, whose full stop may be left out: "The trend is not straight"
    evidence: str = ""  # the figures, which go in brackets
    consequence: str = ""  # a clause that follows "so"
    opinion: str = ""  # sentences on what a method without the assumption found
    remedy: str = ""  # sentences on what to change in the recipe
    other_p: float | None = None  # of the test that `opinion` tells of. If that overturns a rejection, none is given
    plain_p: float | None = None  # of the test that it failed, if that takes the rows as independent
    withholds: bool = False  # its failure makes the test invalid, so no decision is given

    @property
    def brief(self) -> str:
        return f"{self.gist}".removesuffix(".") + "."

    @property
    def message(self) -> str:
        opening = f"{self.gist}".removesuffix(".")
        if self.evidence:
            opening += f" ({self.evidence})"
        if self.consequence:
            opening += f", so {self.consequence}"
        return wording.paragraph(f"{opening}.", self.opinion, self.remedy)


@frozen
class Geometry:
    """Makes a point of each row of a table, for a GIS."""

    x: str  # the headings of the columns that place it, which are not written as its attributes
    y: str
    crs: str | None
    layer: str


@frozen
class Raster:
    bands: Mapping[str, Array]  # by name; the first row is the southernmost, and NaN is blank
    corner: tuple[float, float]  # south-west
    cell: tuple[float, float]
    crs: str | None


@frozen
class Table:
    """Unrounded values by heading. The report rounds and shortens them; the file holds them whole."""

    name: str
    caption: str
    columns: Mapping[str, Sequence[Any] | Array | Column]
    errors: Mapping[str, Sequence[float | None] | Array] = field(default_factory=dict)  # round a column to these
    p_values: Sequence[str] = ()
    inferred: Sequence[str] = ()  # headings that, like `p_values`, are left out when the decision is withheld
    format: Literal["csv", "xlsx", "parquet", "geojson", "gpkg", "tif"] = "csv"
    whole: bool = False  # the reader needs every row, so the report shows up to several hundred
    geometry: Geometry | None = None  # for `geojson` and `gpkg`
    raster: Raster | None = None  # what a `tif` holds; `columns` then only describe it

    @staticmethod
    def of_rows(name: str, caption: str, headings: Sequence[str], rows: Sequence[Sequence[Any]], **more: Any) -> Table:
        """A heading that is repeated gets a prime, so that no column is lost."""
        columns: dict[str, list[Any]] = {}
        for index, heading in enumerate(headings):
            while heading in columns:
                heading += "′"
            columns[heading] = [row[index] for row in rows]
        return Table(name, caption, columns, **more)


@frozen
class Allowance:
    """What `Inputs.structure` found of the rows' dependence, and did about it."""

    check: Check | None = None  # `independence`; None where nothing relates the rows
    rows: float | None = None  # how many independent rows they are worth; None if the plain test was run
    sentence: str = ""  # follows the finding
    values: dict[str, Any] = field(default_factory=dict)
    methodology: str = ""
    references: tuple[str, ...] = ()
    # By a check's name, the share of their number that the rows are worth to it, where that can be less than `rows`.
    share_for: Callable[[str], float] | None = None

    @property
    def withheld(self) -> bool:
        """Whether the rows depend on each other in a way that was not allowed for. The model is then the plain one."""
        return bool(self.check and not self.check.passed)


@dataclass
class Result:
    """What a step found in the rows that it was given. `added`, `changed` and `keep` have one cell for each."""

    finding: str  # whole sentences: the effect, with its interval and unit, but no decision
    values: dict[str, Any] = field(default_factory=dict)
    subject: str = ""  # ends its heading, as in "Regression: Water on Depth"; by default, its columns
    test: Test | None = None
    checks: list[Check] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # for the step's section, but not for its conclusion
    methodology: str = ""  # for the methods paragraph, where the data chose the method
    references: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    figures: dict[str, Callable[[], Figure]] = field(default_factory=dict)  # called only when wanted
    added: list[Column] = field(default_factory=list)
    changed: list[Column] = field(default_factory=list)
    keep: Array | None = None
    reshaped: list[Column] | None = None  # a whole new table, whose first column names its rows
    claims: str = ""  # sentences that rest on the test, such as which pairs differ; they follow `finding`
    detail: str = ""  # sentences for the second paragraph of its conclusion
    own_method: bool = False  # `methodology` and `references` stand in place of the step's
    allowance: Allowance | None = None  # without one, the runner checks that the rows are independent
    kept: Any = None  # with `by`, for the step's own `sum_up`
    answer: Answer | None = None  # for the headline; without one, a short `finding` serves
    residuals: Array | None = None  # what the `independence` check looks at; by default, the columns themselves


@frozen
class Level:
    """One finished level of `by`, for `Step.sum_up`. Its test is decided, and its `values` may still be changed."""

    name: str
    labels: tuple[str, ...]  # one for each column of `by`
    n: int
    values: dict[str, Any]
    checks: list[Check]
    kept: Any
