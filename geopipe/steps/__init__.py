"""Steps, one to a file, and what a step is written against. Nothing here imports numpy until it runs."""

from geopipe.errors import Refusal
from geopipe.results import Check, Result, Table, Test
from geopipe.steps.base import Alternative, Formula, ListOf, Names, Step
from geopipe.steps.inputs import Inputs
from geopipe.steps.needs import Cells, Classes, Color, Needs, Numbers

__all__ = [
    "Alternative",
    "Cells",
    "Check",
    "Classes",
    "Color",
    "Formula",
    "Inputs",
    "ListOf",
    "Names",
    "Needs",
    "Numbers",
    "Refusal",
    "Result",
    "Step",
    "Table",
    "Test",
]
