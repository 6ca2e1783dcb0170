"""Every step, structure and format, through the command line and through geopipe.run(), at growing sizes.

A cell gives the command's seconds, the seconds of geopipe.run() in a warm process, the command's peak memory in MiB,
and the size of report.html in kB.
"""

import argparse
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import lasio
import numpy as np
import scipy.io
import tables
import yaml
from measuring import GEOPIPE, HERE, gauged, header, row, timed

import geopipe
from geopipe.recipe import registry

WIDE_ROWS, WIDE_COLUMNS = 1_000, 500
MOST_ROWS_IN_A_SHEET = 100_000  # writing more takes minutes
STRUCTURES = {
    "nested_in": {"nested_in": "site"},
    "order": {"order": "position"},
    "coordinates": {"coordinates": ["depth", "azimuth"]},
}


def _las(table, path):
    log = lasio.LASFile()
    for name, values in table.select_dtypes("number").items():
        log.append_curve(name, values.to_numpy())
    log.write(str(path))


def _sqlite(table, path):
    with closing(sqlite3.connect(path)) as database:
        table.to_sql("samples", database, index=False, if_exists="replace")


def _geopackage(table, path):
    recipe = {"data": {"coordinates": ["MgO", "CaO"]}, "steps": [{"type": "export", "format": "gpkg"}]}
    path.write_bytes(geopipe.run(recipe, table, formats=()).files["tables/export.gpkg"])


WRITERS = {
    "csv": lambda table, path: table.to_csv(path, index=False),
    "txt": lambda table, path: table.to_csv(path, index=False, sep=";", decimal=","),
    "xlsx": lambda table, path: table.to_excel(path, index=False),
    "las": _las,
    "mat": lambda table, path: scipy.io.savemat(
        path, {k: np.array(v) for k, v in table.select_dtypes("number").items()}
    ),
    "parquet": lambda table, path: table.to_parquet(path),
    "json": lambda table, path: table.to_json(path, orient="records"),
    "jsonl": lambda table, path: table.to_json(path, orient="records", lines=True),
    "csv.gz": lambda table, path: table.to_csv(path, index=False, compression={"method": "gzip", "compresslevel": 1}),
    "sqlite": _sqlite,
    "gpkg": _geopackage,
}


def measure(recipe, folder, formats=()):
    formats = ["html", *(formats or ["md"])]
    path, out = folder / "recipe.yaml", folder / "out"
    path.write_text(yaml.safe_dump(recipe), encoding="utf-8")
    elapsed, memory = gauged(GEOPIPE, "run", path, "--no-cache", "-o", out, "--format", ",".join(formats))
    in_process, _ = timed(lambda: geopipe.run(path, formats=formats))
    return f"{elapsed:.1f} / {in_process:.2f} / {memory:.0f} / {(out / 'report.html').stat().st_size / 1000:.0f}"


def step_recipe(name, call, file, many):
    call = {key: value for key, value in call.items() if key != "most"}
    earlier = call.pop("after", [])
    extra = call.pop("data") if isinstance(call.get("data"), dict) else {}
    other = {"MANY": "parts", "OTHER": f"other-{file}"}
    step = {key: other.get(value, value) if isinstance(value, str) else value for key, value in call.items()}
    data = {"path": file, "id": "sample", "compositions": {"parts": [many]}} | extra
    return {"data": data, "steps": [*earlier, {"type": name} | step]}


def sweep_steps(names, frames, folder):
    calls = yaml.safe_load((HERE / "sweep.yaml").read_bytes())
    assert calls.keys() == registry.built_in().keys(), "sweep.yaml must call every step"
    for label, table in frames.items():
        table.to_csv(folder / f"{label}.csv", index=False)
        other = table[["position"]].assign(age=table["position"] * 2.5)
        other.to_csv(folder / f"other-{label}.csv", index=False)
    header("Step", *frames)
    for name, call in calls.items():
        if names and name not in names:
            continue
        cells = []
        for label, table in frames.items():
            wide = "v1" in table
            fits = "MANY" in call.values() or not call if wide else len(table) <= call.get("most", len(table))
            many = f"v1..v{WIDE_COLUMNS}" if wide else "SiO2..P2O5"
            cells.append(measure(step_recipe(name, call, f"{label}.csv", many), folder) if fits else "")
        row(f"`{name}`", *cells)


def sweep_structures(names, frames, folder):
    """One line, with the rows related in each way."""
    header("Structure", *frames)
    for name, source in STRUCTURES.items():
        if not names or name in names:
            call = {"x": "La_ppm", "y": "Yb_ppm", "data": source}
            recipes = (step_recipe("regression", call, f"{label}.csv", "SiO2..P2O5") for label in frames)
            row(f"`{name}`", *(measure(recipe, folder) for recipe in recipes))


def sweep_reports(names, frames, folder):
    header("Report", *frames)
    for form in ("pdf", "docx"):
        if not names or form in names:
            call = {"x": "depth", "y": "SiO2", "color": "rock"}
            recipes = (step_recipe("regression", call, f"{label}.csv", "SiO2..P2O5") for label in frames)
            row(form, *(measure(recipe, folder, [form]) for recipe in recipes))


def sweep_formats(names, frames, folder):
    header("Format", *frames)
    for suffix, write in WRITERS.items():
        if names and suffix not in names:
            continue
        cells = []
        for table in frames.values():
            if suffix == "xlsx" and len(table) > MOST_ROWS_IN_A_SHEET:
                cells.append("")
                continue
            write(table.drop(columns=table.loc[:, "La_ppm":"plunge"].columns), folder / f"table.{suffix}")
            steps = [{"type": "describe", "columns": "depth", "figures": False}]
            cells.append(measure({"data": {"path": f"table.{suffix}", "independent": True}, "steps": steps}, folder))
        row(suffix, *cells)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="steps, structures or formats; default: all")
    parser.add_argument("--rows", nargs="+", type=int, default=[1_000, 10_000, 100_000, 1_000_000])
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    generated = {f"{rows:,} rows": tables.survey(rows, given.seed) for rows in given.rows}
    generated[f"{WIDE_COLUMNS} columns"] = tables.wide(WIDE_ROWS, WIDE_COLUMNS, given.seed)
    geopipe.run(HERE.parent / "recipes/estuary-mud.yaml")  # loads the libraries
    with tempfile.TemporaryDirectory() as scratch:
        sweep_steps(given.names, generated, Path(scratch))
        sweep_structures(given.names, generated, Path(scratch))
        sweep_reports(given.names, generated, Path(scratch))
        sweep_formats(given.names, generated, Path(scratch))
