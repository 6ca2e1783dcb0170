"""Proposes first steps, tries them, and writes the recipe with its comments."""

from __future__ import annotations

import os
import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from geopipe import wording
from geopipe.errors import Problem, RecipeError, Refusal
from geopipe.recipe import document, loading, params
from geopipe.report.text import printable
from geopipe.runner.pipeline import Executor, Pipeline
from geopipe.runner.tables import Reader
from geopipe.session import output
from geopipe.sources.files import File
from geopipe.sources.spec import Source
from geopipe.workflows.init.draft import Proposal, Survey
from geopipe.workflows.init.first_lines import first_lines
from geopipe.workflows.init.jobs import orientations
from geopipe.workflows.init.survey import survey

DESCRIBED = 30
PLOTTED = 6
WIDTH = 106


def _proposals(found: Survey) -> Iterator[Proposal]:
    numbers = [column.name for column in found.measurements]
    parts = next(iter(found.data.compositions.items()), None)
    if parts and len(parts[1]) > 2:
        numbers.sort(key=lambda name: name not in parts[1])
    group = next((column.name for column in found.groups), None)
    color = {"color": group} if group else {}
    angles = [column.name for column in found.usable if column.period]
    described = {*numbers[:DESCRIBED], *angles, *(column.name for column in found.groups[:4])} or {
        c.name for c in found.usable[:DESCRIBED]
    }
    in_order = [name for name in found.data.columns if name in described]
    yield Proposal("What each column holds.", {"id": "summary", "type": "describe", "columns": in_order})
    if numbers:
        yield Proposal(
            "Skewed columns are often better analysed after a `log` transform.",
            {"id": "shapes", "type": "histogram", "columns": numbers[:PLOTTED]},
        )
    if numbers and group:
        yield Proposal(
            f"The same, for each {group}.", {"id": "groups", "type": "boxplot", "columns": numbers[:2], "group": group}
        )
    if numbers and found.data.order:
        yield Proposal(f"Along {found.data.order}.", {"id": "profile", "type": "profile", "columns": numbers[:PLOTTED]})
    elif len(numbers) > 1:
        yield Proposal(
            "How the first columns vary together.",
            {"id": "cross_plot", "type": "scatter", "x": numbers[0], "y": numbers[1:5], **color},
        )
    for number, name in enumerate(angles[:2], 1):
        yield Proposal("Angles need their own mean.", {"id": f"rose_{number}", "type": "circular", "column": name})
    if parts:
        if len(parts[1]) == 3:
            yield Proposal(
                "Three parts fit a triangle.", {"id": "triangle", "type": "ternary", "columns": parts[0], **color}
            )
        yield Proposal(
            "The composition's center, and which parts vary together.",
            {"id": "center", "type": "composition_summary", "columns": parts[0]},
        )
        if len(parts[1]) > 3:
            yield Proposal(
                "Its main contrasts, in log-ratios.", {"id": "axes", "type": "pca", "columns": parts[0], **color}
            )
    if numbers and group:
        yield Proposal("Do the groups differ?", {"type": "anova", "column": numbers[0], "group": group}, False)
    free = [name for name in (found.data.order, *numbers) if name and name not in (parts[1][1:] if parts else ())]
    if len(free) > 1:
        yield Proposal("Does one column follow another?", {"type": "regression", "x": free[0], "y": free[1]}, False)


def _maps(found: Survey) -> Iterator[Proposal]:
    others = [] if found.settled else [column.name for column in found.measurements]
    if found.data.sampling.coordinates and (name := found.mapped or next(iter(others), None)):
        yield Proposal("Where the high and low values lie.", {"id": "map", "type": "map", "column": name})


def _comment(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(printable(text), 108, initial_indent=f"{indent}# ", subsequent_indent=f"{indent}# ")


def _inline(value: Any) -> str:
    return document.dump([params.escaped(value)], as_typed=True, inline=True).strip()[1:-1]


def _entry(key: str, value: Any, indent: str) -> list[str]:
    """A long list is broken between its items."""
    line = f"{indent}{_inline(key)}: {_inline(value)}"
    if len(line) > WIDTH and isinstance(value, dict):
        inner = (_entry(name, item, f"{indent}  ") for name, item in value.items())
        return [f"{indent}{_inline(key)}:", *chain.from_iterable(inner)]
    if len(line) <= WIDTH or not isinstance(value, list):
        return [line]
    return _filled(f"{indent}{_inline(key)}: [", map(_inline, value), f"{indent}  ", "]")


def _filled(opening: str, items: Iterable[str], indent: str, closing: str) -> list[str]:
    lines = [opening]
    for item in items:
        if len(lines[-1]) + len(item) > WIDTH:
            lines[-1:] = [lines[-1].rstrip(), indent]
        lines[-1] += f"{item}, "
    return [*lines[:-1], f"{lines[-1][:-2]}{closing}"]


def _step_lines(step: dict[str, Any]) -> list[str]:
    if len(line := f"- {_inline(step)}") <= WIDTH:
        return [line]
    first, *rest = (line for key, value in step.items() for line in _entry(key, value, "  "))
    if len(rest) + 1 == len(step):  # no value needs lines of its own
        return _filled("- {", [line.strip() for line in (first, *rest)], "   ", "}")
    return [f"- {first.lstrip()}", *rest]


def _data_lines(found: Survey, path: str) -> Iterator[str]:
    for key, value in ({"path": path} | found.options).items():
        yield from _comment(found.reasons.get(key, ""), "  ")
        if not isinstance(value, dict):
            yield from _entry(key, value, "  ")
            continue
        yield f"  {key}:"
        for name, inner in value.items():
            yield from _comment(found.reasons.get(f"{key}.{name}", ""), "    ")
            yield from _entry(name, inner, "    ")
    if "columns" not in found.options and found.measurements and not found.settled:
        column = found.measurements[0]
        yield "  # Labels and units go into every sentence and onto every axis:"
        example = {"label": "Its full name", "unit": column.unit or "its unit"}
        yield from ("  # columns:", *_entry(column.name, example, "  #   "))


def _proposal_lines(proposals: list[Proposal], troubles: dict[str, str]) -> Iterator[str]:
    for proposal in proposals:
        trouble = troubles.get(proposal.step.get("id", ""), "")
        yield from _comment(wording.paragraph(proposal.comment, trouble and f"Not yet possible: {trouble}"), "  ")
        step = _step_lines(proposal.step)
        yield from (f"  {line}" if proposal.active and not trouble else f"  # {line}" for line in step)
        yield ""


def _text(found: Survey, data: Path, path: str, proposals: list[Proposal], troubles: dict[str, str]) -> str:
    size = f"{wording.count(len(found.data), 'row')} and {wording.count(len(found.data.columns), 'column')}"
    lines = [
        *_comment(f"A first look at {data.name}: {size}; {found.how}."),
        "# Check each proposal. `geopipe steps` lists what else a recipe can do.",
    ]
    lines += [f"title: {_inline(f'A first look at {data.name}')}", "", "data:", *_data_lines(found, path)]
    for caution in found.cautions:
        lines += ["", *_comment(caution)]
    lines.append("")
    if found.transforms:
        any_runs = any(proposal.step["id"] not in troubles for proposal in found.transforms)
        lines += ["transforms:" if any_runs else "# transforms:", *_proposal_lines(found.transforms, troubles)]
    lines += ["steps:", *_proposal_lines(proposals, troubles)]
    if not any(proposal.active and proposal.step["id"] not in troubles for proposal in proposals):
        lines += [
            "  # The table as it was read.",
            f"  - {_inline({'type': 'export', 'columns': next(iter(found.data.columns))})}",
            "",
        ]
    return "\n".join(lines)


def write(data: Path, target: Path, given: dict[str, Any]) -> None:
    try:
        path = Path(os.path.relpath(data.resolve(), target.resolve().parent)).as_posix()
    except ValueError:  # on another drive
        path = data.resolve().as_posix()
    found = Survey(dict(given))
    try:
        survey(data, found)
    except Refusal as refusal:
        if not data.is_file():
            raise RecipeError([Problem(refusal.message)]) from None
        _write(target, _unread_text(found, data, path, refusal))
        raise RecipeError(
            [Problem(f"{refusal.message} {target} was written with the keys so far, to be edited.")]
        ) from None
    proposals = [*found.steps, *(() if found.settled else _proposals(found)), *_maps(found)]

    trial = {
        "data": {"path": data} | found.options,
        "transforms": [proposal.step for proposal in found.transforms],
        "steps": [p.step | {"figures": False} for p in proposals if p.active and p.step.get("columns") != []],
    }
    troubles = {"summary": "no column can be used as it stands."}
    if trial["steps"]:
        record = Pipeline(loading.load(params.escaped(document.as_text(trial))), Reader(), Executor()).run(
            lambda run: None
        )
        troubles = {run.id: run.outcome.error for run in record.steps if run.outcome.error}
        values = {run.id: run.outcome.values for run in record.steps}
        proposals = [orientations.with_sets(p, values.get(p.step.get("id", ""), {})) for p in proposals]
    _write(target, _text(found, data, path, proposals, troubles))


def _write(target: Path, text: str) -> None:
    output.write_file(target, text.encode(errors="replace"), lambda _: False)


def _unread_text(found: Survey, data: Path, path: str, refusal: Refusal) -> str:
    lines = [*_comment(f"{data.name} could not be read yet. {refusal.message}"), "#"]
    lines += (f"# {printable(line)}"[:WIDTH].rstrip() for line in first_lines(File(data.name, data), found.options))
    lines += ["", f"title: {_inline(f'A first look at {data.name}')}", "", "data:", *_data_lines(found, path)]
    named = dict.fromkeys(re.findall(r"`(\w+)[`:]", refusal.message))
    lines += [f"  # {key}:" for key in named if key in Source.model_fields and key not in found.options]
    return "\n".join([*lines, "", "steps:", "  - {type: describe}", ""])
