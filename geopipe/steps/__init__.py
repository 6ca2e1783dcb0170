"""Steps, one to a file, and what a step is written against. Nothing here imports numpy until it runs."""

from geopipe.errors import Refusal
from geopipe.steps.kit.answer import Answer
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.needs import Cells, Classes, Color, Needs, Numbers
from geopipe.steps.kit.results import Check, Result, Table, Test
from geopipe.steps.kit.step import Alternative, Formula, ListOf, Names, Step

__all__ = [
    "Alternative",
    "Answer",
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
