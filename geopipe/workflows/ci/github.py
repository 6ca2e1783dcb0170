"""Annotations and the job summary, under GitHub Actions only."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from geopipe.errors import Problem, RecipeError
from geopipe.report.text import fenced, markdown, printable

if TYPE_CHECKING:
    from geopipe.session.files import RunFiles

SUMMARY_BYTES = 1024 * 1024  # GitHub drops a step's summary that is any larger
MOST_ANNOTATIONS = 10  # GitHub shows no more errors for one step
MARKS = {"ok": "✅", "unexpected": "❌", "failed": "❌", "skipped": "⏭️"}


def _data(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def annotate(problems: Iterable[Problem]) -> None:
    if os.environ.get("GITHUB_ACTIONS") != "true":
        return
    workspace = Path(os.path.realpath(os.environ.get("GITHUB_WORKSPACE", ".")))
    problems = list(problems)
    if len(problems) > MOST_ANNOTATIONS:
        rest = problems[MOST_ANNOTATIONS - 1 :]
        said = "\n".join(str(problem._replace(text="")) for problem in rest)
        problems[MOST_ANNOTATIONS - 1 :] = [rest[0]._replace(message=f"{len(rest)} more problems:\n{said}")]
    for problem in problems:
        path = Path(os.path.realpath(problem.file))
        file = path.relative_to(workspace).as_posix() if path.is_relative_to(workspace) else problem.file
        place = {"file": problem.file and file, "line": problem.line, "col": problem.column, "title": "geopipe"}
        properties = ",".join(f"{key}={_property(str(value))}" for key, value in place.items() if value)
        print(f"::error {properties}::{_data(problem.message)}")


def summarise(runs: Mapping[str, RunFiles | RecipeError]) -> None:
    path = os.environ.get("GITHUB_STEP_SUMMARY")
    if not path:
        return
    sections = [_section(name, run, len(runs) > 1).encode(errors="replace") for name, run in runs.items()]
    with suppress(OSError), open(path, "ab") as file:
        room = SUMMARY_BYTES - file.tell() - 100
        content = b"".join(sections)
        if len(content) > room:
            kept = content[: max(0, content.rfind(b"\n", 0, max(room, 0)))]
            content = kept + b"\n\nThe report has the rest.\n" if room > 0 else b""
        file.write(content)


def _section(name: str, run: RunFiles | RecipeError, by_name: bool) -> str:
    if isinstance(run, RecipeError):
        return f"## ❌ {markdown(name)}\n\n{fenced(str(run))}\n\n"
    lines = [f"## {MARKS[run.results['status']]} {markdown(name if by_name else run.results['title'])}", ""]
    for found in run.findings:
        marks = "".join(f" `{mark}`" for mark in found.marks())
        lines.append(
            f"- {'⚠️' if marks and found.status == 'ok' else MARKS[found.status]} **{markdown(found.heading)}**{marks}"
        )
        lines += [f"  - {markdown(text)}" for text in (*found.texts(), *found.unmet(), found.error) if text]
    return "\n".join([*lines, "", ""])
