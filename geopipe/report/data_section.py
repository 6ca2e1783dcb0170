"""What the report says of the data: where they came from, what was set aside, and where rows were lost."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, cast

from geopipe import wording
from geopipe.dataset.table import Dataset, Rows
from geopipe.report.artifacts import Artifacts
from geopipe.report.previews import preview
from geopipe.runner.outcome import OUTSIDE_WHERE
from geopipe.runner.pipeline import FinishedRun
from geopipe.sources.reading import Reading
from geopipe.steps.kit.results import Table
from geopipe.steps.kit.step import MAIN_TABLE

SHOWN_FILES = 12
LONGEST_COMMENT = 40_000


def section(record: FinishedRun, results: dict[str, Any], artifacts: Artifacts) -> dict[str, Any] | None:
    readings = list({(r.name, r.sha256, r.how): r for r in record.readings}.values())  # two steps may read one file
    if not readings:
        return None
    tables = [_files(readings), _columns(record, results), _ledger(record), _set_aside(readings)]
    comments: dict[str, list[str]] = {}
    for reading in readings[:SHOWN_FILES]:
        if reading.comments:
            comments.setdefault("\n".join(reading.comments), []).append(reading.name)

    return {
        "summary": wording.paragraph(
            *(_size(name, table.data) for name, table in record.sources.items() if table.readings)
        ),
        "files": [
            {"name": r.name, "sha256": r.sha256, "how": f"{wording.count(r.rows, 'row')}; {r.how}."}
            for r in readings[:SHOWN_FILES]
        ],
        "comments": [
            {
                "title": f"The header of {wording.listing(names, 1)}",
                "text": f"{text[:LONGEST_COMMENT]}\n…" if len(text) > LONGEST_COMMENT else text,
            }
            for text, names in comments.items()
        ],
        # A full stop, which no id may hold, keeps these files apart from the steps' own.
        "tables": [
            preview(_without_blanks(table), artifacts.add_table("data.read", table)) for table in tables if table
        ],
    }


def _size(name: str, data: Dataset) -> str:
    size = f"{wording.count(len(data), 'row')} and {wording.count(len(data.columns), 'column')} were read"
    read = f"{size}." if name == MAIN_TABLE else f"{size} into the table {name}."
    return wording.paragraph(read, _duplicates(data.rows, data.id))


def _without_blanks(table: Table) -> Table:
    """The page leaves out the columns that have nothing to say; the file keeps them."""
    optional = ("Unit", "Below limit", "Above limit", "Text", "Not usable", "Read with")
    kept = {name: cells for name, cells in table.columns.items() if name not in optional or any(cast(list[Any], cells))}
    return replace(table, columns=kept)


def _duplicates(rows: Rows, name: str | None) -> str:
    if rows.ids is None:
        return ""
    repeated = rows.ids.repeated
    if not len(repeated):
        return f"Rows are named by {name}, which has no duplicates."
    examples = wording.listing(rows.ids.names[repeated[:6]].tolist()) + (", among others" if len(repeated) > 6 else "")
    return f"Rows are named by {name}, which has {wording.count(len(repeated), 'duplicate id')}: {examples}."


def _from_rows(name: str, caption: str, headings: list[str], rows: list[list[Any]]) -> Table | None:
    return Table.of_rows(name, caption, headings, rows) if rows else None


def _files(readings: list[Reading]) -> Table | None:
    rows = [[r.name, r.rows, r.sha256] for r in readings] if len(readings) > SHOWN_FILES else []
    return _from_rows("files", "The files.", ["File", "Rows", "SHA-256"], rows)


def _columns(record: FinishedRun, results: dict[str, Any]) -> Table | None:
    read_as = {name: name for name in record.sources}  # for each table, the one that it stems from
    used = set()
    for run in record.steps:
        source = read_as[run.step.into or run.step.table_name] = read_as[run.step.table_name]
        used |= {(source, name) for name in run.outcome.columns}
    counts = {"Observed": "observed", "Below limit": "below", "Above limit": "above", "Missing": "missing"}
    counts |= {"Text": "stray", "Not usable": "unusable"}
    rows = [
        [
            name if table == MAIN_TABLE else f"{name}, in {table}",
            facts["unit"],
            facts["scale"],
            *(facts.get(key, 0) for key in counts.values()),
            record.sources[table].data.columns[name].read_with,
        ]
        for table, read in {MAIN_TABLE: results["data"], **results.get("tables", {})}.items()
        for name, facts in read["columns"].items()
        if (table, name) in used
    ]
    headings = ["Column", "Unit", "Scale", *counts, "Read with"]
    caption = "The columns that were used, as read. Each cell is in one count."
    if any(row[headings.index("Not usable")] for row in rows):
        caption += " A cell is not usable if its flag or unit could not be read with it; no calculation took those."
    return _from_rows("columns", caption, headings, rows)


def _ledger(record: FinishedRun) -> Table | None:
    rows = []
    for run in record.steps:
        outcome = run.outcome
        if outcome.finding and outcome.rows_before and (outcome.losses or outcome.n != outcome.rows_before):
            reasons = [
                f"{count:,}: {f'outside {run.step.where}' if reason == OUTSIDE_WHERE else reason}"
                for reason, count in outcome.losses.items()
            ]
            rows.append([run.id, outcome.rows_before, "; ".join(reasons), outcome.n])
    caption = "The steps at which the number of rows changed."
    return _from_rows("rows", caption, ["Step", "In the table", "Left out", "Used"], rows)


def _set_aside(readings: list[Reading]) -> Table | None:
    many = len(readings) > 1
    rows = [
        [*[r.name] * many, f"{a.first} to {a.last}" if a.last > a.first else str(a.first or ""), a.reason, a.text]
        for r in readings
        for a in r.set_aside
    ]
    return _from_rows("set-aside", "Lines that were set aside.", [*["File"] * many, "Lines", "Why", "Text"], rows)
