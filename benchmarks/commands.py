"""The waits of everyday use: validating, a small report, an unchanged run, a large file, and many files."""

import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import tables
from measuring import GEOPIPE, HERE, command, header, medians, row, timed

import geopipe

MUD = HERE.parent / "recipes/estuary-mud.yaml"
FILES = 50


def small(folder):
    tasks = {
        "`validate --no-data`": command(GEOPIPE, "validate", MUD, "--no-data"),
        "The estuary mud's report": command(GEOPIPE, "run", MUD, "--no-cache", "-o", folder / "fresh"),
        "The same, unchanged, from the cache": command(GEOPIPE, "run", MUD, "-o", folder / "cached"),
    }
    for name, elapsed in zip(tasks, medians(list(tasks.values()), runs=5), strict=True):
        row(name, f"{elapsed:.2f} s")


def censored(folder):
    table = tables.suite(1_000_000, 1)
    for name in ("TiO2", "MgO", "K2O", "P2O5"):
        limit = round(table[name].quantile(0.1), 2)
        table[name] = np.where(table[name] < limit, f"<{limit}", table[name].astype(str))
    table.to_csv(folder / "censored.csv", index=False)
    recipe = {"steps": [{"type": "describe", "columns": "depth", "figures": False}]}
    (elapsed,) = medians([lambda: geopipe.run(recipe, folder / "censored.csv")], runs=3)
    row("Reading 1,000,000 rows of 12 columns, four of them 10% censored", f"{elapsed:.2f} s")


def many_files(folder):
    paths = [folder / f"batch-{index}.csv" for index in range(FILES)]
    for index, path in enumerate(paths):
        tables.suite(60, index).to_csv(path, index=False)
    each = ["--each", folder / "batch-*.csv", "--jobs", 2, "--no-cache", "-o", folder / "each"]
    ours, _ = timed(command(GEOPIPE, "run", HERE / "peers/line.yaml", *each))
    with ThreadPoolExecutor(2) as pool:
        scripts = [command(sys.executable, HERE / "peers/line.py", path) for path in paths]
        theirs, _ = timed(lambda: list(pool.map(lambda script: script(), scripts)))
    row(f"`--each` over {FILES} files, a line and its figure for each", f"{ours:.1f} s")
    row("A Python script for each of them, two at a time", f"{theirs:.1f} s ({theirs / ours:.1f}x)")


if __name__ == "__main__":
    header("Task", "Time")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        for benchmark in (small, censored, many_files):
            benchmark(Path(scratch))
