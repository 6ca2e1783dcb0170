"""One job, from a CSV file to a report, in geopipe, in a Python script and (if R is installed) in R Markdown."""

import argparse
import json
import math
import shutil
import sys
import tempfile
from pathlib import Path

import tables
from measuring import GEOPIPE, HERE, command, gauged, header, medians, row

KNIT = (
    "given <- commandArgs(TRUE); "
    "rmarkdown::render(given[1], params = list(table = given[2], resamples = as.integer(given[3])), quiet = TRUE)"
)


def require_agreement(ours, peer):
    values = {name: step["values"] for name, step in json.loads(ours.read_bytes())["steps"].items()}
    theirs = json.loads(peer.read_bytes())
    assert math.isclose(values["axis"]["slope"], theirs["slope"], rel_tol=1e-8), peer
    assert math.isclose(values["pca"]["explained"][0], theirs["first_axis"], rel_tol=1e-8), peer
    assert values["kmeans"]["inertia"] <= theirs["inertia"] * 1.0001, peer


def race(rows, seed, runs, folder):
    table, peers = folder / "table.csv", HERE / "peers"
    tables.suite(rows, seed).to_csv(table, index=False)
    resamples = 999 if rows <= 10_000 else 0  # the peers would need minutes for more
    options = ["--data", table, "--set", f"resamples={resamples}", "--no-cache", "-o", folder / "ours"]
    ours = [GEOPIPE, "run", peers / "job.yaml", *options]
    sides = [ours, [sys.executable, peers / "job.py", table, folder / "script", resamples]]
    if shutil.which("Rscript"):
        sides.append(["Rscript", "-e", KNIT, shutil.copy(peers / "job.Rmd", folder), table, resamples])
    mine, *others = medians([command(*side) for side in sides], runs)
    for answers in folder.rglob("answers.json"):
        require_agreement(folder / "ours/results.json", answers)
    row(f"{rows:,}", f"{mine:.2f} s", f"{gauged(*ours)[1]:.0f} MiB", *(f"{t:.2f} s ({t / mine:.1f}x)" for t in others))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, default=[200, 100_000, 1_000_000])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    header("Rows", "geopipe", "Its peak memory", "Python script", "R Markdown")
    for size in given.rows:
        with tempfile.TemporaryDirectory() as scratch:
            race(size, given.seed, given.runs, Path(scratch))
