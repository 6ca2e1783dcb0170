"""Counts how often geopipe is right about generated data, whose truth is known.

python benchmarks/error_rates.py [--runs 400] [--seed 0] [WORD ...]

Only trials with one of the words in their name are run. A withheld decision claims, finds and covers nothing.
"""

from __future__ import annotations

import argparse
import os
import zlib
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from typing import Any

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import pandas as pd
from generated_rows import Design, below_limits, core, curved, logs, plain, replicates, survey

import geopipe

Keys = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    design: Design
    steps: list[Keys]
    source: Keys = field(default_factory=dict)
    counts: str = "false claims"  # or "power", or "coverage"
    holds: Callable[[Keys], Any] = lambda values: values["reject"]


def covers(mean: float) -> Callable[[Keys], bool]:
    return lambda values: bool((ci := values["y"]["ci"]) and ci[0] <= mean <= ci[1])


def in_gaps(values: Keys) -> bool:
    return bool(values["separate_groups"] > 1)


def by_group(kind: str, **keys: Any) -> list[Keys]:
    return [{"type": kind, "column": "y", "group": "group"} | keys]


def line(x: str = "x", **keys: Any) -> list[Keys]:
    return [{"type": "regression", "x": x, "y": "y"} | keys]


def correlation(method: str = "pearson", columns: tuple[str, ...] = ("x", "y")) -> list[Keys]:
    return [{"type": "correlation", "columns": list(columns), "method": method}]


UNITS, ORDER, MAP = {"nested_in": "unit"}, {"order": "depth"}, {"coordinates": ["easting", "northing"]}
T_TEST, RANKS, MEAN = by_group("t_test"), by_group("rank_test"), [{"type": "describe", "columns": ["y"]}]
LOG: list[Keys] = [{"type": "log", "columns": "y"}]
REPLACE: list[Keys] = [{"type": "replace_censored", "columns": ["x", "y"]}]
KMEANS: list[Keys] = [{"type": "kmeans", "id": "k", "columns": ["x", "y"], "k": 2}]
RATIOS: list[Keys] = [{"type": "derive", "name": f"{top}z", "formula": f"{top} / z"} for top in "xy"]
TWO_LIMITS = below_limits(logs(plain(70)), 1.2, 0.2)
FALLING_LIMITS = below_limits(logs(core(60, reach=0)), 2.5, 0.8, 0.1)

CYCLE, STEP = ([{"type": kind, "column": "y"}] for kind in ("spectrum", "change_point"))
LAG = [{"type": "cross_correlation", "columns": ["x", "y"]}]
# fmt: off
TRIALS = {
    "replicates: t-test, 10 units": Trial(replicates(10), T_TEST, UNITS),
    "replicates: ANOVA, 12 unequal units": Trial(replicates(12, 1, 9, groups=3), by_group("anova"), UNITS),
    "replicates: one group more scattered": Trial(replicates(16, spread=3), T_TEST, UNITS),
    "replicates: ranks, skewed": Trial(logs(replicates(12)), RANKS, UNITS),
    "replicates: groups within units": Trial(replicates(8, crossed=True), T_TEST, UNITS),
    "replicates: correlation": Trial(replicates(12), correlation(), UNITS),
    "replicates: slopes differ between units": Trial(replicates(10, 8, 8, slopes=1), line(), UNITS),
    "replicates: correlation, slopes differ": Trial(replicates(10, 8, 8, slopes=1), correlation(), UNITS),
    "replicates: Theil-Sen line": Trial(replicates(12), line(method="theil_sen"), UNITS),
    "replicates: reduced major axis": Trial(replicates(12), line(method="rma"), UNITS),
    "replicates: PERMANOVA": Trial(replicates(12), [{"type": "permanova", "columns": ["x", "y", "z"], "group": "group",
                                                     "permutations": 199}], UNITS),
    "replicates: a difference of 1.5 sd": Trial(replicates(12, shift=1.5), T_TEST, UNITS, "power"),
    "core: correlation of noisy proxies": Trial(core(120, 15, 0.7), correlation(), ORDER),
    "core: Spearman, skewed": Trial(logs(core(120, 15, 0.7)), correlation("spearman"), ORDER),
    "core: trend, uneven depths": Trial(core(90, 8, 0.8, uneven=True), line("depth"), ORDER),
    "core: Theil-Sen trend": Trial(core(90, 8, 0.8), line("depth", method="theil_sen"), ORDER),
    "core: Mann-Kendall, random walk": Trial(core(60, 10_000), [{"type": "trend", "column": "y"}], ORDER),
    "core: two zones": Trial(core(70, 5), T_TEST, ORDER),
    "core: two zones, ranks": Trial(core(70, 5), RANKS, ORDER),
    "core: two zones, one more scattered": Trial(core(70, 5, 0.7, spread=3), T_TEST, ORDER),
    "core: four zones of six rows": Trial(core(24, 5, groups=4), by_group("anova"), ORDER),
    "core: smooth, without noise": Trial(core(100, 6, smooth=True), line(), ORDER),
    "core: order not declared": Trial(core(150, 10), line("depth")),
    "core: interval of the mean": Trial(core(100, 5, 0.8), MEAN, ORDER, "coverage", covers(0)),
    "core: independent rows, 0.9 sd": Trial(core(40, 0, shift=0.9), T_TEST, ORDER, "power"),
    "map: correlation": Trial(survey(70, 250, 0.9), correlation(), MAP),
    "map: two map units": Trial(survey(70, 200, 0.8), T_TEST, MAP),
    "map: coordinates not declared": Trial(survey(150, 300), correlation()),
    "made: groups from the tested column": Trial(plain(60), KMEANS + by_group("anova", group="k_cluster")),
    "made: ratios with one denominator": Trial(logs(plain(50)), RATIOS + correlation(columns=("xz", "yz"))),
    "skew: interval of a lognormal mean": Trial(logs(plain(25)), MEAN, {}, "coverage", covers(np.exp(0.5))),
    "skew: Pearson's r": Trial(logs(plain(40), 1.5), correlation()),
    "skew: Welch's ANOVA of small groups": Trial(logs(core(32, 0, groups=4), 1.5), by_group("anova")),
    "clusters: one skewed cloud": Trial(logs(plain(100), 0.5), KMEANS, holds=in_gaps),
    "clusters: two groups 4 sd apart": Trial(plain(100, shift=4), KMEANS, {}, "power", in_gaps),
    "series: a cycle, even rows": Trial(core(250, 12, 0.9), CYCLE, ORDER),
    "series: a cycle, uneven rows": Trial(core(90, 8, 0.8, uneven=True), CYCLE, ORDER),
    "series: a cycle, skewed": Trial(logs(core(60, 3)), CYCLE, ORDER),
    "series: a cycle, smooth noise": Trial(core(150, 4, 0.98, smooth=True), CYCLE, ORDER),
    "series: a cycle, smooth and uneven": Trial(core(150, 4, 0.98, smooth=True, uneven=True), CYCLE, ORDER),
    "series: a cycle, curved trend": Trial(curved(core(100, 0), 0.2), CYCLE, ORDER),
    "series: a named period, smooth and uneven": Trial(core(150, 4, 0.98, smooth=True, uneven=True),
                                                       [CYCLE[0] | {"periods": [19]}], ORDER,
                                                       holds=lambda values: values["periods"]["19"]["reject"]),
    "series: a step, uneven rows": Trial(core(120, 10, 0.6, uneven=True), STEP, ORDER),
    "series: a step, random walk": Trial(core(50, 10_000), STEP, ORDER),
    "series: a step, skewed": Trial(logs(core(80, 4)), STEP, ORDER),
    "series: a step of 2 sd": Trial(core(120, 1, shift=2), STEP, ORDER, "power"),
    "series: a lag": Trial(core(60, 8, 0.9), LAG, ORDER),
    "series: a lag, random walks": Trial(core(100, 10_000), LAG, ORDER),
    "series: a lag, curved trends": Trial(curved(core(100, 0), 0.4), LAG, ORDER),
    "distributions: Kolmogorov-Smirnov": Trial(plain(80), by_group("ks_test")),
    "limits: differ by group, ranks": Trial(TWO_LIMITS, RANKS),
    "limits: differ by group, logarithms": Trial(TWO_LIMITS, LOG + by_group("t_test", column="log_y")),
    "limits: differ by group, replaced": Trial(TWO_LIMITS, REPLACE + RANKS),
    "limits: shared by two columns, Kendall": Trial(below_limits(logs(plain(80)), 3, 0.1, columns="xy"),
                                                    correlation("kendall")),
    "limits: falling, replaced, Theil-Sen": Trial(FALLING_LIMITS, REPLACE + line("depth", method="theil_sen")),
    "limits: with replicates, ranks": Trial(below_limits(logs(replicates(12)), 0.8), RANKS, UNITS),
    "limits: with replicates, logarithms": Trial(below_limits(logs(replicates(12)), 0.8),
                                                 LOG + by_group("t_test", column="log_y"), UNITS),
    "limits: along a core, Kendall": Trial(below_limits(logs(core(100, 10, 0.8)), 0.8, columns="xy"),
                                           correlation("kendall"), ORDER),
    "limits: a difference of 0.7 sd": Trial(below_limits(logs(plain(80, shift=0.7)), 1.2, 0.5), RANKS, {}, "power"),
}
# fmt: on


def outcome(name: str, seed: int, run: int) -> tuple[bool, bool]:
    """Whether this run counts, and whether its decision was withheld."""
    trial = TRIALS[name]
    table = pd.DataFrame(trial.design(np.random.default_rng([seed, run, zlib.crc32(name.encode())])))
    recipe = {"data": dict(trial.source) or None, "steps": [step | {"figures": False} for step in trial.steps]}
    done = geopipe.run(recipe, table, formats=())
    if done.problems:
        raise RuntimeError(f"{name}, run {run}: {done.problems[0]}")
    values = list(done.steps.values())[-1]["values"]
    return bool(trial.holds(values)), bool(values.get("withheld"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--runs", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print("| Data and method | Counts | Share of runs | Withheld |\n|---|---|--:|--:|")
    with ProcessPoolExecutor() as pool:
        for name in (name for name in TRIALS if any(word in name for word in options.words or [""])):
            runs = range(options.runs)
            outcomes = pool.map(outcome, [name] * len(runs), [options.seed] * len(runs), runs, chunksize=10)
            share, withheld = np.mean(list(outcomes), axis=0)
            print(f"| {name} | {TRIALS[name].counts} | {share:.1%} | {withheld:.0%} |", flush=True)


if __name__ == "__main__":
    main()
