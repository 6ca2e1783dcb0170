"""What differs between two runs. Numbers are compared within a tolerance, since machines differ in the last digits."""

from __future__ import annotations

import csv
import io
import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any

from geopipe.errors import Problem, RecipeError
from geopipe.host import written
from geopipe.recipe import document
from geopipe.records import frozen
from geopipe.report.summaries import StepSummary
from geopipe.workflows.sharing import pages

TOLERANCE = 1e-6
ROUNDING = 1e-11  # a value this small beside its neighbours is rounding error, as a standardised mean is
ABSENT = "absent"
WORDING = ("conclusion", "headline", "message", "notes", "title", "hypotheses", "found", "error")


@frozen
class Snapshot:
    """A run's output."""

    results: dict[str, Any]
    recipe: Any  # resolved, as text values
    facts: Mapping[str, Any]  # from run.json
    read: pages.Read

    def damaged(self) -> dict[str, str]:
        return pages.damaged(self.results, self.facts, self.read)

    @staticmethod
    def of_folder(folder: Path, shown: str = "") -> Snapshot:
        def read(path: str) -> bytes | None:
            return (folder / path).read_bytes() if written.OURS.fullmatch(path) and (folder / path).is_file() else None

        try:
            results = json.loads((folder / "results.json").read_bytes())
            if results["format"] != 1:
                message = f"These results are in format {results['format']}. Upgrade geopipe."
                raise RecipeError([Problem(message, shown or str(folder))])
            for step_id, record in results["steps"].items():
                StepSummary(step_id, record).marks()
        except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise RecipeError(
                [Problem("This is not the output of a run: it has no readable results.json.", shown or str(folder))]
            ) from None
        return Snapshot(
            results, document.read(folder / "recipe.resolved.yaml").values, written.read_manifest(folder) or {}, read
        )


@dataclass
class Differences:
    """Lines of text, most important first."""

    decisions: list[str] = field(default_factory=list)
    conclusions: list[str] = field(default_factory=list)
    numbers: list[str] = field(default_factory=list)
    data: list[str] = field(default_factory=list)
    recipe: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)
    versions: list[str] = field(default_factory=list)

    @property
    def matter(self) -> bool:
        """Another version is a cause, not a difference."""
        return any((self.decisions, self.conclusions, self.numbers, self.data, self.recipe, self.edited))


def _show(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.10g}"
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) < 90 else text[:90] + "…"


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def changes(
    old: Any, new: Any, path: str = "", tolerance: float = 0, floor: float = 0, skip: tuple[str, ...] = ()
) -> Iterator[str]:
    pairs: list[tuple[str, Any, Any]]
    if isinstance(old, dict) and isinstance(new, dict):
        pairs = [(key, old.get(key, ABSENT), new.get(key, ABSENT)) for key in old | new if key not in skip]
    elif isinstance(old, list) and isinstance(new, list):
        pairs = [(str(index), *pair) for index, pair in enumerate(zip_longest(old, new, fillvalue=ABSENT))]
    else:
        numeric = _is_number(old) and _is_number(new)
        if not (math.isclose(old, new, rel_tol=tolerance, abs_tol=floor) if numeric else old == new):
            yield f"{path}: {_show(old)} → {_show(new)}"
        return
    size = max((abs(value) for _, value, _ in pairs if isinstance(value, float)), default=0)
    for key, before, after in pairs:
        noise = 0 if key in ("p", "p_adjusted", "probability") else ROUNDING * size
        yield from changes(
            before, after, f"{path}.{key}".lstrip("."), tolerance, noise, () if key == "values" else skip
        )


def _decisions(record: Any, path: str = "") -> dict[str, Any]:
    """Every status, rejection and check."""
    if not isinstance(record, dict):
        return {}
    found = {f"{path}{key}": value for key, value in record.items() if key in ("status", "reject", "passed")}
    for key, value in record.items():
        found |= _decisions(value, path + ("" if key in ("values", "groups") else f"{key}."))
    return found


def _table(content: bytes) -> dict[str, list[Any]]:
    def cell(text: str) -> Any:
        try:
            return float(text) if math.isfinite(float(text)) else text
        except ValueError:
            return text

    rows = csv.reader(io.StringIO(content.decode("utf-8-sig", errors="replace"), newline=""))
    try:
        return {str(name): list(map(cell, cells)) for name, *cells in zip_longest(*rows, fillvalue="")}
    except csv.Error:
        return {}


def _table_changes(old: Snapshot, new: Snapshot, path: str, tolerance: float) -> Iterator[str]:
    before, after = old.read(path), new.read(path)
    if before != after and before is not None and after is not None and path.endswith(".csv"):
        tables = _table(before), _table(after)
        found = changes(*tables, path, tolerance)
        if first := next(found, None):
            more = sum(1 for _ in found)
            yield f"{first} (and {more:,} more cells)" if more else first


def compare(old: Snapshot, new: Snapshot, tolerance: float, wording_counts: bool) -> Differences:
    """Without `wording_counts`, a conclusion that is only worded otherwise is listed with the versions."""
    found = Differences()
    steps = old.results["steps"], new.results["steps"]
    for step_id in steps[0] | steps[1]:
        before, after = (records.get(step_id) for records in steps)
        if before is None or after is None:
            found.decisions.append(f"{step_id}: only in the {'second' if before is None else 'first'} run")
            continue
        numbers = list(changes(before, after, step_id, tolerance, skip=(*WORDING, "figures", "tables")))
        numbers += [line for path in after.get("tables", ()) for line in _table_changes(old, new, path, tolerance)]
        found.numbers += numbers
        texts = [" ".join([*StepSummary(step_id, r).texts(), r.get("error", "")]).strip() for r in (before, after)]
        sentences = f"\n    was: {texts[0]}\n    now: {texts[1]}" if texts[0] != texts[1] else ""
        if turned := list(changes(_decisions(before), _decisions(after))):
            found.decisions.append(f"{step_id}: {'; '.join(turned[:6])}{sentences}")
        elif sentences and (numbers or wording_counts):
            found.conclusions.append(f"{step_id}:{sentences}")
        elif sentences:
            found.versions.append(f"{step_id} is worded otherwise:{sentences}")
        elif wording_counts and not numbers:
            found.conclusions += changes(before, after, step_id, tolerance, skip=("values", "found"))
    hashes = [
        {entry["name"]: entry["sha256"][:16] for entry in run.facts.get("inputs") or run.results["data"]["files"]}
        for run in (old, new)
    ]
    if list(hashes[0].values()) != list(hashes[1].values()):
        found.data = [
            *changes(hashes[0], hashes[1]),
            *changes(old.results["data"], new.results["data"], skip=("files",)),
        ]
    found.recipe = recipe_changes(old.recipe, new.recipe)
    found.versions[:0] = changes(old.facts.get("versions", {}), new.facts.get("versions", {}))
    return found


def compare_outputs(old: Snapshot, new: Snapshot, tolerance: float) -> Differences:
    """Their files too."""
    found = compare(old, new, tolerance, wording_counts=True)
    for which, run in (("first", old), ("second", new)):
        found.edited += [f"{path} {fault} in the {which} run" for path, fault in run.damaged().items()]
    if not found.matter and not found.versions:
        paths = list(old.facts.get("files", ()))
        found.edited = [f"{path} differs" for path in pages.differing(paths, old.read, new.read)]
    return found


def recipe_changes(old: Any, new: Any) -> list[str]:
    """Steps are matched by id, so that adding one does not seem to change all that follow."""

    def by_id(recipe: Any) -> Any:
        keyed = dict(recipe)
        for section in ("transforms", "steps"):
            steps: dict[str, Any] = {}
            for step in keyed.get(section, ()):
                steps[step.get("id") or f"{step.get('type')}-{len(steps) + 1}"] = step
            keyed[section] = steps
        return keyed

    try:
        return list(changes(by_id(old), by_id(new)))
    except (TypeError, ValueError, AttributeError):
        return ["recipe.resolved.yaml is not a recipe"]
