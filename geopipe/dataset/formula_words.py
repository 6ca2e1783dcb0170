"""A condition as a reader who has not seen the recipe would say it."""

from __future__ import annotations

from collections.abc import Callable

from geopipe import wording
from geopipe.dataset.formula import Node, parse

BETWEEN = {
    "==": "is", "!=": "is not", "<": "<", "<=": "≤", ">": ">", ">=": "≥", "and": "and", "or": "or",
    "+": "+", "-": "−", "*": "×", "/": "/", "**": "^",
}  # fmt: skip
# An operation that binds less tightly than the one around it needs brackets.
BINDING = {"or": 0, "and": 1, "not": 2, "+": 4, "-": 4, "*": 5, "/": 5, "negative": 6, "**": 7}
COMPARISON = 3


def in_words(formula: str, title_of: Callable[[str], str]) -> str:
    """Such as "Suite is not alkaline and MgO is known"."""

    def bracketed(node: Node, least: int) -> str:
        binding = BINDING.get(node.kind, COMPARISON if node.kind in BETWEEN else 9)
        return f"({said(node)})" if binding < least else said(node)

    def said(node: Node) -> str:
        kind, parts, binding = node.kind, node.parts, BINDING.get(node.kind, COMPARISON)
        match kind:
            case "column":
                return title_of(node.text)
            case "number" | "text":
                return node.text
            case "missing":
                return f"{said(parts[0])} is missing"
            case "not":
                return (
                    f"{said(parts[0].parts[0])} is known" if parts[0].kind == "missing" else f"not ({said(parts[0])})"
                )
            case "negative" | "positive":
                return f"{'−' if kind == 'negative' else ''}{bracketed(parts[0], BINDING['negative'])}"
            case "or" if all(part.kind == "==" and part.parts[0] == parts[0].parts[0] for part in parts):
                choices = wording.listing((said(part.parts[1]) for part in parts), 12, "or")
                return f"{said(parts[0].parts[0])} is {choices}"
            case "contains":
                return f"{said(parts[0])} contains {said(parts[1])}"
        if kind not in BETWEEN:
            return f"{kind}({', '.join(map(said, parts))})"
        first = bracketed(parts[0], binding + (kind == "**"))
        return f" {BETWEEN[kind]} ".join([first, *(bracketed(part, binding + 1) for part in parts[1:])])

    return said(parse(formula))
