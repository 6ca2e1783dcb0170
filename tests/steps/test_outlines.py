"""A map's outline, and rows that have no place."""

import json
import sys

import numpy as np
import pytest
from drawn import figure, layers
from helpers import last, refusal

from geopipe.figures.spec import Line

TOWER = [5.38721, 52.15517]  # the origin of the Dutch grid, at 155,000 and 463,000 m
DUTCH = {"coordinates": ["x", "y"], "crs": "28992"}
TABLE = {"x": [155_000, 155_400, 155_900, None], "y": [463_000, 463_700, 463_100, 463_000]}
RING = [[*TOWER, 12], [5.4, 52.16, 12], [5.39, 52.165, 12], [*TOWER, 12]]


@pytest.fixture
def map_with(tmp_path):
    def step(geometry, **more):
        whole = {"type": "FeatureCollection", "features": [{"type": "Feature", "geometry": geometry}], **more}
        (tmp_path / "outline.geojson").write_text(json.dumps(whole))
        return {"type": "map", "outline": str(tmp_path / "outline.geojson")}

    return step


def test_a_row_with_no_place_is_dropped_and_counted():
    found = last(TABLE, {"type": "map"}, source=DUTCH)
    assert (found["n"], found["dropped"]) == (3, 1)


def test_an_outline_in_degrees_is_moved_onto_the_grid(map_with):
    step = map_with({"type": "MultiPolygon", "coordinates": [[RING], [RING]]})
    line = layers(figure(TABLE, step, source=DUTCH).panels[0], Line)[0]
    assert (line.x[0], line.y[0]) == pytest.approx((155_000, 463_000), abs=2)
    assert np.flatnonzero(np.isnan(line.x)).tolist() == [4]


def test_without_the_extra_an_outline_must_be_in_the_samples_system(map_with, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyproj", None)
    assert "Save it in EPSG:28992" in refusal(TABLE, map_with({"type": "Polygon", "coordinates": [RING]}), source=DUTCH)
    crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::28992"}}
    step = map_with({"type": "LineString", "coordinates": [[155_000, 463_000], [156_000, 463_500]]}, crs=crs)
    assert layers(figure(TABLE, step, source=DUTCH).panels[0], Line)[0].x.tolist() == [155_000, 156_000]


@pytest.mark.parametrize(
    ("geometry", "words"),
    [
        ({"type": "Point", "coordinates": TOWER}, "no GeoJSON line or polygon"),
        ({"type": "Polygon", "coordinates": [[["a", "b"]]]}, "not valid GeoJSON"),
        ({"type": "LineString", "coordinates": [[10**400, 1], [2, 3]]}, "not valid GeoJSON"),
        ({"type": "LineString", "coordinates": [[1], [2]]}, "not valid GeoJSON"),
        ({"type": "Polygon", "coordinates": None}, "not valid GeoJSON"),
        ({"type": "Polygon", "coordinates": [RING]}, "Give the samples' `crs`"),
    ],
)
def test_an_outline_that_cannot_be_drawn_is_refused(map_with, geometry, words):
    assert words in refusal(TABLE, map_with(geometry), source={"coordinates": ["x", "y"]})
