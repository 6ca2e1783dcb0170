import numpy as np
import pytest
from helpers import last, refusal, run

from geopipe.charts import compass
from geopipe.figures.spec import Shapes

CIRCULAR = {"type": "circular", "column": "a"}
SPHERICAL = {"type": "spherical", "trend": "t", "plunge": "p"}


def scale(name):
    return {"columns": {"a": {"scale": name}}}


def test_an_interval_across_north_is_written_as_bearings():
    step = last({"a": [350, 355, 2, 8, 341, 0, 12]}, CIRCULAR, source=scale("direction"))
    low, high = step["values"]["ci"]
    assert low < step["values"]["mean"] < 360 < high
    assert f"to {high - 360:03.0f}°" in step["conclusion"]


def test_opposite_currents_have_no_mean_but_an_axis():
    data = {"a": [40, 45, 50, 42, 48, 44, 220, 225, 230, 223, 228, 226]}
    step = last(data, CIRCULAR, source=scale("direction"))
    assert step["values"]["ci"] is None
    assert "scale: axis" in step["checks"]["one_mode"]["message"]
    assert last(data, CIRCULAR, source=scale("axis"))["values"]["mean"] == pytest.approx(45, abs=0.2)


def test_directions_that_cancel():
    assert last({"a": [0, 120, 240]}, CIRCULAR, source=scale("direction"))["values"]["mean"] is None


def test_angles_must_be_declared_and_possible():
    assert "direction or axis" in refusal({"a": [1, 2, 3]}, CIRCULAR)
    assert "no compass direction" in refusal({"a": [10, 200, 888]}, CIRCULAR, source=scale("direction"))
    assert "right way round" in refusal({"t": [10, 20], "p": [130, 140]}, SPHERICAL)
    assert "which way" in refusal({"a": [10, 20], "p": [30, 40]}, SPHERICAL | {"trend": "a"}, source=scale("axis"))


def test_petals_have_equal_area_and_point_east():
    figure = compass.rose("a", np.array([0, 0, 1, 4] + [0] * 8), 360, None, None, "95%")
    small, large = next(layer for layer in figure.panels[0].layers if isinstance(layer, Shapes)).polygons
    assert np.hypot(*large[1]) == pytest.approx(2 * np.hypot(*small[1]))
    assert large[1] == pytest.approx([1, 0])
    assert large[-1][1] < 0 < small[1][1]


def test_poles_to_folded_beds_give_the_fold_axis():
    data = {"t": [90] * 10 + [270] * 10, "p": [*np.linspace(10, 85, 10)] * 2}
    step = last(data, SPHERICAL | {"axial": True})
    assert step["values"]["pole"] == pytest.approx({"trend": 0, "plunge": 0, "cone": 0}, abs=1e-6)
    assert not step["checks"]["one_cluster"]["passed"]


def test_mixed_polarities_are_noticed():
    step = last({"t": [2, 358, 5, 0, 355, 181, 178], "p": [60, 62, 57, 55, 59, -61, -58]}, SPHERICAL)
    assert "two polarities" in step["headline"] and step["values"]["alpha95"] is None
    assert "axial: true" in step["checks"]["one_cluster"]["message"]


def test_each_polarity_is_a_set_of_its_own():
    data = {"t": [2, 358, 5, 0, 355, 181, 178, 184, 177], "p": [60, 62, 57, 55, 59, -61, -58, -55, -63]}
    step = last(data, SPHERICAL | {"sets": 2})
    assert [(one["n"], round(one["plunge"])) for one in step["values"]["sets"]] == [(5, 59), (4, -59)]
    assert step["checks"]["distinct_sets"]["passed"]


def test_two_sets_of_strikes_have_no_interval_between_them():
    spread = np.linspace(-10, 10, 15)
    step = last({"a": np.concatenate([30 + spread, 90 + spread])}, CIRCULAR, source=scale("axis"))
    assert step["values"]["ci"] is None and step["values"]["reject"]
    assert "two modes, near 030°–210° and 090°–270°" in step["headline"]


def test_levels_are_named_in_the_headline_while_there_is_room():
    data = {"a": (np.arange(40)[:, None] * 9 + [-4, -2, 0, 0, 2, 4]).ravel(), "site": np.arange(40).repeat(6)}
    by_site = CIRCULAR | {"by": "site"}
    done = run(data, by_site | {"id": "few", "where": "site < 2"}, by_site | {"id": "all"}, source=scale("direction"))
    assert "site 1, 009.0° ±" in done.steps["few"]["headline"]
    assert done.steps["all"]["headline"] == "Of 40 sites, the readings have a preferred direction in 40."
