"""Help for steps, made from their classes: for the terminal, and as the manual's reference pages."""

from __future__ import annotations

import inspect
import json
import textwrap
import types
import typing
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from geopipe.errors import Problem, RecipeError, suggest
from geopipe.recipe import registry
from geopipe.steps.kit.step import Step


def _step(name: str) -> type[Step]:
    step = registry.find(name)
    if step is None:
        raise RecipeError([Problem(f"There is no step type '{name}'. {suggest(name, registry.names())}")])
    return step


def summary(step: type[Step]) -> str:
    return " ".join(inspect.cleandoc(step.__doc__ or "").split("\n\n")[0].split())


def _families(names: list[str]) -> dict[str, list[str]]:
    families: dict[str, list[str]] = {}
    for name in names:
        families.setdefault(registry.family_title(name), []).append(name)
    return families


def overview() -> str:
    lines = []
    for family, names in _families(registry.names()).items():
        lines += [family, *(f"  {name:<25} {summary(_step(name))}" for name in names), ""]
    return "\n".join([*lines, "`geopipe steps TYPE` explains one."])


def _choices(annotation: Any) -> Iterator[str]:
    if typing.get_origin(annotation) is typing.Literal:
        yield from map(str, typing.get_args(annotation))
    elif typing.get_origin(annotation) in (typing.Union, types.UnionType):
        for member in typing.get_args(annotation):
            yield from _choices(member)


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    value = field.get_default(call_default_factory=True)
    if value is None or value == {} or value == []:
        return ""
    return value if isinstance(value, str) else json.dumps(value, default=str).replace('"', "")


def parameters(model: type[BaseModel], without: type[BaseModel] = BaseModel) -> Iterator[tuple[str, str, str]]:
    """Each key, its default, and what it means."""
    inherited = () if without is BaseModel else without.model_fields
    for name, field in model.model_fields.items():
        if name not in inherited:
            choices = ", ".join(f"`{choice}`" for choice in _choices(field.annotation))
            yield (
                field.alias or name,
                _default(field),
                f"{field.description or ''}{f' One of {choices}.' if ',' in choices else ''}",
            )


def _extras(step: type[Step]) -> Iterator[tuple[str, str]]:
    for title, names in (("Figures", step.figure_names), ("Checks", step.check_names)):
        if names:
            yield title, ", ".join(f"`{name}`" for name in names) + "."
    if step.methodology:
        yield "Method", step.methodology
    if step.references:
        yield "Sources", " ".join(step.references)


def _example(step: type[Step]) -> str:
    return textwrap.dedent(step.example).strip()


def step_help(name: str) -> str:
    step = _step(name)

    def entry(label: str, text: str) -> str:
        return textwrap.fill(text, 100, initial_indent=f"  {label:<27} ", subsequent_indent=" " * 30) or f"  {label}"

    lines = [f"{name}: {inspect.cleandoc(step.__doc__ or '')}", "", "Parameters"]
    for key, default, meaning in parameters(step, Step):
        lines.append(
            entry(f"{key} (required)" if default == "required" else f"{key} = {default}" if default else key, meaning)
        )
    lines.append(entry("as for every step", ", ".join(list(Step.model_fields)[1:])))
    if step.gives:
        lines += ["", "Values", *(entry(key, meaning) for key, meaning in step.gives.items())]
    lines += ["", *(textwrap.fill(f"{title}: {text}", 100, subsequent_indent="  ") for title, text in _extras(step))]
    return "\n".join([*lines, "", "Example", textwrap.indent(_example(step), "  ")])


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def manual_pages() -> dict[str, str]:
    """The index and a page for each family, by their paths in `docs`."""
    families = _families(list(registry.built_in()))
    paths = {family: f"steps/{registry.built_in()[names[0]].split('.')[2]}.md" for family, names in families.items()}
    index = [
        "# Step reference",
        "",
        "Generated from the steps' classes by `geopipe steps --manual docs`. Every step also takes the",
        "[shared keys](recipes.md#keys-that-every-step-takes). A step with `p` among its values also gives",
        "`statistic`, `df` and `reject`. The examples run in the `recipes` folder.",
        "",
        _row("Family", "Steps"),
        "|---|---|",
    ]
    pages = {}
    for family, names in families.items():
        index.append(_row(family, ", ".join(f"[{name}]({paths[family]}#{name})" for name in names)))
        lines = [f"# {family}", "", "Part of the generated [step reference](../steps.md)."]
        pages[paths[family]] = "\n".join([*lines, *chain.from_iterable(map(_manual_entry, names)), ""])
    return {"steps.md": "\n".join([*index, ""])} | {
        path: page.replace("\n\n\n", "\n\n") for path, page in pages.items()
    }


def is_generated(page: Path) -> bool:
    return b"generated" in page.read_bytes()[:200].lower()


def _manual_entry(name: str) -> list[str]:
    step = _step(name)
    lines = ["", f"## {name}", "", inspect.cleandoc(step.__doc__ or ""), ""]
    lines += [_row("Parameter", "Default", "Meaning"), "|---|---|---|"]
    lines += [_row(f"`{key}`", default, meaning) for key, default, meaning in parameters(step, Step)]
    if step.gives:
        lines += ["", _row("Value", "Meaning"), "|---|---|"]
        lines += [_row(f"`{key}`", meaning) for key, meaning in step.gives.items()]
    lines += ["", *(f"- **{title}:** {text}" for title, text in _extras(step))]
    return [*lines, "", "```yaml", _example(step), "```"]
