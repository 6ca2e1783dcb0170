"""Files for a GIS, read back by GDAL, and what works without the extra `gis`."""

import io
import sys

import numpy as np
import pandas as pd
import pytest
from helpers import refusal, run
from pyogrio import raw
from rasterio.io import MemoryFile

pytestmark = pytest.mark.filterwarnings("ignore:.*non conformant file extension")  # of a file read from memory
# The origin of the Dutch grid, the tower in Amersfoort, is at 155,000 and 463,000 m: 5.38721° E, 52.15517° N.
TOWER = (5.38721, 52.15517)
DUTCH = {"coordinates": ["x", "y"], "crs": "28992"}
TABLE = pd.DataFrame(
    {
        "x": [155_000, 155_400, 155_900, 155_200, np.nan],
        "y": [463_000, 463_700, 463_100, 463_300, 463_000],
        "v": [1.0, 5, 3, 2, 4],
        "Pb": ["<5", "12", "", "40", ">900"],
        "fid": ["007", "008", "009", "010", "011"],
        "date": pd.to_datetime(["2020-03-01", None, "2021-01-02", "2021-01-03", "2021-01-04"]),
    }
)
MODEL = {"model": "spherical", "partial_sill": 3, "range": 2000}
KRIGING = {"type": "kriging", "column": "v", "variogram": MODEL, "cell": 100, "exceed": 3}


def read(table, form, **source):
    done = run(table, {"type": "export", "format": form}, source=source)
    facts, _, shapes, fields = raw.read(done.files[f"tables/export.{form}"])
    points = [None if shape is None else tuple(np.frombuffer(shape[5:])) for shape in shapes]
    return facts["crs"], points, dict(zip(facts["fields"], fields, strict=True))


@pytest.fixture
def without_gis(monkeypatch):
    for name in ("pyproj", "pyogrio", "rasterio"):
        monkeypatch.setitem(sys.modules, name, None)
    return monkeypatch


@pytest.mark.parametrize(
    ("form", "crs", "first"), [("gpkg", "EPSG:28992", (155_000, 463_000)), ("geojson", "EPSG:4326", TOWER)]
)
def test_points_open_in_the_right_place_with_their_types(form, crs, first):
    found, points, fields = read(TABLE, form, **DUTCH)
    assert (found, points[0], points[-1]) == (crs, pytest.approx(first, abs=2e-5), None)
    assert fields["Pb"] == pytest.approx([5, 12, np.nan, 40, 900], nan_ok=True)
    assert fields["Pb flag"].tolist() == ["<", None, None, None, ">"]
    assert fields["fid"][0] == "007"
    assert fields["date"].astype(str)[:2].tolist() == ["2020-03-01", "NaT"]


def test_kilometres_of_a_national_grid_are_written_as_its_metres():
    in_km = TABLE.assign(x=TABLE["x"] / 1000, y=TABLE["y"] / 1000)
    assert read(in_km, "gpkg", **DUTCH, columns={"x": {"unit": "km"}, "y": {"unit": "km"}})[1][0] == (155_000, 463_000)


def test_a_local_grid_is_not_taken_for_degrees():
    assert "Local grid" in read(TABLE, "geojson", coordinates=["x", "y"])[0]


def test_the_geotiff_holds_the_grid_at_the_same_places():
    done = run(TABLE.dropna(subset="x"), KRIGING, source=DUTCH)
    grid = pd.read_csv(io.BytesIO(done.files["tables/kriging-grid.csv"]))
    with MemoryFile(done.files["tables/kriging-surface.tif"]) as file, file.open() as image:
        assert (image.crs.to_epsg(), tuple(image.bounds)) == (28992, (155_000, 463_000, 155_900, 463_700))
        sampled = np.array(list(image.sample(grid[["x", "y"]].to_numpy())))
        assert sampled == pytest.approx(grid[list(image.descriptions)].to_numpy(), rel=1e-6, nan_ok=True)
    assert grid["value"].notna().any()


def test_without_the_extra_all_but_its_formats_work(without_gis):
    table = TABLE.dropna(subset="x")
    done = run(table, {"type": "map", "figures": True}, KRIGING, {"type": "export", "format": "geojson"}, source=DUTCH)
    assert done.status == "ok"
    assert done.steps["kriging"]["tables"] == ["tables/kriging-grid.csv"]
    assert ".[gis]" in refusal(table, {"type": "export", "format": "gpkg"}, source=DUTCH)
    without_gis.undo()
    facts, _, shapes, _ = raw.read(done.files["tables/export.geojson"])
    assert (facts["crs"], tuple(np.frombuffer(shapes[0][5:]))) == ("EPSG:28992", (155_000, 463_000))


@pytest.mark.parametrize(("source", "crs"), [(DUTCH, "EPSG:4326"), ({"coordinates": ["x", "y"]}, None)])
def test_our_own_geojson_reads_back_as_a_map(tmp_path, source, crs):
    path = tmp_path / "points.geojson"
    path.write_bytes(run(TABLE, {"type": "export", "format": "geojson"}, source=source).files["tables/export.geojson"])
    again = {"columns": {"east": {"from": "geometry.coordinates_1"}}}
    done = run(path, {"type": "map", "column": "properties.v"}, {"type": "export", "format": "gpkg"}, source=again)
    facts, _, shapes, _ = raw.read(done.files["tables/export.gpkg"])
    assert done.steps["map"]["title"] == "Map: v"
    assert (facts["crs"] == crs) if crs else ("Local grid" in facts["crs"])
    assert tuple(np.frombuffer(shapes[0][5:])) == pytest.approx(TOWER if crs else (155_000, 463_000), abs=2e-5)
