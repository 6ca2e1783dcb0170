"""A batch's `index.html` and `summary.csv`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from geopipe import wording
from geopipe.host import versions
from geopipe.report import previews, rendering, table_files
from geopipe.session import output
from geopipe.session.files import Options, RunFiles
from geopipe.steps.kit.results import Table
from geopipe.workflows.batch.running import Entry

VALUES_PER_LEVEL = 3000
SHOWN_VALUES = 8
SHOWN_FILES = 3000
# The values that best sum a step up, in order of preference.
HEADLINES = ("slope", "difference", "r", "recovery", "age", "mean", "k", "count", "accuracy", "stress", "p")
WORDS = {"ok": "ok", "unexpected": "expectation not met", "failed": "failed"}


def _flat(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flat(inner, f"{path}.{key}")
    elif isinstance(value, list):
        interval = len(value) == 2 and path.endswith(("ci", "pi"))
        for index, inner in enumerate(value):
            yield from _flat(inner, f"{path}.{('low', 'high')[index] if interval else index + 1}")
    else:
        yield path, value


def _row(entry: Entry) -> dict[str, Any]:
    if not isinstance(run := entry.outcome, RunFiles):
        problems = run.problems if run else []
        return {"file": entry.name, "status": "failed", "rows": None, "error": " ".join(p.message for p in problems)}
    errors = " ".join(f"{found.id}: {found.error}" for found in run.findings if found.status == "failed")
    row = {"file": entry.name, "status": run.results["status"], "rows": run.results["data"]["rows"], "error": errors}
    for step_id, step in run.results["steps"].items():
        row[f"{step_id}.status"] = step["status"]
        for level, part in [] if step["status"] == "skipped" else (step.get("groups") or {"": step}).items():
            name = f"{step_id}.{level}".rstrip(".")
            if part.get("error"):
                row |= {f"{name}.status": "failed"} if level else {}
                continue
            checks = {name: check["passed"] for name, check in part["checks"].items()}
            cells = _flat({"n": part["n"], "checks": checks} | part["values"], name)
            row |= dict(islice(cells, VALUES_PER_LEVEL))
            row |= {f"{name}.more": "in results.json"} if next(cells, None) else {}
    return row


def _shown(columns: dict[str, list[Any]], steps: list[str]) -> list[str]:
    """Each step's main value and p; then, while there is room, that value in its next level or column."""
    filled = [heading for heading, cells in columns.items() if any(type(cell) in (int, float) for cell in cells)]
    main: list[str] = []
    further: list[str] = []
    for step_id in steps:
        own = [heading for heading in filled if heading.startswith(f"{step_id}.")]
        matches = [[heading for heading in own if heading.endswith(f".{key}")] for key in HEADLINES]
        best = min(filter(None, matches), key=lambda headings: headings[0].count("."), default=[])
        main += [*best[:1], *[f"{step_id}.p"] * (f"{step_id}.p" in own)]
        further += best[1:2]
    chosen = list(dict.fromkeys([*main, *further]))[:SHOWN_VALUES]
    return [heading for heading in filled if heading in chosen]


def _heading(path: str) -> dict[str, str]:
    step_id, _, rest = path.partition(".")
    within, _, key = rest.rpartition(".")
    return {"step": f"{step_id}, {within}" if within else step_id, "value": key}


def write(title: str, steps: list[str], entries: list[Entry], out: Path, options: Options) -> None:
    rows = list(map(_row, entries))
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    columns = {heading: [row.get(heading) for row in rows] for heading in headings}
    shown = _shown(columns, steps)
    summary = Table("", "", columns, p_values=[heading for heading in shown if heading.endswith(".p")])
    texts = [previews.formatted(summary, heading, columns[heading][:SHOWN_FILES]) for heading in ("rows", *shown)]
    report = next(
        (f"report.{form}" for form in ("html", "pdf", "docx", "md") if form in options.formats), "results.json"
    )
    listed = [
        {
            "name": entry.name,
            "link": f"{entry.folder}/{report}" if isinstance(entry.outcome, RunFiles) else "",
            "status": WORDS[row["status"]],
            "cells": cells,
            "remarks": _remarks(entry, row["error"]),
        }
        for entry, row, *cells in zip(entries, rows, *texts, strict=False)
    ]
    context = {
        "title": title,
        "summary": tally(entries),
        "headings": list(map(_heading, shown)),
        "files": listed,
        "cut": len(entries) > len(listed),
    }
    files = {"index.html": rendering.render("index.html", context), "summary.csv": table_files.content(summary)}
    output.write(out, files, {"format": 1, "versions": versions.everything()}, [entry.path for entry in entries])


def _remarks(entry: Entry, error: str) -> str:
    findings = entry.outcome.findings if isinstance(entry.outcome, RunFiles) else []
    marks = [f"{found.id}: {text}" for found in findings for text in found.unmet()[:2]]
    marks += [f"{found.id}: {mark}." for found in findings for mark in found.marks() if mark.startswith("check")]
    text = " ".join([error, *marks]).strip()
    return text if len(text) < 400 else text[:400] + "…"


def tally(entries: list[Entry]) -> str:
    words = ("ok", "with an expectation not met", "failed")
    counts = [sum(min(entry.exit_status, 2) == status for entry in entries) for status in range(3)]
    parts = [f"{count:,} {word}" for count, word in zip(counts, words, strict=True) if count]
    return f"{wording.count(len(entries), 'file')}: {wording.listing(parts)}."
