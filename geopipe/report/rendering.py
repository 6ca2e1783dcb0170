"""Fills in the HTML and Markdown templates: ours, or a user's that extend them."""

from __future__ import annotations

import os
import traceback
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from geopipe.errors import Problem, RecipeError
from geopipe.host import bundled
from geopipe.report import text


def _finish_html(value: Any) -> Any:
    return text.printable(value) if type(value) is str else value


def _finish_markdown(value: Any) -> str:
    return value if isinstance(value, Markup) else text.markdown(value)


def _compiled_templates() -> jinja2.BytecodeCache | None:
    """Compiling ours takes a tenth of a small run. They are kept where Python keeps its own compiled code."""
    folder = Path(__file__).with_name("__pycache__")
    pattern = f"template-%s-{jinja2.__version__}-{Path(__file__).stat().st_mtime_ns}.cache"
    return jinja2.FileSystemBytecodeCache(str(folder), pattern) if os.access(folder, os.W_OK) else None


def _environment(form: str, custom: Path | None) -> jinja2.Environment:
    ours = jinja2.FileSystemLoader(bundled.folder("templates"))
    loaders = [jinja2.PrefixLoader({"geopipe": ours}), *([jinja2.FileSystemLoader(custom)] if custom else []), ours]
    environment = (ImmutableSandboxedEnvironment if custom else jinja2.Environment)(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=form == "html",
        finalize=_finish_html if form == "html" else _finish_markdown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        optimized=False,
        bytecode_cache=None if custom else _compiled_templates(),
    )
    prose = text.authors_html if form == "html" else text.authors_markdown
    environment.filters["prose"] = lambda source: Markup(prose(source))
    sentence = text.sentence_html if form == "html" else text.sentence_markdown
    environment.filters["sentence"] = lambda source: Markup(sentence(source))
    label = text.label_html if form == "html" else text.label_markdown
    environment.filters["label"] = lambda source: Markup(label(source))
    environment.filters["fenced"] = lambda source, language="": Markup(text.fenced(source, language))
    return environment


@lru_cache
def _own_environment(form: str) -> jinja2.Environment:
    return _environment(form, None)


def render(name: str, context: Mapping[str, Any], custom: Path | None = None) -> bytes:
    """`name` is a file such as report.html, whose template is report.html.j2."""
    form = name.rpartition(".")[2]
    try:
        environment = _environment(form, custom) if custom else _own_environment(form)
        return environment.get_template(f"{name}.j2").render(context).encode(errors="replace")
    except Exception as error:
        if custom is None:
            raise
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename).is_relative_to(custom)
        ]
        place = (frames[-1].filename, frames[-1].lineno or 1, 1) if frames else (str(custom), 0, 0)
        hint = (
            f' To extend ours, write {{% extends "geopipe/{name}.j2" %}}.' if isinstance(error, RecursionError) else ""
        )
        raise RecipeError([Problem(f"The template fails: {type(error).__name__}: {error}.{hint}", *place)]) from None
