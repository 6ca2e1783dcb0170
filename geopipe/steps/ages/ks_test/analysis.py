"""The work of the `ks_test` step."""

from __future__ import annotations

from collections import Counter
from itertools import combinations
from typing import Any

import numpy as np

from geopipe import wording
from geopipe.stats.ages import smirnov
from geopipe.stats.ages.smirnov import Distance
from geopipe.stats.probability.multiplicity import holm
from geopipe.steps import Answer, Inputs, Result, Table, Test
from geopipe.steps.ages.ks_test.curves import cumulative_figure
from geopipe.steps.ages.shared.naming import noun, several
from geopipe.steps.ages.shared.other_ages import overlook_other_ages
from geopipe.steps.comparisons.shared.samples import Samples, nested, samples_of
from geopipe.steps.kit import bibliography

MOST_EXACT_IN_A_PAIR = 2_000
MOST_EXACT = 100_000  # values, summed over the pairs


def compare(data: Inputs, alternative: str) -> Result:
    overlook_other_ages(data)
    samples = samples_of(data)
    ordered = [np.sort(values) for values in samples.values]
    sizes = sorted(map(len, ordered))
    exact = sum(sizes[-2:]) <= MOST_EXACT_IN_A_PAIR and (len(sizes) - 1) * sum(sizes) <= MOST_EXACT
    pairs = list(combinations(ordered, 2))
    found = [smirnov.compare(*pair, alternative, exact) for pair in data.track(pairs, len(pairs))]
    name = "Exact Kolmogorov-Smirnov test" if exact else "Kolmogorov-Smirnov test"
    result = _two(samples, found[0], name, alternative) if len(found) == 1 else _many(samples, found, name, data.alpha)
    result.subject = samples.subject
    result.figures = {"cumulative": lambda: cumulative_figure(samples, ordered, found[0] if len(found) == 1 else None)}
    return result


def _distributions(samples: Samples, which: str) -> str:
    """Such as "the distributions of age in lower and upper"."""
    return f"the distributions of {'' if samples.group is None else f'{samples.columns[0].title} in '}{which}"


def _apart(found: Distance) -> str:
    return f"their cumulative curves are at most {wording.percent(found.statistic, 2, ' percentage points')} apart"


def _gap(samples: Samples, pair: tuple[int, int], found: Distance) -> str:
    """Such as "61% of N2 lies at or below 750 Ma, against 39% of T8"."""
    first, second = (samples.called(samples.names[index]) for index in pair)
    shares = [wording.percent(share, 2) for share in found.shares]
    at = samples.location(found.at)
    return f"{shares[0]} of {first} lies at or below {at}, against {shares[1]} of {second}"


def _two(samples: Samples, found: Distance, name: str, alternative: str) -> Result:
    first, second = map(samples.called, samples.names)
    sizes = wording.equals("n", wording.listing(f"{len(column):,}" for column in samples.columns))
    subject = _distributions(samples, f"{first} and {second}")
    if alternative == "two-sided":
        differs, unproven = f"{subject} differ", f"No difference is shown between {subject}"
    else:
        side = "lower" if alternative == "less" else "higher"
        differs = f"{samples.phrase(0)} runs {side} than {samples.second.removeprefix('of ')} over part of its range"
        unproven = f"It is not shown that {differs}"
    if found.statistic:
        gap = _gap(samples, (0, 1), found)
        estimate = _apart(found)
        finding = f"Where their cumulative curves are furthest apart, {gap} ({sizes})."
    else:
        gap = estimate = "no gap opens between their cumulative curves"
        finding = f"No gap{'' if alternative == 'two-sided' else ' on that side'} opens between the curves ({sizes})."
    return Result(
        finding,
        {"at": found.at},
        test=Test(
            name,
            f"{subject} are the same",
            "they differ" if alternative == "two-sided" else differs,
            found.p,
            "D",
            found.statistic,
        ),
        answer=Answer(
            wording.capitalised(differs) if alternative == "two-sided" else differs,
            f": {gap}",
            sizes,
            unproven,
            estimate if alternative == "two-sided" else "",
        ),
    )


def _many(samples: Samples, found: list[Distance], name: str, alpha: float) -> Result:
    pairs = list(combinations(range(len(samples.names)), 2))
    adjusted = holm(np.array([one.p for one in found])).tolist()
    records = [
        {"statistic": one.statistic, "at": one.at, "p": one.p, "p_adjusted": p}
        for one, p in zip(found, adjusted, strict=True)
    ]
    clearest = min(range(len(found)), key=lambda at: (found[at].p, -found[at].statistic))
    widest = max(range(len(found)), key=lambda at: found[at].statistic)
    differing = _differing(samples, [pair for pair, p in zip(pairs, adjusted, strict=True) if p <= alpha], len(pairs))
    subject = _distributions(samples, f"the {noun(samples)}")
    test = Test(
        f"{name} of the clearest pair, after Holm's adjustment for {len(pairs):,} pairs",
        f"{subject} are all the same",
        "some differ",
        adjusted[clearest],
        "D",
        found[clearest].statistic,
    )
    return Result(
        f"Among {several(samples)}, the cumulative curves are furthest apart where "
        f"{_gap(samples, pairs[widest], found[widest])}.",
        {"pairs": nested(samples.pair_names(), records)},
        test=test,
        methodology="The tests of several pairs were adjusted for their number (Holm 1979).",
        references=[bibliography.HOLM_1979],
        tables=[_table(samples, pairs, records)],
        claims=f"After Holm's adjustment, {differing}." if differing else "",
        answer=Answer(
            f"{wording.capitalised(subject)} are not all alike",
            f": {differing}",
            f"adjusted, for the clearest of {len(pairs):,} pairs",
            f"No difference is shown among {subject}",
            _apart(found[widest]),
        ),
    )


def _differing(samples: Samples, pairs: list[tuple[int, int]], total: int) -> str:
    """Such as "upper differs from lower and middle"; empty if no pair does."""
    if not pairs:
        return ""
    if len(pairs) == total:
        return "each differs from every other"
    names = [samples.called(name) for name in samples.names]
    odd, times = Counter(index for pair in pairs for index in pair).most_common(1)[0]
    others = [names[sum(pair) - odd] for pair in pairs if odd in pair]
    from_others = "all the others" if times == len(names) - 1 > 3 else wording.listing(others, 3)
    if times == len(pairs):
        return f"{names[odd]} differs from {from_others}"
    return f"{len(pairs):,} of {total:,} pairs differ, among them {names[odd]} from {from_others}"


def _table(samples: Samples, pairs: list[tuple[int, int]], records: list[dict[str, Any]]) -> Table:
    rows = [
        [
            *(cell for index in pair for cell in (samples.names[index], len(samples.columns[index]))),
            *(record[key] for key in ("statistic", "p", "p_adjusted")),
        ]
        for pair, record in zip(pairs, records, strict=True)
    ]
    headings = ["First", "n₁", "Second", "n₂", "D", "p", "p (Holm)"]
    caption = "Each pair of samples. D is the greatest gap between their cumulative curves."
    return Table.of_rows("pairs", caption, headings, rows, p_values=headings[-2:], whole=True)
