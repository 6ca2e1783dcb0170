"""Runs one step: once, or once for each level of its `by`."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import replace
from itertools import chain

import numpy as np

from geopipe import wording
from geopipe.dataset import ancestry, formula, selectors
from geopipe.dataset.evaluation import Evaluator
from geopipe.dataset.formula_words import in_words
from geopipe.errors import Refusal
from geopipe.host.process import quiet
from geopipe.host.progress import track
from geopipe.runner import effects, figure_making, headlines, matrices, substitutes, validity, verdicts, withholding
from geopipe.runner.job import Job
from geopipe.runner.levels import Levels, merged_tables
from geopipe.runner.outcome import OUTSIDE_WHERE, Effect, Outcome, as_json
from geopipe.runner.preparation import Positions, narrow, prepare
from geopipe.runner.shared_checks import shared_checks
from geopipe.stats import Undefined
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.needs import Classes, Color, Numbers
from geopipe.steps.kit.results import Allowance, Check, Level, Result


def execute(job: Job) -> tuple[Outcome, Effect]:
    """Raises a Refusal if the step as a whole fails."""
    job = matrices.adapted(job)
    outcome = Outcome(rows_before=len(job.data) * job.needs.uses_data)
    outcome.columns = list(dict.fromkeys(selectors.real_name(job.data, c.name) for c in job.selection.everything()))
    # What matters in a library's warning must be turned into a check or a refusal; the rest is noise.
    with quiet(), np.errstate(all="ignore"):
        positions = _rows_in_view(job, outcome)
        if not job.selection.by:
            pieces = [_run_once(job, positions, outcome, draw=True)]
            verdicts.decide(outcome, job.alpha)
        else:
            pieces = _run_levels(job, positions, outcome)
        effect = effects.combine(job.id, job.data, pieces)
    outcome.headline = headlines.of_step(outcome)
    if effect.added and not job.needs.source:
        _record_sources(job, effect)
    if effect.keep is not None and not effect.keep.any():
        raise Refusal(f"It keeps none of the {len(job.data):,} rows.")
    return outcome, effect


def _record_sources(job: Job, effect: Effect) -> None:
    """Each added column rests on all that the step calculated with, unless its `origin` says more exactly."""
    roles, selection = job.needs.roles, job.selection
    used = [
        column
        for name, columns in selection.chosen.items()
        if name != "label"
        and not isinstance(roles[name], Color)
        and not (isinstance(roles[name], Classes) and roles[name].optional)
        for column in columns
    ]
    for parameter in job.needs.formulas:
        used += [selectors.find(job.data, name) for name in formula.parse(getattr(job.step, parameter)).column_names()]
    if job.needs.order == "required" and selection.relatives.order is not None:
        used.append(selection.relatives.order)
    sources = tuple(sorted(ancestry.measured(used, job.data)))
    effect.added = [column if column.origin else column.but(rests_on=sources) for column in effect.added]


def _rows_in_view(job: Job, outcome: Outcome) -> Positions:
    if not job.step.where:
        return slice(None)
    try:
        evaluator = Evaluator(lambda name: selectors.find(job.data, name), job.data.rows)
        inside = evaluator.condition(formula.parse(job.step.where))
    except Refusal as refusal:
        raise refusal.under("where") from None
    outcome.scope = in_words(job.step.where, lambda name: selectors.find(job.data, name).title)
    if outside := len(inside) - int(np.count_nonzero(inside)):
        outcome.losses[OUTSIDE_WHERE] = outside
    return narrow(slice(None), inside)


def _run_once(
    job: Job, positions: Positions, outcome: Outcome, draw: bool, level: str = "", level_count: int = 1
) -> tuple[Positions, Result]:
    step = job.step
    inputs = prepare(job, positions, outcome, level)
    inputs.level_count = level_count
    inputs.distances = matrices.given(job, inputs)
    circular = validity.circular(job, inputs)
    inputs.withheld = circular.name if circular else ""
    try:
        result = step.run(inputs)
        outcome.figures = figure_making.made(job, result, inputs.positions) if draw else {}
    except Undefined as undefined:
        raise Refusal(str(undefined)) from None
    if result.test and result.test.p is not None and math.isnan(result.test.p):
        raise Refusal("The test has no result for these data: they vary too little, or there are too few rows.")
    if inputs.distances is not None:
        result.methodology = wording.paragraph(result.methodology, "The distances were those that the table holds.")
    _take_in(outcome, result)
    outcome.subject, outcome.n = result.subject or _subject(job), inputs.n
    outcome.checks += shared_checks(job, inputs, result)
    if result.test:
        _check_validity(job, inputs, outcome, circular)
    _allow(outcome, result.allowance or (validity.independence(job, inputs, result) if result.test else Allowance()))
    if (result.test or step.inferred) and (check := withholding.reason(outcome, job.alpha)):
        withholding.withhold(outcome, check, step.inferred)
    if step.transform:  # its incomplete rows stay in the table
        outcome.n, outcome.dropped = inputs.n + outcome.dropped, 0
    if result.keep is not None and (removed := inputs.n - int(np.count_nonzero(result.keep))):
        outcome.losses["removed from the table"] = removed
        outcome.n, outcome.dropped = outcome.n - removed, removed
    if result.reshaped is not None:
        outcome.n = len(result.reshaped[0])
    return inputs.positions, replace(result, figures={}, residuals=None)


def _take_in(outcome: Outcome, result: Result) -> None:
    outcome.values, outcome.test = as_json(result.values), result.test
    outcome.finding, outcome.claims, outcome.detail = result.finding, result.claims, result.detail
    outcome.answer = result.answer
    if result.detail:  # a plugin may give it within its finding too
        outcome.finding = wording.paragraph(*map(str.strip, result.finding.split(result.detail)))
    outcome.checks, outcome.tables = list(result.checks), result.tables
    outcome.notes, outcome.own_method = [*outcome.notes, *result.notes], result.own_method
    outcome.methods.append(result.methodology)
    outcome.references = [*outcome.references, *result.references]


def _check_validity(job: Job, inputs: Inputs, outcome: Outcome, circular: Check | None) -> None:
    if circular:
        outcome.checks.append(circular)
    if replaced := substitutes.check(job.needs, inputs):
        outcome.checks = [*(check for check in outcome.checks if check.name != replaced.name), replaced]
    if related := validity.shared_parts(job, inputs):
        outcome.checks.append(related[0])
        outcome.values["r_by_construction"] = related[1]


def _allow(outcome: Outcome, allowance: Allowance) -> None:
    outcome.values |= as_json(allowance.values)
    if allowance.rows:
        outcome.finding = wording.paragraph(outcome.finding, allowance.sentence)
        outcome.test = outcome.test and replace(outcome.test, name=f"{outcome.test.name}, allowing for dependence")
    else:
        outcome.detail = wording.paragraph(outcome.detail, allowance.sentence)
    if allowance.rows or allowance.share_for:
        from geopipe.steps.kit import assumptions

        share = min(allowance.rows / max(outcome.n, 1), 1) if allowance.rows else 1
        for place, check in enumerate(outcome.checks):
            own = allowance.share_for(check.name) if allowance.share_for and check.plain_p and not check.passed else 1
            outcome.checks[place] = withholding.without_opinion(assumptions.discounted(check, min(share, own)))
    outcome.checks += [allowance.check] if allowance.check else []
    outcome.methods.append(allowance.methodology)
    outcome.references = [*outcome.references, *allowance.references]


def _subject(job: Job) -> str:
    chosen = job.selection.chosen
    names = [name for name in chosen if isinstance(job.needs.roles[name], Numbers | Classes)]
    if any(job.selection.compositions.get(name) for name in names):
        return wording.listing(chain.from_iterable(getattr(job.step, name) for name in job.selection.compositions), 4)
    lists = [[column.title for column in chosen[name]] for name in names]
    return wording.listing(
        title for titles in lists for title in (titles if len(titles) < 5 else [f"{len(titles)} columns"])
    )


def _run_levels(job: Job, positions: Positions, outcome: Outcome) -> list[tuple[Positions, Result]]:
    by = Levels.of([column.take(positions) for column in job.selection.by])
    groups, outcome.by = by.groups, by.title
    if unlabelled := int(np.count_nonzero(groups.codes < 0)):
        outcome.losses[f"{wording.listing((column.name for column in job.selection.by), last='or')} is missing"] = (
            unlabelled
        )
        outcome.dropped = unlabelled * (not job.step.transform)
    pieces: list[tuple[Positions, Result]] = []
    levels = zip(groups.names, groups.split(np.arange(len(job.data))[positions]), strict=True)
    for level, rows in track(levels, job.id, len(groups)):
        group = outcome.groups[level] = Outcome(rows_before=len(rows))
        try:
            pieces.append(_run_once(job, rows, group, len(pieces) < job.step.drawn_levels, level, len(groups)))
        except Refusal as refusal:
            if job.step.changes == "rows":
                raise
            group.status, group.error, group.error_key = "failed", refusal.message, refusal.key
    _sum_up(job, by, outcome, [result for _, result in pieces])
    return pieces


def _sum_up(job: Job, by: Levels, outcome: Outcome, results: list[Result]) -> None:
    done = {level: group for level, group in outcome.groups.items() if group.status == "ok"}
    losses = Counter(outcome.losses)
    for group in done.values():
        losses.update(group.losses)
    if failed := {level: group for level, group in outcome.groups.items() if level not in done}:
        level, first = next(iter(failed.items()))
        others = (
            f" ({wording.count(len(failed) - 1, 'other level')} failed too: {wording.listing(list(failed)[1:], 5)})"
        )
        outcome.status, outcome.error_key = "failed", first.error_key
        outcome.error = f"Where {by.name} is '{level}'{others * (len(failed) > 1)}: {first.error}"
        losses["in levels that failed"] = sum(group.rows_before for group in failed.values())
    outcome.losses = dict(losses)
    outcome.n = sum(group.n for group in done.values())
    outcome.dropped += sum(group.dropped for group in done.values())
    subject = next((group.subject for group in done.values()), "")
    outcome.subject = f"{subject}, by {by.title}" if subject else f"by {by.title}"
    outcome.tables = merged_tables(done, by)
    own_tables = list(outcome.tables)
    verdicts.decide_together(outcome, by, job.alpha, job.step.adjust or "holm", job.step.inferred)
    for group in done.values():
        group.headline = headlines.of_step(group)
    levels = [
        Level(name, by.labels[name], group.n, group.values, group.checks, result.kept)
        for (name, group), result in zip(done.items(), results, strict=True)
    ]
    if levels and (whole := job.step.sum_up(levels, by.columns, job.alpha)):
        _take_in(outcome, replace(whole, tables=[*whole.tables, *own_tables]))
        outcome.summed_up = True
        outcome.figures = figure_making.made(job, whole)
    if job.step.transform and len(said := {group.finding for group in done.values()}) == 1:
        outcome.finding = (
            f"{said.pop()} This was done within each of {wording.count(len(done), 'level')} of {by.title}."
        )
    if len(done) > job.step.drawn_levels and any(group.figures for group in done.values()):
        outcome.notes.append(f"Figures are drawn for the first {job.step.drawn_levels} levels; `where` picks others.")
