"""Field types that the recipe's envelope and the steps share."""

import re
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer

from geopipe.dataset import formula
from geopipe.errors import suggest
from geopipe.wording import typesetting

Item = TypeVar("Item")
# fmt: off
COLORS = {
    "black": "#000000", "grey": "#808080", "gray": "#808080", "white": "#ffffff", "red": "#d62728",
    "orange": "#e69f00", "yellow": "#f0d000", "green": "#228833", "teal": "#009988", "cyan": "#33bbee",
    "blue": "#0072b2", "navy": "#1a2a6c", "purple": "#7b3294", "magenta": "#cc33aa", "pink": "#ee99aa",
    "brown": "#8c564b",
}
MARKER_CODES = {
    "circle": "o", "square": "s", "triangle": "^", "inverted_triangle": "v", "diamond": "D", "plus": "P", "cross": "X",
    "pentagon": "p", "hexagon": "h", "star": "*",
}
MarkerName = Literal[
    "circle", "square", "triangle", "inverted_triangle", "diamond", "plus", "cross", "pentagon", "hexagon", "star"
]
# fmt: on


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _checked(text: str) -> str:
    formula.parse(text)
    return text


def _color(value: Any) -> str:
    """As #rrggbb."""
    if value is None:
        raise ValueError('Put the colour in quotes, as in "#aa3377": YAML takes a bare # for a comment.')
    text = str(value).strip().lower()
    if re.fullmatch(r"#?[0-9a-f]{6}", text):
        return f"#{text[-6:]}"
    if re.fullmatch(r"#[0-9a-f]{3}", text):
        return "#" + "".join(2 * digit for digit in text[1:])
    if text not in COLORS:
        raise ValueError(f"'{text[:60]}' is not a colour, such as \"#aa3377\" or a name. {suggest(text, COLORS)}")
    return COLORS[text]


Paint = Annotated[str, BeforeValidator(_color)]
Label = Annotated[str, AfterValidator(typesetting.typeset), PlainSerializer(typesetting.as_markup, return_type=str)]
ListOf = Annotated[list[Item], BeforeValidator(_listed)]  # one item may stand without brackets
Names = Annotated[list[str], Field(min_length=1), BeforeValidator(_listed)]
Formula = Annotated[str, AfterValidator(_checked)]
Alpha = Annotated[float, Field(ge=1e-12, le=0.5)]
