"""Parses a formula into a tree that can only hold arithmetic, comparisons and a few functions."""

from __future__ import annotations

import ast
import re
from typing import Any

from geopipe import limits, wording
from geopipe.errors import suggest
from geopipe.host.process import quiet
from geopipe.records import frozen

ONE_ARGUMENT = "ln log10 log2 exp sqrt abs sin cos tan asin acos atan floor ceil round year month missing"
# Each function, with the least and the most arguments that it takes.
FUNCTIONS = dict.fromkeys(ONE_ARGUMENT.split(), (1, 1)) | {
    "atan2": (2, 2),
    "where": (3, 3),
    "min": (2, 1000),
    "max": (2, 1000),
    "contains": (2, 2),
}
OPERATORS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "**",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.And: "and",
    ast.Or: "or",
    ast.Not: "not",
    ast.USub: "negative",
    ast.UAdd: "positive",
}
ALLOWED = f"column names, numbers, quoted text, + - * / **, comparisons, and, or, not, in [...], {', '.join(FUNCTIONS)}"
TOO_DEEP = f"A formula may be {limits.FORMULA_DEPTH} operations deep. Split it with `derive`."
TOKEN = re.compile(
    r"""`(?P<ticked>[^`]*)`|(?P<quoted>"[^"]*"|'[^']*')"""
    r"|(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?![\w.])|(?P<word>[^\W\d]\w*)|(?P<hash>#)"
)


@frozen
class Node:
    """`kind` is "column", "number" or "text", with its `text` as typed; or an operator or function, with `parts`."""

    kind: str
    text: str = ""
    parts: tuple[Node, ...] = ()

    def walk(self) -> list[Node]:
        return [self, *(node for part in self.parts for node in part.walk())]

    def column_names(self) -> list[str]:
        return list(dict.fromkeys(node.text for node in self.walk() if node.kind == "column"))

    def text_column_names(self) -> list[str]:
        """The columns that are compared with quoted text."""
        holders = [node for node in self.walk() if any(part.kind == "text" for part in node.parts)]
        return [part.text for node in holders for part in node.parts if part.kind == "column"]


def parse(formula: str) -> Node:
    """Raises ValueError, with the fix, for anything that is not a formula."""
    if len(formula) > limits.FORMULA_CHARACTERS:
        raise ValueError(f"A formula may have {limits.FORMULA_CHARACTERS:,} characters. Split it with `derive`.")
    leaves: list[Node] = []

    # Python parses only the structure. It never sees a name or a literal, so it cannot reinterpret one.
    def placeholder(match: re.Match[str]) -> str:
        kind, text = str(match.lastgroup), match[str(match.lastgroup)]
        if kind == "hash":
            raise ValueError("A formula cannot hold `#`. Put a column name that has one in backticks.")
        if kind == "word" and text.lower() in ("and", "or", "not", "in"):
            return text.lower()
        leaf = {"quoted": Node("text", text[1:-1]), "number": Node("number", text)}
        leaves.append(leaf.get(kind, Node("column", text)))
        return f" _{len(leaves) - 1} "

    skeleton = TOKEN.sub(placeholder, " ".join(formula.splitlines()).replace("−", "-")).strip()
    try:
        with quiet():
            tree = ast.parse(skeleton, mode="eval")
    except (RecursionError, MemoryError):
        raise ValueError(TOO_DEEP) from None
    except (SyntaxError, ValueError):
        hint = "Put a column name that has spaces or signs, or starts with a digit, in backticks."
        if re.search(r"(?<![<>=!])=(?!=)", skeleton):
            hint = "Write == to compare."
        elif re.search("[“”‘’]", skeleton):
            hint = "Put text in straight quotes, not curly ones."
        raise ValueError(f"This formula cannot be read. {hint}") from None
    return _convert(tree.body, leaves, 0)


def _convert(node: ast.expr, leaves: list[Node], depth: int) -> Node:
    if depth > limits.FORMULA_DEPTH:
        raise ValueError(TOO_DEEP)

    def apply(kind: str, *parts: ast.expr) -> Node:
        return Node(kind, parts=tuple(_convert(part, leaves, depth + 1) for part in parts))

    def compare(left: ast.expr, operator: Any, right: ast.expr) -> Node:
        if type(operator) in OPERATORS:
            return apply(OPERATORS[type(operator)], left, right)
        if not isinstance(right, ast.List | ast.Tuple) or not right.elts:
            raise ValueError('`in` takes a list, such as rock in ["basalt", "gabbro"].')
        any_equal = Node("or", parts=tuple(apply("==", left, item) for item in right.elts))
        return any_equal if isinstance(operator, ast.In) else Node("not", parts=(any_equal,))

    match node:
        case ast.Name(id=name) if name[1:].isdecimal() and int(name[1:]) < len(leaves):
            return leaves[int(name[1:])]
        case ast.BinOp(left, operator, right) if type(operator) in OPERATORS:
            return apply(OPERATORS[type(operator)], left, right)
        case ast.BinOp(op=ast.BitXor()):
            raise ValueError("Write a power with **, not ^.")
        case ast.BinOp(op=ast.BitAnd() | ast.BitOr()):
            raise ValueError("Write `and` and `or`, not & and |.")
        case ast.UnaryOp(sign, operand) if type(sign) in OPERATORS:
            return apply(OPERATORS[type(sign)], operand)
        case ast.BoolOp(connective, values):
            return apply(OPERATORS[type(connective)], *values)
        case ast.Compare(left, operators, rights):
            return Node("and", parts=tuple(map(compare, [left, *rights], operators, rights)))
        case ast.Call(ast.Name() as callee, arguments, []):
            name = _convert(callee, leaves, depth).text
            _check_call(name, len(arguments))
            return apply(name.lower(), *arguments)
    raise ValueError(f"A formula may hold only {ALLOWED}.")


def _check_call(name: str, given: int) -> None:
    if name.lower() not in FUNCTIONS:
        hint = "Write ln, log10 or log2." if name == "log" else suggest(name, FUNCTIONS, "There are")
        raise ValueError(f"There is no function '{name}'. {hint} A column name with brackets goes in backticks.")
    least, most = FUNCTIONS[name.lower()]
    if not least <= given <= most:
        wanted = f"{least} or more arguments" if most > least else wording.count(least, "argument")
        raise ValueError(f"{name} takes {wanted}, not {given}.")
