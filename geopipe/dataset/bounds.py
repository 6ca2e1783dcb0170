"""Takes censored cells through a formula: a bound stays a bound where the formula only rises, or only falls."""

from __future__ import annotations

import numpy as np

from geopipe.dataset import lineage
from geopipe.dataset.column import ABOVE, BELOW, PLAIN, Array, Column
from geopipe.dataset.evaluation import ARITHMETIC, CONDITIONS, Evaluator
from geopipe.dataset.formula import Node
from geopipe.errors import Refusal
from geopipe.records import frozen

MONOTONIC = {"+", "-", "*", "/", "**", "negative", "positive", "ln", "log10", "log2", "exp", "sqrt", "abs", "atan"}
FAR = 1e100  # stands for infinity, and its inverse for nothing, so that arithmetic on them keeps its sign


@frozen
class Span:
    """What each cell can be: from `near`, its limit, to `far`. They are equal in a cell that is observed."""

    near: Array
    far: Array
    unknown: Array  # censored at an unknown limit, for which `near` holds a stand-in

    @staticmethod
    def exact(values: Array) -> Span:
        return Span(values, values, np.zeros(len(values), bool))

    @staticmethod
    def of(column: Column) -> Span:
        unknown = column.censored & np.isnan(column.values)
        near = np.where(unknown, 1.0, column.values)
        # What lies under the limit of an amount is a trace; under that of a logarithm, anything.
        floor = np.where((near > 0) & (column.scale in ("ratio", "count")), near / FAR, -FAR)
        return Span(near, np.where(column.is_in(BELOW), floor, np.where(column.is_in(ABOVE), FAR, near)), unknown)

    @property
    def open(self) -> Array:
        return np.asarray((self.near != self.far) & ~np.isnan(self.near))

    @property
    def state(self) -> Array:
        return np.where(self.far < self.near, BELOW, np.where(self.far > self.near, ABOVE, PLAIN)).astype(np.int8)

    @property
    def limits(self) -> Array:
        return np.where(self.unknown & self.open, np.nan, self.near)


def computed(tree: Node, formulas: Evaluator, name: str) -> Column:
    """The formula's column, with censored cells as bounds, and with the limits of replaced ones where they survive."""
    sources = [formulas.find(source) for source in tree.column_names()]
    span = _span(tree, formulas)
    state = span.state if span.open.any() else None
    column = Column(name=name, values=span.limits, state=state, imputed=lineage.inherited(*sources))
    if any(source.replaced_state is not None for source in sources):
        try:
            was = _span(tree, Evaluator(lambda source: formulas.find(source).with_bounds(), formulas.rows))
        except Refusal:
            return column  # no way back
        replaced = np.where(column.censored, np.int8(PLAIN), was.state)
        column, span = column.but(replaced_state=replaced, replaced_limit=was.limits), was
    # A later formula must not take for an amount what can lie below zero.
    has_no_floor = ((span.far < 0) & (span.near > 0)).any()
    return column.but(scale="interval") if has_no_floor else column


def _span(node: Node, formulas: Evaluator) -> Span:
    bounded = [name for name in node.column_names() if formulas.find(name).censored.any()]
    if not bounded or node.kind in CONDITIONS:
        return Span.exact(formulas.numbers(node))
    if node.kind == "column":
        return Span.of(formulas.numeric(node.text))
    if node.kind == "where":
        return _chosen(node, formulas)
    parts = [_span(part, formulas) for part in node.parts]
    near = formulas.applied(node, [part.near for part in parts])
    opened = np.sum([part.open for part in parts], axis=0) * ~np.isnan(near)
    if not opened.any():
        return Span.exact(near)
    with np.errstate(all="ignore"):
        far = ARITHMETIC[node.kind](*(part.far for part in parts))
    if node.kind not in MONOTONIC:
        lost = opened > 0
    else:
        lost = (opened > 0) & ((opened > 1) | np.isnan(far) | _turns(node, parts) | _adds_columns(node, formulas))
    if lost.any():
        raise Refusal(
            f"'{bounded[0]}' is censored in {formulas.rows.locate(lost)}, and after '{node.text or node.kind}' such a "
            "cell is no longer simply below or above a limit. Use `replace_censored` first."
        )
    return Span(near, far, np.logical_or.reduce([part.unknown for part in parts]))


def _turns(node: Node, parts: list[Span]) -> Array | bool:
    """Where the operation changes direction within a cell's span, which these do at zero."""
    if node.kind not in ("/", "**", "abs"):
        return False
    part = parts[1 if node.kind == "/" else 0]
    return np.asarray(np.sign(part.near) * np.sign(part.far) < 0)


def _adds_columns(node: Node, formulas: Evaluator) -> bool:
    """40 plus <1 is nearly 40. To call it <41 would be true, but a step would take it for anything from 0 up."""
    return node.kind in ("+", "-") and all(
        any(formulas.find(name).numeric for name in part.column_names()) for part in node.parts
    )


def _chosen(node: Node, formulas: Evaluator) -> Span:
    truth, size = formulas.truth(node.parts[0]), len(formulas.rows)
    whole = Span(np.full(size, np.nan), np.full(size, np.nan), np.zeros(size, bool))
    for rows, branch in ((truth == 1, node.parts[1]), (truth == 0, node.parts[2])):
        part = _span(branch, formulas.within(rows))
        whole.near[rows], whole.far[rows], whole.unknown[rows] = part.near, part.far, part.unknown
    return whole
