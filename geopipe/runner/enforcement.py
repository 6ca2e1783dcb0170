"""Applies the refusals that depend on a step's rows, and takes log-ratios where it asks for them."""

from __future__ import annotations

from geopipe import wording
from geopipe.dataset import closure, log_ratios, row_units, rules
from geopipe.dataset.column import Column
from geopipe.dataset.groups import Groups, refuse_lookalikes
from geopipe.dataset.variable import LogRatio
from geopipe.errors import Refusal
from geopipe.runner import substitutes
from geopipe.runner.job import Job
from geopipe.runner.outcome import Outcome
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.needs import Cells, Classes, Needs, Numbers


def enforce(job: Job, inputs: Inputs, outcome: Outcome) -> None:
    needs = job.needs
    outcome.notes += substitutes.restore(needs, inputs)
    for parameter, columns in inputs.chosen.items():
        role = needs.roles[parameter]
        try:
            for column in columns:
                if isinstance(role, Numbers):
                    _check_cells(column, role, inputs)
                elif isinstance(role, Classes) and column.suspects:
                    rules.refuse_unreadable(column.but(stray=None), inputs.rows)
                elif not isinstance(role, Cells | Classes) and not column.categorical:
                    rules.refuse_unreadable(column, inputs.rows)
        except Refusal as refusal:
            raise refusal.under(parameter) from None
    _check_row_count(needs, inputs, outcome)
    for parameter in inputs.chosen:
        role = needs.roles[parameter]
        try:
            if isinstance(role, Numbers):
                _take_coordinates(job, parameter, role, inputs, outcome)
                inputs.chosen[parameter] = _in_one_unit(inputs.columns(parameter), role, inputs)
                for column in inputs.columns(parameter):
                    _check_spread(column, role, needs)
            elif not isinstance(role, Cells):
                _check_levels(parameter, role if isinstance(role, Classes) else None, inputs)
        except Refusal as refusal:
            raise refusal.under(parameter) from None
    if needs.closure and job.step.closure:
        outcome.notes.append(
            "With `closure: ignore`, parts of a whole are analysed as they are, so closure alone may produce what is "
            "found."
        )
    elif needs.closure:
        roles = [columns for name, columns in inputs.chosen.items() if isinstance(needs.roles[name], Numbers)]
        for columns in [[column for role in roles for column in role], *(roles if len(roles) > 1 else ())]:
            closure.refuse_closed(columns, job.data, inputs.positions, needs.closure)


def _in_one_unit(columns: list[Column], role: Numbers, inputs: Inputs) -> list[Column]:
    if role.any_size:  # it goes cell by cell, or takes ratios within a row
        return columns
    if role.same_unit and role.constant:
        return row_units.as_parts(columns, inputs.rows)
    return [row_units.pooled(column, inputs.rows) for column in columns]


def _check_cells(column: Column, role: Numbers, inputs: Inputs) -> None:
    rules.refuse_unreadable(column, inputs.rows)
    if substitutes.takes_bounds(role, column):
        rules.refuse_unknown_limits(column, inputs.rows)
    elif not role.censored:
        rules.refuse_censored(column, inputs.rows, role.instead)
    if role.sign == "positive":
        rules.refuse_not_positive(column, inputs.rows, role.offset)
    elif role.sign == "nonnegative":
        rules.refuse_negative(column, inputs.rows)


def _check_spread(column: Column, role: Numbers, needs: Needs) -> None:
    if (
        needs.missing != "rows"
        and not role.constant
        and (present := len(column) - int(column.missing.sum())) < needs.least_rows
    ):
        raise Refusal(
            f"'{column.name}' has {wording.count(present, 'value')}, and at least {needs.least_rows} are needed."
        )
    rules.refuse_constant_or_extreme(column, not role.constant, any_size=role.any_size)


def _check_row_count(needs: Needs, inputs: Inputs, outcome: Outcome) -> None:
    if inputs.n < needs.least_rows:
        reasons = wording.listing(f"{count:,} ({reason})" for reason, count in outcome.losses.items())
        raise Refusal(
            f"It needs at least {wording.count(needs.least_rows, 'row')}, but has {inputs.n}."
            + (f" Rows left out: {reasons}." if reasons else "")
        )
    if needs.most_rows and inputs.n > needs.most_rows:
        raise Refusal(f"It takes at most {needs.most_rows:,} rows, but has {inputs.n:,}. {needs.instead}".strip())


def _check_levels(parameter: str, role: Classes | None, inputs: Inputs) -> None:
    for column in inputs.columns(parameter):
        if role is None and not column.categorical:
            continue
        groups = Groups.of(column.as_labels(), inputs.level_orders.get(parameter))
        if role and len(groups) > (role.most_levels or len(groups)):
            fix = "Choose among them with `levels` or `where`." if len(groups) < 30 else "Is it the right column?"
            raise Refusal(
                f"'{column.name}' has {len(groups):,} levels ({wording.listing(groups.names)}), but this step takes "
                f"{'' if role.most_levels == role.least_levels else 'at most '}{role.most_levels:,}. {fix}"
            )
        refuse_lookalikes(column, groups.names)
        if role is None:
            continue
        if len(groups) < max(role.least_levels, len(role.levels or ())):
            raise Refusal(
                f"'{column.name}' has only {wording.listing(groups.names) or 'empty cells'} in the rows used, but "
                f"{max(role.least_levels, len(role.levels or ()))} levels are needed."
            )
        if small := [name for name, size in zip(groups.names, groups.sizes, strict=True) if size < role.least_rows]:
            raise Refusal(
                f"Each level of '{column.name}' needs at least {role.least_rows} rows, but {wording.listing(small)} "
                f"{'has' if len(small) == 1 else 'have'} fewer. Leave such levels out with `where`, or merge them "
                "with `recode`."
            )


def _take_coordinates(job: Job, parameter: str, role: Numbers, inputs: Inputs, outcome: Outcome) -> None:
    """Euclidean methods get log-ratios in place of a composition that is given by its name."""
    if not role.coordinates or job.step.closure:
        return
    columns = inputs.columns(parameter)
    swaps: list[tuple[list[Column], list[Column]]] = []
    for names in job.selection.compositions.get(parameter, []):
        parts = [column for column in columns if column.name in names]
        if len(parts) < 2:
            continue
        for part in parts:
            rules.refuse_not_positive(part, inputs.rows)
        if role.coordinates == "clr":
            swaps.append((parts, [c.but(name=p.name) for p, c in zip(parts, log_ratios.clr(parts), strict=True)]))
        else:
            swaps.append((parts, log_ratios.ilr(parts)))
        inputs.named_composition = True
    if role.coordinates == "ilr":
        swaps += [(members, log_ratios.clr_to_ilr(members)) for members in log_ratios.whole_clr_sets(columns)]
    for number, (old, new) in enumerate(swaps, 1):
        if role.coordinates == "ilr":
            new = [column.but(name=f"ilr{number if number > 1 else ''}_{column.name}") for column in new]
        at = min(columns.index(column) for column in old)
        columns = [*columns[:at], *new, *(column for column in columns[at:] if column not in old)]
        names_text = wording.listing(_part_title(column) for column in old)
        outcome.notes.append(f"As parts of a composition, {names_text} are analysed in {role.coordinates} coordinates.")
    inputs.chosen[parameter] = columns


def _part_title(column: Column) -> str:
    """Of a raw part, or of the one that a clr column stands for."""
    origin = column.origin
    return (
        origin.parts[origin.written].title
        if isinstance(origin, LogRatio) and isinstance(origin.written, int)
        else column.title
    )
