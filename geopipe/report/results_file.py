"""The content of `results.json`."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.dataset.column import ABOVE, BELOW, STRAY, Column
from geopipe.report.artifacts import Artifacts
from geopipe.runner.outcome import FinishedStep, Outcome, as_json
from geopipe.runner.pipeline import FinishedRun
from geopipe.runner.tables import Loaded
from geopipe.sources.spec import Source
from geopipe.steps.kit.step import MAIN_TABLE

FORMAT = 1


def cell_counts(column: Column) -> dict[str, int]:
    """Each cell is in one count. `stray` cells are text among numbers; `unusable` ones are barred by a flag or unit."""
    barred = np.zeros(len(column), bool) if column.faults is None else column.faults.codes >= 0
    states = np.zeros(4, int) if column.state is None else np.bincount(column.state[~barred], minlength=4)
    counts = {
        "below": int(states[BELOW]),
        "above": int(states[ABOVE]),
        "missing": int(np.count_nonzero(column.missing)),
    }
    counts |= {"stray": int(states[STRAY])} if states[STRAY] else {}
    counts |= {"unusable": int(np.count_nonzero(barred))} if barred.any() else {}
    return {"observed": len(column) - sum(counts.values())} | counts


def heading(run: FinishedStep) -> str:
    name = run.step.heading or run.step.type.replace("_", " ").capitalize()
    return run.step.title or (f"{name}: {run.outcome.subject}" if run.outcome.subject else name)


def results(record: FinishedRun, artifacts: Artifacts) -> dict[str, Any]:
    tables = {name: _table(record.sources[name], source) for name, (_, source) in record.recipe.tables().items()}
    main = tables.pop(MAIN_TABLE)
    return {
        "format": FORMAT,
        "title": wording.plain(record.recipe.title),
        "status": record.status,
        "data": main,
        **({"tables": tables} if tables else {}),
        "steps": {run.id: _step(run, artifacts) for run in record.steps},
    }


def _table(loaded: Loaded, source: Source) -> dict[str, Any]:
    declared = {name: spec.scale for name, spec in source.columns.items()}
    return {
        "rows": len(loaded.data),
        "files": [{"name": r.name, "sha256": r.sha256, "rows": r.rows} for r in loaded.readings],
        "columns": {
            name: {"scale": declared.get(name) or column.scale, "unit": column.unit and wording.plain(column.unit)}
            | cell_counts(column)
            for name, column in loaded.data.columns.items()
        },
    }


def _step(run: FinishedStep, artifacts: Artifacts) -> dict[str, Any]:
    groups = run.outcome.groups
    entry = {
        "type": run.step.type,
        "title": wording.plain(heading(run)),
        "transform": bool(run.step.transform),
        "alpha": run.alpha,
    } | _outcome(run.outcome)
    entry["figures"] = artifacts.figure_paths(run.id, None, *groups)
    entry["tables"] = [path for path, _ in artifacts.tables[run.id]]
    if groups:
        entry["groups"] = {
            level: {"type": run.step.type} | _outcome(group) | {"figures": artifacts.figure_paths(run.id, level)}
            for level, group in groups.items()
        }
    return entry


def _outcome(outcome: Outcome) -> dict[str, Any]:
    entry: dict[str, Any] = {
        "status": outcome.status,
        "n": outcome.n,
        "dropped": outcome.dropped,
        "values": outcome.values,
        "checks": {
            check.name: {"passed": bool(check.passed), "message": wording.plain(check.message)}
            for check in outcome.checks
        },
        "conclusion": wording.plain(outcome.conclusion),
        "headline": wording.plain(outcome.headline),
    }
    optional = {
        "hypotheses": outcome.test and as_json({"null": outcome.test.null, "alternative": outcome.test.alternative}),
        "notes": list(map(wording.plain, outcome.notes)),
        "expectations": [asdict(expectation) for expectation in outcome.expectations],
        "error": wording.plain(outcome.error),
    }
    return entry | {key: value for key, value in optional.items() if value}
