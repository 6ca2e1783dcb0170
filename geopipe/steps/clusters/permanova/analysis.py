"""The work of the `permanova` step."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.charts import separation as charts
from geopipe.dataset.column import Array
from geopipe.dataset.groups import Groups
from geopipe.stats import Undefined
from geopipe.stats.clusters.distances import NAMES
from geopipe.stats.clusters.permanova import Permanova, Space, least_p, permanova
from geopipe.stats.comparisons.one_way import OneWay
from geopipe.stats.probability.multiplicity import holm
from geopipe.steps import Answer, Check, Inputs, Refusal, Result, Table, Test
from geopipe.steps.clusters.permanova.shuffling import Shuffled, what_to_shuffle
from geopipe.steps.clusters.shared.centers import as_one, sources
from geopipe.steps.kit import assumptions


def compare_groups(data: Inputs, distance: str, permutations: int, pairwise: bool) -> Result:
    points, distance = data.points(distance)
    groups, group, name = data.groups(), data.column("group"), NAMES[distance]
    if data.n == len(groups):
        raise Refusal(f"Every level of '{group.name}' has one row, so there is no scatter within groups.", "group")
    shuffled = what_to_shuffle(data, Space.of(points, distance), groups.codes)
    space, groups = shuffled.space, replace(groups, codes=shuffled.labels)
    found, sizes = permanova(space, groups.codes, permutations, data.rng, data.track, shuffled.blocks), groups.sizes
    spreads = space.from_centroids(groups.codes) * np.sqrt(sizes / np.maximum(sizes - 1, 1))[groups.codes]
    means = np.sqrt(np.bincount(groups.codes, spreads**2) / sizes)
    which = wording.listing(groups.names) if len(groups) <= 5 else f"{len(groups):,} groups"
    chance = wording.percent(found.df[0] / (len(groups.codes) - 1), 2)
    result = Result(
        f"Differences in {group.title} ({which}) account for {wording.percent(found.r2)} of the variation in {name} "
        f"distances among the {len(groups.codes):,} {shuffled.noun} (R² = {wording.number(found.r2, 2)}), where "
        f"chance alone would give {chance}.",
        {"r2": found.r2, "dispersion": dict(zip(groups.names, means.tolist(), strict=True))},
        f"{sources(data.columns())}, between levels of {group.title}",
        test=Test(
            f"PERMANOVA with {permutations:,} permutations",
            f"the groups of {group.title} have the same centre",
            "at least two differ",
            found.p,
            "pseudo-F",
            found.statistic,
            found.df,
        ),
        checks=[_equal_dispersion(spreads, groups, found, data.alpha), _resolution(sizes, permutations, data.alpha)],
        tables=[
            _sums_of_squares(found, group.title),
            Table.of_rows(
                "dispersion",
                "How widely each group is spread.",
                [group.title, "n", "Root-mean-square distance to the centroid"],
                list(zip(groups.names, sizes.tolist(), means.tolist(), strict=True)),
            ),
        ],
        figures={
            "map": lambda: charts.distance_map(points, distance, name, group, data.rng),
            "dispersion": lambda: charts.boxes_figure(
                "How far each specimen lies from its group's centroid.", spreads, f"{name} distance", group, groups
            ),
            "null": lambda: charts.permutation_figure(found.null, found.statistic, data.alpha),
        },
        allowance=shuffled.allowance,
    )
    if len(groups.codes) < data.n:  # its marks would not be the step's rows
        del result.figures["dispersion"]
    if found.p * (permutations + 1) < 1.5:
        result.notes.append("No shuffle reached the observed pseudo-F, so p is the least that so many can show.")
    if pairwise:
        _add_pairs(result, data, shuffled, groups, permutations)
    subject = (
        "the distance between specimens" if distance == "given" else as_one(data.columns(), distance == "braycurtis")
    )
    share = f"accounts for {wording.percent(found.r2, 2)} of the variation"
    result.answer = Answer(
        f"{wording.capitalised(subject)} {'depends on' if distance == 'given' else 'varies with'} {group.title}",
        f", which {share}",
        unproven=f"No change in {subject} with {group.title} is shown",
        estimate=f"{group.title} {share}, where chance alone gives {chance}",
        more=result.claims,
    )
    return result


def _sums_of_squares(found: Permanova, title: str) -> Table:
    rows = [
        [title, found.df[0], found.total - found.within, found.r2, found.statistic, found.p],
        ["Residual", found.df[1], found.within, 1 - found.r2, None, None],
        ["Total", sum(found.df), found.total, 1.0, None, None],
    ]
    headings = ["Source", "df", "Sum of squares", "R²", "Pseudo-F", "p"]
    return Table.of_rows("anova", "The partition of the squared distances.", headings, rows, p_values=["p"])


def _equal_dispersion(spreads: Array, groups: Groups, found: Permanova, alpha: float) -> Check:
    # Squared, because plain distances from an estimated centroid give far too many false alarms on skewed data.
    # Two rows are always equally far from their centroid, and so say nothing.
    samples = {name: part**2 for name, part in zip(groups.names, groups.split(spreads), strict=True) if len(part) > 2}
    if len(samples) < 2 or all(np.ptp(part) <= 1e-10 * part.max() for part in samples.values()):
        return Check("equal_dispersion", True, "There are too few distinct rows to compare the dispersions.")
    statistic, null = OneWay.of(list(samples.values())).fisher()
    p, df = null.sf(statistic), (null.df1, null.df2)
    names, means = list(samples), np.sqrt([part.mean() for part in samples.values()])
    ends = (f"{wording.number(means[at])} in {names[at]}" for at in (means.argmin(), means.argmax()))
    figures = f"root-mean-square distance to the centroid from {' to '.join(ends)}; "
    figures += f"{wording.statistic('F', statistic, df)}, {wording.p_value(p)}"
    if p >= assumptions.LEVEL or means.max() <= 1.1 * means.min():
        return Check("equal_dispersion", True, f"No difference in dispersion that matters was found ({figures}).")
    return assumptions.failed(
        "equal_dispersion",
        "Some groups are more scattered than others",
        figures,
        lambda: assumptions.opinion("A pseudo-F that allows for this (Anderson et al. 2017)", found.unequal_p, alpha),
        "the test can be distorted",
    )


def _resolution(sizes: Array, permutations: int, alpha: float) -> Check:
    by_rows, by_shuffles = least_p(sizes), 1 / (permutations + 1)
    if by_rows > alpha * (1 + 1e-9):
        cause = f"So few rows can be grouped in only {round(1 / by_rows):,} ways"
    elif by_shuffles > alpha:
        cause = f"With only {permutations:,} permutations, p is at least {wording.number(by_shuffles, 2)}"
    else:
        return Check("resolution", True, "There are enough rows and permutations for p to fall below α.")
    return Check("resolution", False, cause, consequence="no difference, however large, could be shown at this α")


def _add_pairs(result: Result, data: Inputs, shuffled: Shuffled, groups: Groups, permutations: int) -> None:
    tests: dict[tuple[str, str], Permanova] = {}
    for a, b in data.track(list(combinations(range(len(groups)), 2))):
        rows = np.flatnonzero((groups.codes == a) | (groups.codes == b))
        try:
            blocks = None if shuffled.blocks is None else shuffled.blocks[rows]
            found = permanova(
                shuffled.space.take(rows), (groups.codes[rows] == b).astype(int), permutations, data.rng, blocks=blocks
            )
        except Undefined:
            result.notes.append(f"Neither {groups.names[a]} nor {groups.names[b]} varies, so that pair is not tested.")
        else:
            tests[groups.names[a], groups.names[b]] = found
    adjusted = holm(np.array([found.p for found in tests.values()])).tolist()
    pairs: dict[str, dict[str, Any]] = {}
    table, differing = [], []
    for ((first, second), found), p in zip(tests.items(), adjusted, strict=True):
        cells = {"r2": found.r2, "statistic": found.statistic, "p": found.p, "p_adjusted": p, "reject": p <= data.alpha}
        pairs.setdefault(first, {})[second] = cells
        table.append([first, second, *cells.values()])
        if p <= data.alpha:
            differing.append(f"{first} from {second}")
    result.values["pairs"] = pairs
    headings = ["First", "Second", "R²", "Pseudo-F", "p", "p (Holm)", "H0 rejected"]
    result.tables.append(
        Table.of_rows(
            "pairs", "Each pair of groups.", headings, table, p_values=["p", "p (Holm)"], inferred=headings[-1:]
        )
    )
    if len(tests) / (permutations + 1) > data.alpha:
        outcome = f"{permutations:,} permutations are too few for any of {len(tests)} pairs to differ"
    elif len(differing) in (0, len(tests)):
        outcome = "every pair of groups differs" if differing else "no pair of groups is shown to differ"
    else:
        outcome = f"{len(differing)} of {len(tests)} pairs of groups differ ({wording.listing(differing, 4)})"
    result.claims = f"After Holm's adjustment, {outcome}."
