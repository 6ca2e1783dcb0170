"""A draft as YAML, with its reasons as comments."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from geopipe import wording
from geopipe.errors import Refusal
from geopipe.recipe import document, params
from geopipe.report.text import printable
from geopipe.sources.files import File
from geopipe.sources.spec import Source
from geopipe.workflows.init.draft import Draft, Proposal
from geopipe.workflows.init.first_lines import first_lines

WIDTH = 106
UNREAD = "could not be read yet"


def _comment(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(printable(text), WIDTH + 2, initial_indent=f"{indent}# ", subsequent_indent=f"{indent}# ")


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


def _data_lines(draft: Draft, path: str) -> Iterator[str]:
    for key, value in ({"path": path} | draft.options).items():
        yield from _comment(draft.reasons.get(key, ""), "  ")
        if not isinstance(value, dict):
            yield from _entry(key, value, "  ")
            continue
        yield f"  {key}:"
        for name, inner in value.items():
            yield from _comment(draft.reasons.get(f"{key}.{name}", ""), "    ")
            yield from _entry(name, inner, "    ")
    if "columns" not in draft.options and draft.measurements and not draft.settled:
        column = draft.measurements[0]
        yield "  # Labels and units go into every sentence and onto every axis:"
        example = {"label": "Its full name", "unit": column.unit or "its unit"}
        yield from ("  # columns:", *_entry(column.name, example, "  #   "))


def _opening(draft: Draft, data: Path, path: str) -> list[str]:
    return [f"title: {_inline(f'A first look at {data.name}')}", "", "data:", *_data_lines(draft, path)]


def _proposal_lines(proposals: list[Proposal], troubles: dict[str, str]) -> Iterator[str]:
    for proposal in proposals:
        trouble = troubles.get(proposal.step.get("id", ""), "")
        yield from _comment(wording.paragraph(proposal.comment, trouble and f"Not yet possible: {trouble}"), "  ")
        step = _step_lines(proposal.step)
        yield from (f"  {line}" if proposal.active and not trouble else f"  # {line}" for line in step)
        yield ""


def of_read(draft: Draft, data: Path, path: str, proposals: list[Proposal], troubles: dict[str, str]) -> str:
    """`path` leads from the recipe to the data. `troubles` say, by id, why a step stays commented out."""
    size = f"{wording.count(len(draft.data), 'row')} and {wording.count(len(draft.data.columns), 'column')}"
    lines = [
        *_comment(f"A first look at {data.name}: {size}; {draft.how}."),
        "# Check each proposal. `geopipe steps` lists what else a recipe can do.",
    ]
    lines += _opening(draft, data, path)
    for caution in draft.cautions:
        lines += ["", *_comment(caution)]
    lines.append("")
    if draft.transforms:
        any_runs = any(proposal.step["id"] not in troubles for proposal in draft.transforms)
        lines += ["transforms:" if any_runs else "# transforms:", *_proposal_lines(draft.transforms, troubles)]
    lines += ["steps:", *_proposal_lines(proposals, troubles)]
    if not any(proposal.active and proposal.step["id"] not in troubles for proposal in proposals):
        lines += [
            "  # The table as it was read.",
            f"  - {_inline({'type': 'export', 'columns': next(iter(draft.data.columns))})}",
            "",
        ]
    return "\n".join(lines)


def of_unread(draft: Draft, data: Path, path: str, refusal: Refusal) -> str:
    lines = [*_comment(f"{data.name} {UNREAD}. {refusal.message}"), "#"]
    lines += (f"# {printable(line)}"[:WIDTH].rstrip() for line in first_lines(File(data.name, data), draft.options))
    lines += ["", *_opening(draft, data, path)]
    named = dict.fromkeys(re.findall(r"`(\w+)[`:]", refusal.message))
    lines += [f"  # {key}:" for key in named if key in Source.model_fields and key not in draft.options]
    return "\n".join([*lines, "", "steps:", "  - {type: describe}", ""])
