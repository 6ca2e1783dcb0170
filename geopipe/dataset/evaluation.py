"""Works out a formula for every row."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

import numpy as np

from geopipe.dataset import row_units, rules
from geopipe.dataset.column import ABOVE, BELOW, Array, Column, as_dates
from geopipe.dataset.formula import Node
from geopipe.dataset.groups import spellings
from geopipe.dataset.spelling import fold
from geopipe.dataset.table import Rows
from geopipe.errors import Refusal

COMPARISONS: dict[str, np.ufunc] = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}


def _sine(degrees: Array) -> Array:
    """Exactly 0 at multiples of 180°, so that tan(90) has no finite result."""
    return np.where(degrees % 180 == 0, 0.0, np.sin(np.radians(degrees % 360)))


def _months(days: Array) -> Array:
    """Whole months since the start of 1970."""
    return np.asarray(as_dates(np.nan_to_num(days)).astype("datetime64[M]").astype(float))


ARITHMETIC: dict[str, Callable[..., Array]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "**": np.power,
    "negative": np.negative,
    "positive": np.positive,
    "ln": np.log,
    "log10": np.log10,
    "log2": np.log2,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "sin": _sine,
    "cos": lambda degrees: _sine(degrees + 90),
    "tan": lambda degrees: _sine(degrees) / _sine(degrees + 90),
    "asin": lambda x: np.degrees(np.arcsin(x)),
    "acos": lambda x: np.degrees(np.arccos(x)),
    "atan": lambda x: np.degrees(np.arctan(x)),
    "atan2": lambda y, x: np.degrees(np.arctan2(y, x)),
    "floor": np.floor,
    "ceil": np.ceil,
    "round": lambda x: np.trunc(x + np.copysign(0.5, x)),  # halves go away from zero, as in a spreadsheet
    "year": lambda days: _months(days) // 12 + 1970,
    "month": lambda days: _months(days) % 12 + 1,
    "min": lambda *parts: reduce(np.minimum, parts),
    "max": lambda *parts: reduce(np.maximum, parts),
}
CONDITIONS = {*COMPARISONS, "and", "or", "not", "missing", "contains"}
# Three-valued logic: with "unknown" between false and true, `and` is the least and `or` the greatest.
UNKNOWN = 0.5


class Evaluator:
    def __init__(self, find: Callable[[str], Column], rows: Rows) -> None:
        self.find = find
        self.rows = rows

    def condition(self, node: Node) -> Array:
        """True for the rows that meet it. A comparison with a missing value keeps no row, even under `not`."""
        return np.asarray(self.truth(node) == 1)

    def numbers(self, node: Node) -> Array:
        """A condition gives 1 or 0."""
        if node.kind == "text":
            raise Refusal(f'"{node.text}" is text, where a number is needed. A column name goes in backticks.')
        if node.kind in CONDITIONS:
            truth = self.truth(node)
            return np.where(truth == UNKNOWN, np.nan, truth)
        if node.kind == "column":
            column = self.numeric(node.text)
            rules.refuse_censored(column, self.rows)
            return column.values
        if node.kind == "where":
            return self._choose(*node.parts)
        if node.kind in ("year", "month"):
            self._refuse_undated(node)
        return self.applied(node, [self.numbers(part) for part in node.parts])

    def applied(self, node: Node, parts: list[Array]) -> Array:
        """The node's own operation, on its parts' values."""
        with np.errstate(all="ignore"):
            values = ARITHMETIC[node.kind](*parts) if parts else np.broadcast_to(float(node.text), len(self.rows))
        absent = reduce(np.logical_or, map(np.isnan, parts), np.zeros(len(self.rows), bool))
        undefined = ~np.isfinite(values) & ~absent
        if undefined.any():
            raise Refusal(
                f"'{node.text or node.kind}' has no finite result in {self.rows.locate(undefined)}: a division by "
                "zero, a value outside a function's range, or an overflow. Leave those rows out with "
                "`where`, or use `replace_zeros` first."
            )
        return np.where(absent, np.nan, values) if node.kind in ("**", "year", "month") else values

    def _choose(self, condition: Node, if_true: Node, if_false: Node) -> Array:
        """Each branch sees only its own rows, so `where(x > 0, ln(x), 0)` takes no logarithm of zero."""
        truth, values = self.truth(condition), np.full(len(self.rows), np.nan)
        for wanted, branch in ((1, if_true), (0, if_false)):
            values[truth == wanted] = self.within(truth == wanted).numbers(branch)
        return values

    def within(self, rows: Array) -> Evaluator:
        return Evaluator(lambda name: self.find(name).take(rows), self.rows.take(rows))

    def _refuse_undated(self, call: Node) -> None:
        if not any(self.find(name).scale == "time" for name in call.column_names()):
            raise Refusal(
                f"{call.kind} takes a column of dates. If it holds dates, give it a `format` under `data.columns`."
            )

    def numeric(self, name: str) -> Column:
        column = self.find(name)
        rules.refuse_unreadable(column, self.rows)
        if not column.numeric:
            raise Refusal(f"'{name}' holds text, so compare it with quoted text, such as {name} == \"basalt\".")
        return column

    def truth(self, node: Node) -> Array:
        """1, 0 or UNKNOWN for each row."""
        if node.kind in ("and", "or"):
            return self._connected(node)
        if node.kind == "not":
            return 1 - self.truth(node.parts[0])
        if node.kind == "missing":
            return self._missing(node.parts[0]).astype(float)
        if node.kind == "contains":
            return self._contains(*node.parts)
        if node.kind in COMPARISONS:
            return self._compare(node.kind, *node.parts)
        raise Refusal("A condition is needed here, such as depth < 100.")

    def _connected(self, node: Node) -> Array:
        """A part need not make sense in rows that the other parts settle: `analyte == "Zn" and result > 5`."""
        combine, settled = (np.minimum, 0) if node.kind == "and" else (np.maximum, 1)
        truth, refused = np.full(len(self.rows), 1.0 - settled), []
        for part in node.parts:
            try:
                truth = combine(truth, self.truth(part))
            except Refusal as refusal:
                refused.append((part, refusal))
        for part, reason in refused:
            if (rows := truth != settled).all():
                raise reason
            truth[rows] = combine(truth[rows], self.within(rows).truth(part))
        return truth

    def _missing(self, node: Node) -> Array:
        if node.kind != "column":
            return np.asarray(np.isnan(self.numbers(node)))
        column = self.find(node.text)
        rules.refuse_unreadable(column, self.rows)
        return column.missing

    def _contains(self, column: Node, text: Node) -> Array:
        if (column.kind, text.kind) != ("column", "text"):
            raise Refusal('contains takes a column and quoted text, such as contains(sample, "Blank").')
        labels = self.find(column.text).as_labels()
        wanted = text.text.casefold()
        return labels.spread(np.array([wanted in name.casefold() for name in labels.names.tolist()], float), UNKNOWN)

    def _compare(self, sign: str, left: Node, right: Node) -> Array:
        if left.kind != "column" and right.kind == "column":
            return self._compare(sign.translate(str.maketrans("<>", "><")), right, left)
        if left.kind == "column":
            column = self.find(left.text)
            textual = not column.numeric or (column.categorical and column.declared_levels and right.kind != "column")
            if right.kind == "text" or (textual and right.kind == "number"):
                return self._compare_label(sign, column, right.text)
            if right.kind == "number" and float(right.text):
                row_units.pooled(column, self.rows)  # 5 mg/l is not 5 µg/l
            if textual and right.kind == "column" and sign in ("==", "!="):
                return self._compare_texts(sign, column, self.find(right.text))
        return self._compare_ranges(sign, self._range(left), self._range(right), left, right)

    def _compare_texts(self, sign: str, *pair: Column) -> Array:
        first, second = (np.array([fold(text) for text in column.texts()], dtype=object) for column in pair)
        return np.where(pair[0].missing | pair[1].missing, UNKNOWN, COMPARISONS[sign](first, second).astype(float))

    def _compare_label(self, sign: str, column: Column, text: str) -> Array:
        if column.flaw:
            raise Refusal(column.flaw)
        if column.scale == "time":
            try:
                day = np.datetime64(text, "ms").astype(float) / 86_400_000
            except ValueError:
                raise Refusal(f'"{text}" is not a date. Write it as "2024-03-31".') from None
            return np.where(column.missing, UNKNOWN, COMPARISONS[sign](column.values, day))
        labels = column.as_labels()
        codes = spellings(column, labels, text)
        if sign not in ("==", "!=") and not (codes and column.scale == "ordinal"):
            raise Refusal(f"{sign} with \"{text}\" needs '{column.name}' to be ordinal, with that among its `levels`.")
        return np.where(labels.codes < 0, UNKNOWN, COMPARISONS[sign](labels.codes, codes[0] if codes else -2))

    def _range(self, node: Node) -> tuple[Array, Array]:
        """The least and the most that each cell can be."""
        if node.kind != "column":
            values = self.numbers(node)
            return values, values
        column = self.numeric(node.text)
        if column.state is None:
            return column.values, column.values
        low, high = column.values.copy(), column.values.copy()
        for state, near, far, way in ((BELOW, high, low, -np.inf), (ABOVE, low, high, np.inf)):
            cells = column.is_in(state)
            near[cells] = np.nan_to_num(np.nextafter(near[cells], way), nan=-way)
            far[cells] = way
        if not (column.values[column.is_in(BELOW)] <= 0).any():
            low[column.is_in(BELOW)] = np.nextafter(0, 1)  # what lies under a positive limit is a trace, not nothing
        return low, high

    def _compare_ranges(self, sign: str, a: tuple[Array, Array], b: tuple[Array, Array], *sides: Node) -> Array:
        """A censored cell takes part where its limit settles the comparison."""
        absent = np.isnan(a[0]) | np.isnan(b[0])
        one_way, other_way = COMPARISONS[sign](a[0], b[1]), COMPARISONS[sign](a[1], b[0])
        if sign in ("==", "!="):
            unsettled = (a[0] <= b[1]) & (b[0] <= a[1]) & ((a[0] < a[1]) | (b[0] < b[1]))
        else:
            unsettled = (one_way != other_way) & ~absent
        if unsettled.any():
            names = " or ".join(f"'{side.text}'" for side in sides if side.kind == "column")
            raise Refusal(
                f"{names} is censored in {self.rows.locate(unsettled)}, and the limit does not settle this "
                "comparison. Use `replace_censored` first, or compare with a value beyond the limit."
            )
        return np.where(absent, UNKNOWN, one_way)
