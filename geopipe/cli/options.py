"""Options that several commands take."""

from __future__ import annotations

from pathlib import Path

import click

PATH = click.Path(path_type=Path)


def _params(_context: click.Context, _option: click.Parameter, settings: tuple[str, ...]) -> dict[str, object]:
    params: dict[str, object] = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise click.BadParameter(f"'{setting}' should be NAME=VALUE.")
        params[name.strip()] = value
        if value.startswith("["):
            from geopipe.recipe import document

            params[name.strip()] = document.parse(value, f"--set {name}").values
    return params


def _formats(_context: click.Context, _option: click.Parameter, text: str) -> tuple[str, ...]:
    formats = tuple(name.strip().lower() for name in text.split(","))
    if not set(formats) <= {"html", "md", "pdf", "docx"}:
        raise click.BadParameter("Choose from html, md, pdf and docx, separated by commas.")
    return formats


def _templates(_context: click.Context, _option: click.Parameter, folder: Path | None) -> Path | None:
    if folder and not any(folder.glob("*.j2")) and not (folder / "report.css").exists():
        raise click.BadParameter("It holds no report.html.j2 or report.md.j2.")
    return folder


params = click.option(
    "--set", "params", multiple=True, callback=_params, metavar="K=V", help="Override one of `params`."
)
data = click.option("--data", type=PATH, metavar="FILE", help="Read this file in place of the recipe's.")
formats = click.option(
    "--format",
    "formats",
    default="html,md",
    callback=_formats,
    metavar="html,md,pdf,docx",
    help="The reports to write. Default: html,md.",
)
templates = click.option(
    "--templates",
    callback=_templates,
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="A folder of your own report templates.",
)
no_cache = click.option("--no-cache", is_flag=True, help="Neither reuse nor store results.")
tolerance = click.option(
    "--tolerance",
    type=click.FloatRange(0, 1),
    default=1e-6,
    show_default=True,
    help="The relative difference that counts.",
)
