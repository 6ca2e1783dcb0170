"""The class that every step extends."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from pydantic import Field, field_validator

from geopipe import limits
from geopipe.errors import Key, suggest
from geopipe.fields import Alpha, Formula, Label, ListOf, Model, Names
from geopipe.steps.kit.style import Style, Styles

if TYPE_CHECKING:
    from geopipe.dataset.variable import Variable
    from geopipe.steps.kit.inputs import Inputs
    from geopipe.steps.kit.needs import Needs
    from geopipe.steps.kit.results import Level, Result

__all__ = ["Alternative", "Formula", "ListOf", "Names", "Step"]

Alternative = Literal["two-sided", "less", "greater"]
Adjustment = Literal["holm", "fdr", "none"]
MAIN_TABLE = "data"
RESERVED_FILE_NAMES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


class Step(Model):
    """A step's docstring is its help, and its fields are its parameters."""

    heading: ClassVar[str] = ""  # over its section of the report, when the recipe gives no title
    methodology: ClassVar[str] = ""  # a sentence or two for the methods paragraph, and the formula for the reference
    references: ClassVar[tuple[str, ...]] = ()
    gives: ClassVar[dict[str, str]] = {}  # the keys of `values`; "<column>" stands for any key
    figure_names: ClassVar[tuple[str, ...]] = ()
    check_names: ClassVar[tuple[str, ...]] = ()
    example: ClassVar[str] = ""  # a whole recipe that runs beside the bundled ones
    inferred: ClassVar[tuple[str, ...]] = ()  # values beside p, errors and intervals that go with a withheld decision
    drawn_levels: ClassVar[int] = limits.DRAWN_LEVELS  # of `by`, that get figures of their own
    # What it does to the table, which decides what is skipped when it fails.
    changes: ClassVar[Literal["nothing", "columns", "cells", "rows", "shape"]] = "nothing"
    transform: ClassVar[bool] = False  # it prepares data, and has no finding of its own
    draws_only: ClassVar[bool] = False  # its figure is all that it gives, so it has no finding either
    diagnostics: ClassVar[tuple[str, ...]] = ()  # the names of figures and tables that only check it; they fold away

    type: str = Field(description="The step's registered name.")
    id: str | None = Field(None, description="Names its results, files and added columns. Default: the type.")
    title: Label | None = Field(None, description="Its heading in the report.")
    note: str | None = Field(None, description="Your own Markdown, shown under the heading.")
    where: Formula | None = Field(None, description="A formula: the step sees only the rows that meet it.")
    by: str | Names | None = Field(None, description="A column, or a list: repeat the step for each of their levels.")
    adjust: Adjustment | None = Field(None, description="How p is adjusted for the number of levels. Default: holm.")
    table: str | None = Field(None, description="The named table to run on, in place of the main one.")
    into: str | None = Field(None, description="A name for the table that it makes; the one that it reads is kept.")
    closure: Literal["ignore"] | None = Field(None, description="`ignore` analyses raw parts of a composition anyway.")
    alpha: Alpha | None = Field(None, description="The significance level, in place of the recipe's.")
    figures: bool | list[str] = Field(True, description="`false`, or the names of the figures to draw.")
    style: Styles | None = Field(None, description="How its first figure looks; or the same, by the figure's name.")
    expect: dict[str, Any] = Field({}, description="What its values must be, for the run to exit with 0.")

    @field_validator("id")
    @classmethod
    def _id_can_name_a_file(cls, name: str | None) -> str | None:
        if name is not None and (not re.fullmatch(r"\w[\w-]{0,59}", name) or RESERVED_FILE_NAMES.fullmatch(name)):
            raise ValueError(
                "An id names files and columns, so it takes up to 60 letters, digits, _ and -, and no name that "
                "Windows reserves."
            )
        return name

    @field_validator("figures", mode="before")
    @classmethod
    def _figures_exist(cls, wanted: Any) -> Any:
        if isinstance(wanted, bool) or str(wanted).lower() in ("true", "false", "yes", "no"):
            return wanted
        # YAML reads a bare `null`, the figure of the null distribution, as nothing.
        names = ["null" if name is None else name for name in wanted] if isinstance(wanted, list) else [wanted]
        for name in names:
            if name not in cls.figure_names:
                raise ValueError(f"This step has no figure '{name}'. {suggest(str(name), cls.figure_names)}")
        return names

    @field_validator("style")
    @classmethod
    def _styled_figures_exist(cls, style: Style | dict[str, Style] | None) -> Style | dict[str, Style] | None:
        if not cls.has_usual_style():
            return style
        if style is not None and not cls.figure_names:
            raise ValueError("This step draws no figure, so it takes no `style`.")
        for name in style if isinstance(style, dict) else ():
            if name not in cls.figure_names:
                choices = [*cls.figure_names, *Style.model_fields]
                raise ValueError(
                    f"'{name}' is neither a figure of this step nor a key of a style. {suggest(name, choices)}"
                )
        return style

    @classmethod
    def has_usual_style(cls) -> bool:
        """A plugin may have a parameter of its own by that name."""
        return cls.model_fields["style"].description == Step.model_fields["style"].description

    @property
    def figure_style(self) -> Style | dict[str, Style] | None:
        return self.style if self.has_usual_style() else None

    @property
    def by_names(self) -> list[str]:
        return [self.by] if isinstance(self.by, str) else self.by or []

    @property
    def table_name(self) -> str:
        return self.table or MAIN_TABLE

    @property
    def prefix(self) -> str:
        return self.id or self.type

    def promises(self) -> list[str]:
        """Names or patterns of the columns that it will add, as far as that is known before it runs."""
        return [f"{self.prefix}_*"] if self.changes == "columns" else []

    def builds_on(self) -> dict[Key, str]:
        """The ids of the earlier steps whose results it reads from `Inputs.earlier`, by the key that names each."""
        return {}

    def describe_method(self) -> str:
        """For the methods paragraph. Override it where the parameters choose between methods."""
        return self.methodology

    def cite(self) -> tuple[str, ...]:
        """For the report's list of references. Override it along with `describe_method`."""
        return self.references

    def needs(self) -> Needs:
        """What its columns must be. The runner enforces this, so `run` need not."""
        raise NotImplementedError

    def run(self, data: Inputs) -> Result:
        raise NotImplementedError

    def sum_up(self, levels: Sequence[Level], by: Sequence[Variable], alpha: float) -> Result | None:
        """With `by`: the finding, tables and figures of all the levels together, in place of the runner's own."""
        return None
