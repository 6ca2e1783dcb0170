"""Finds a step's class by its type name, importing only that step."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from geopipe.steps.kit.step import Step

ENTRY_POINT_GROUP = "geopipe.steps"
FAMILIES = (
    "scaling",
    "wrangling",
    "replacement",
    "description",
    "comparisons",
    "relations",
    "clusters",
    "ordination",
    "compositions",
    "directions",
    "ecology",
    "geochemistry",
    "monitoring",
    "space",
    "series",
    "sediments",
    "ages",
    "plots",
)


@cache
def built_in() -> dict[str, str]:
    """Type name to "module:Class". A step lives in the module of its name, listed in its family's `STEPS`."""
    return {
        name: f"geopipe.steps.{family}.{name}:{class_name}"
        for family in FAMILIES
        for name, class_name in import_module(f"geopipe.steps.{family}").STEPS.items()
    }


@cache
def plugins() -> dict[str, str]:
    from importlib.metadata import entry_points

    return {point.name: point.value for point in entry_points(group=ENTRY_POINT_GROUP) if point.name not in built_in()}


def names() -> list[str]:
    return [*built_in(), *plugins()]


def find(name: str) -> type[Step] | None:
    target = built_in().get(name) or plugins().get(name)
    if target is None:
        return None
    module, _, class_name = target.partition(":")
    step: type[Step] = getattr(import_module(module), class_name)
    return step


def family_title(name: str) -> str:
    if name not in built_in():
        return "From other packages"
    return str(import_module(built_in()[name].rpartition(".")[0]).__doc__).rstrip(".")
