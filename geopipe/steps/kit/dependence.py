"""What is said of rows that depend on each other: the `independence` check, and the sentence in the finding."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from geopipe import wording
from geopipe.dataset import candidates
from geopipe.dataset.column import Column
from geopipe.dataset.recipe_text import quoted
from geopipe.records import frozen
from geopipe.stats.dependence.reml import Fitted
from geopipe.stats.dependence.terms import Decay, Term, Units
from geopipe.steps.kit import bibliography
from geopipe.steps.kit.results import Allowance, Check

FEW_ROWS = 50  # with fewer, dependence along an order or on a map is often missed
AS_INDEPENDENT = "The rows are taken as independent, without a check."
TAKEN_AS_INDEPENDENT = Allowance(Check("independence", True, AS_INDEPENDENT), sentence=AS_INDEPENDENT)
REML = (
    "The covariance of dependent rows was fitted by restricted maximum likelihood (Patterson and Thompson 1971); an "
    "order or space term was kept where it lowered the deviance by more than 2."
)
BY_MODEL = "Estimates under it are by generalised least squares, with Satterthwaite's (1946) degrees of freedom."
LONGEST = (
    "Where a slope along the order had very few degrees of freedom, its errors were found with the range held at twice "
    "the record's length."
)
BY_ROWS = "Correlations between such rows were tested on Dutilleul's (1993) effective number of rows."
BY_NEIGHBOURS = "The likelihood of so many rows was approximated from each one's nearest neighbours (Vecchia 1988)."


def withholding(gist: str, consequence: str, remedy: str, share: float = 1) -> Allowance:
    """`share` is how much of their number the rows are worth. A curve is not excused by it, as it may be the cause."""
    check = Check("independence", False, gist, consequence=consequence, remedy=remedy, withholds=True)
    return Allowance(check, share_for=lambda name: share if name == "normality" else 1)


def with_longest_memory(allowance: Allowance) -> Allowance:
    assert allowance.check
    said = "How far the likeness reaches is poorly known, so the errors assume that it spans the whole record."
    check = replace(allowance.check, opinion=wording.paragraph(allowance.check.opinion, said))
    return replace(allowance, check=check, methodology=wording.paragraph(allowance.methodology, LONGEST))


def rows_text(rows: float) -> str:
    return f"{rows:,.1f}" if rows < 100 else f"{rows:,.0f}"


def _where(columns: Sequence[Column]) -> str:
    return f"along {columns[0].title}" if len(columns) == 1 else "on the map"


def undeclared(columns: Sequence[Column], term: Decay, n: int, rows: float) -> Allowance:
    names = ", ".join(quoted(column.name) for column in columns)
    line = f"`order: {names}`" if len(columns) == 1 else f"`coordinates: [{names}]`"
    if len(columns) == 2 and candidates.named_as_degrees(columns[0].name, columns[1].name):
        line += " and `crs: EPSG:4326`"
    elif len(columns) == 1 and term.series is not None and term.series.max() < n / 4 and not columns[0].missing.any():
        line += ", and the column that tells its runs apart as `series`,"
    return withholding(
        f"Neighbouring rows {_where(columns)} are alike, which was not allowed for",
        f"the {n:,} rows count as only about {max(float(f'{rows:.2g}'), 1):,.0f}",
        f"To allow for that, add {line} under `data`.",
        rows / n,
    )


def interpolated(column: Column, measurements: int, n: int) -> Allowance:
    return withholding(
        f"{column.title} was interpolated from {wording.count(measurements, 'measurement')}",
        f"its {n:,} rows are not separate evidence",
        "Run the step on the table that holds the measurements, and `interpolate` the other columns onto that.",
    )


@frozen
class Relations:
    """The declared terms of some rows, in words."""

    n: int
    columns: Mapping[Term, Sequence[Column]]

    def of(self, term: Term) -> Sequence[Column]:
        """A term that was made smoother, or given a slope, keeps the name or the codes of a declared one."""
        return next(
            columns
            for own, columns in self.columns.items()
            if (isinstance(own, Units) and isinstance(term, Units) and own.codes is term.codes)
            or (isinstance(own, Decay) and isinstance(term, Decay) and own.name == term.name)
        )

    def units(self, term: Units) -> str:
        """Such as "8 specimens"."""
        return f"{term.count:,} {wording.plural(self.of(term)[0].title)}"

    def ties(self, terms: Sequence[Term]) -> str:
        """Such as "The 48 rows come from 8 specimens"."""
        nests = [self.units(term) for term in terms if isinstance(term, Units) and term.weights is None]
        places = wording.listing(_where(self.of(term)) for term in terms if isinstance(term, Decay))
        if not nests:
            return f"Neighbouring rows {places} are alike"
        return f"The {self.n:,} rows come from {' in '.join(reversed(nests))}" + (
            f", and are alike {places}" if places else ""
        )

    def counting(self, terms: Sequence[Term], rows: float) -> str:
        if rows >= self.n - 0.05:
            return f"{self.ties(terms)}, which is allowed for."
        if all(isinstance(term, Units) for term in terms):
            return f"{self.ties(terms)}, and count as {rows_text(rows)}."
        subject = "they" if any(isinstance(term, Units) for term in terms) else f"the {self.n:,}"
        return f"{self.ties(terms)}, so {subject} count as {rows_text(rows)}."

    def none_found(self) -> Allowance:
        places = [
            _where(columns) if isinstance(term, Decay) else f"within {wording.plural(columns[0].title)}"
            for term, columns in self.columns.items()
        ]
        sentence = f"No dependence that matters was found {wording.listing(places, last='or')}"
        few = self.n < FEW_ROWS and any(isinstance(term, Decay) for term in self.columns)
        sentence += f", though among only {self.n} rows it could have been missed." if few else "."
        values = {"n_effective": self.n, "structure": {"shares": {"noise": 1.0}, "ranges": {}}}
        return Allowance(
            Check("independence", True, sentence),
            None,
            sentence if few else "",
            values,
            REML,
            (bibliography.PATTERSON_1971,),
        )

    def modelled(self, fitted: Fitted, rows: float) -> Allowance:
        covariance = fitted.covariance
        each = list(zip(covariance.terms, covariance.variances, covariance.ranges, strict=True))
        shares = {term.name: variance / covariance.total for term, variance, _ in each}
        structure: dict[str, Any] = {"shares": shares | {"noise": covariance.noise / covariance.total}}
        structure["ranges"] = {term.name: reach for term, _, reach in each if reach}
        parts = [self._share(term, shares[term.name], reach) for term, _, reach in each]
        gist = f"The rows' dependence is allowed for. Of the scatter, {wording.listing(parts)}"
        approximate, sources = not fitted.plan.is_exact, (bibliography.PATTERSON_1971, bibliography.SATTERTHWAITE_1946)
        return Allowance(
            Check("independence", True, gist, opinion=BY_NEIGHBOURS if approximate else ""),
            min(rows, self.n),
            self.counting(covariance.terms, rows),
            {"n_effective": min(rows, self.n), "structure": structure},
            wording.paragraph(REML, BY_MODEL, BY_NEIGHBOURS if approximate else ""),
            (*sources, bibliography.VECCHIA_1988) if approximate else sources,
        )

    def _share(self, term: Term, share: float, reach: float) -> str:
        columns, size = self.of(term), wording.percent(round(share, 3), 2)
        if isinstance(term, Units):
            between = wording.plural(columns[0].title)
            return (
                f"{size} lies between {between}"
                if term.weights is None
                else f"{size} comes from slopes that differ between {between}"
            )
        unit = "km" if term.places.shape[1] == 3 else columns[0].difference_unit
        kind = f" (a Matérn term, of order {term.smoothness + 0.5})" if term.smoothness else ""
        return (
            f"{size} is shared with neighbours {_where(columns)}, fading over "
            f"{wording.with_unit(wording.number(reach, 2), unit)}{kind}"
        )

    def counted(self, terms: Sequence[Term], sentence: str, rows: float) -> Allowance:
        """For correlations, which rest on an effective number of rows."""
        check = Check("independence", True, f"{self.ties(terms)}, which is allowed for.")
        return Allowance(
            check, rows, sentence, {}, f"{REML} {BY_ROWS}", (bibliography.PATTERSON_1971, bibliography.DUTILLEUL_1993)
        )

    def too_few(self, terms: Sequence[Term], rows: float) -> Allowance:
        return withholding(
            self.ties(terms),
            f"they count as {rows_text(rows)}, which is too little independent information for a test",
            "A trend is tested by `regression` on depth or time, and can be taken out with `control`.",
        )

    def unallowed(self, terms: Sequence[Term], rows: float) -> Allowance:
        fix = "`t_test`, `anova`, `rank_test` and `regression` allow for it, on one column or on an axis from `pca`."
        if nests := [term for term in terms if isinstance(term, Units)]:
            fix = f"Run it on one row for each, from `aggregate` with `group: {quoted(self.of(nests[0])[0].name)}`."
        return withholding(
            self.ties(terms),
            f"they count as about {rows_text(rows)}, which this method cannot allow for",
            fix,
            rows / self.n,
        )

    def confounded(self, term: Units) -> Allowance:
        column = self.of(term)[0]
        return withholding(
            f"The {self.n:,} rows come from only {self.units(term)}",
            "the effect cannot be told from the differences that any of them would show",
            f"More of them are needed. To compare just these, use `{column.name}` itself as the group or predictor.",
        )

    def too_smooth(self, term: Decay) -> Allowance:
        return withholding(
            f"The scatter runs more smoothly {_where(self.of(term))} than the model can follow",
            "the rows hold too little independent information for a test",
            "Use the measurements as they were before any smoothing, or add what shapes them, such as the season, "
            "as a predictor.",
        )
