"""A step's `expect`: whether it is well formed, and whether a result meets it."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

from geopipe.errors import Key, Refusal, suggest
from geopipe.records import frozen
from geopipe.steps.kit.step import Step

RULES = ("at_least", "at_most", "near", "within")
TEST_KEYS = (
    "statistic",
    "df",
    "p",
    "reject",
    "p_adjusted",
    "withheld",
    "p_if_independent",
    "r_by_construction",
    "n_effective",
    "structure",
)
SHARED_CHECKS = (
    "independence",
    "circular",
    "replaced",
    "negative_values",
    "shared_parts",
    "scale",
    "isometry",
    "mixed_units",
)


@frozen
class Expectation:
    name: str
    wanted: str
    found: str
    met: bool


def _number(text: Any) -> float | None:
    try:
        value = float(text)
    except (TypeError, ValueError):
        return None
    return None if math.isnan(value) else value


def _is_rule(wanted: Any) -> bool:
    return isinstance(wanted, dict) and any(name in RULES for name in wanted)


def mistakes(expect: dict[str, Any], step: type[Step]) -> Iterator[tuple[str, Key]]:
    """What can be seen to be wrong before the step has run."""
    keys = [*step.gives, *(TEST_KEYS if "p" in step.gives else ()), "n", "dropped", "checks"]
    if step.gives and not any(key.startswith("<") for key in keys):
        for name in expect.keys() - set(keys):
            yield f"This step has no value '{name}' to expect. {suggest(name, keys)}", (name,)
    checks = [*step.check_names, *SHARED_CHECKS]
    if step.check_names and isinstance(expect.get("checks"), dict):
        for name in expect["checks"].keys() - set(checks):
            yield f"This step has no check '{name}'. {suggest(name, checks)}", ("checks", name)
    yield from _bad_rules(expect, ())


def _bad_rules(wanted: Any, key: Key) -> Iterator[tuple[str, Key]]:
    if _is_rule(wanted):
        for name, bound in wanted.items():
            if name not in RULES:
                yield f"Unknown key '{name}'. {suggest(name, RULES)}", (*key, name)
            elif _number(bound) is None:
                yield f"`{name}` must be a number.", (*key, name)
        if ("near" in wanted) != ("within" in wanted):
            yield "`near` and `within` go together.", key
    elif isinstance(wanted, str) and (bound := re.fullmatch(r"([<>])=? ?([-+.\de]+)", wanted)):
        yield f"Write this as {{{'at_most' if bound[1] == '<' else 'at_least'}: {bound[2]}}}.", key
    elif isinstance(wanted, dict | list):
        for name, item in wanted.items() if isinstance(wanted, dict) else enumerate(wanted):
            yield from _bad_rules(item, (*key, name))


def judge(expect: dict[str, Any], values: Mapping[str, Any], checks: Mapping[str, bool]) -> list[Expectation]:
    """`values` also holds `n` and `dropped`. A shared check that did not apply has not failed."""
    found = {"withheld": None, **values, "checks": dict.fromkeys(SHARED_CHECKS, True) | dict(checks)}
    return list(_compare(expect, found, ()))


def _compare(wanted: Any, found: Any, key: Key) -> Iterator[Expectation]:
    name = ".".join(map(str, key))
    if isinstance(wanted, dict) and not _is_rule(wanted) and found is not None:
        choices = list(found) if isinstance(found, dict) else list(RULES)
        for inner, item in wanted.items():
            if inner not in choices:
                message = f"There is no '{'.'.join(map(str, (*key, inner)))}' to expect. {suggest(inner, choices)}"
                raise Refusal(message, "expect", *key, inner)
            if found[inner] is None and isinstance(bounds := found.get("bounds"), dict) and inner in bounds:
                yield _compare_bounds(item, bounds[inner], (*key, inner))
            elif inner == "verdict" and found.get("in_doubt") and "in_doubt" not in wanted:
                yield Expectation(".".join(map(str, (*key, inner))), _describe(item), "a verdict in doubt", False)
            else:
                yield from _compare(item, found[inner], (*key, inner))
    elif isinstance(wanted, list) and isinstance(found, list) and len(wanted) == len(found) > 0:
        for index, pair in enumerate(zip(wanted, found, strict=True)):
            yield from _compare(*pair, (*key, index))
    else:
        shown = f"{found:.7g}" if isinstance(found, float) else json.dumps(found, ensure_ascii=False)[:200]
        yield Expectation(name, _describe(wanted), shown, _meets(wanted, found))


def _compare_bounds(wanted: Any, bounds: list[float | None], key: Key) -> Expectation:
    """A value that censoring leaves uncertain meets a rule only if it would wherever it lies."""
    low, high = bounds
    ends = (-math.inf if low is None else low, math.inf if high is None else high)
    known = [f"{word} {end:.7g}" for word, end in (("above", low), ("below", high)) if end is not None]
    shown = f"only known to be {' and '.join(known)}" if known else "unknown"
    met = _is_rule(wanted) and all(_meets(wanted, end) for end in ends)
    return Expectation(".".join(map(str, key)), _describe(wanted), shown, met)


def _describe(wanted: Any) -> str:
    if _is_rule(wanted):
        near = [f"within {wanted['within']} of {wanted['near']}"] if "near" in wanted else []
        return " and ".join([f"{name.replace('_', ' ')} {wanted[name]}" for name in RULES[:2] if name in wanted] + near)
    return wanted if isinstance(wanted, str) else json.dumps(wanted, ensure_ascii=False).replace('"', "")


def _meets(wanted: Any, found: Any) -> bool:
    if isinstance(found, bool):
        return str(wanted).lower() in (("true", "yes") if found else ("false", "no"))
    if not isinstance(found, int | float):
        return bool(wanted == found)
    if _is_rule(wanted):
        bounds = {name: float(bound) for name, bound in wanted.items()}
        near = "near" not in bounds or abs(found - bounds["near"]) <= bounds["within"] * (1 + 1e-12)
        return near and bounds.get("at_least", -math.inf) <= found <= bounds.get("at_most", math.inf)
    value = _number(wanted)
    return value is not None and math.isclose(value, found, rel_tol=1e-6, abs_tol=0 if value else 1e-12)
