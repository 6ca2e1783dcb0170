"""`spherical` on planes, in the notations of field notebooks."""

import mplstereonet
import numpy as np
import pandas as pd
import pytest
from helpers import RECIPES, last, refusal, run

PLANES = {"type": "spherical", "strike": "strike", "dip": "dip"}
FOLD = RECIPES / "data" / "fold_planes.csv"
IN_FOLD = {"type": "spherical", "strike": "Strike", "dip": "Dip"}


@pytest.mark.parametrize(
    ("table", "keys"),
    [
        ("strike,dip\n225,60\n220,55\n230,65\n225,90", {}),
        ("strike,dip\n045,60N\n040,55 nw\n230,65°W\n045,90\n050,NA", {}),
        ("strike,dip\nN45E,60NW\nS40W,55NW\nN 50 E,65N\nN45E,90", {}),
        ("strike,dip\nS45W,60\nS40W,55\nS50W,65\nN45E,90", {}),
        ("strike,dip,side\n45,60,NW\n40,55,west\n50,65,320\n45,90,", {"dip_direction": "side"}),
        ("to,dip\n315,60\n310,55NW\n320,65\n135,90", {"strike": None, "dip_direction": "to"}),
        ("site;both\n1;45,0/60,0NW\n2;040,55 NW\n3;N50,0E/65NW\n4;045/90", {"strike": "both", "dip": "both"}),
        ("site,both\n1,045/60NW\n2,040/55 NW\n3,N50E 65NW\n4,045/90", {"strike": "both", "dip": "both"}),
    ],
)
def test_every_notation_gives_the_mean_plane_of_mplstereonet(table, keys):
    plunge, trend, _ = mplstereonet.eigenvectors([225, 220, 230, 225], [60, 55, 65, 90])
    (strike,), (dip,) = mplstereonet.plunge_bearing2pole(plunge[0], trend[0])
    expected = {"strike": strike, "dip": dip, "dip_direction": strike + 90}
    assert last(table, PLANES | keys)["values"]["plane"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("strike,dip\n0,61N\n40,55N", "line 2, which points along the strike"),
        ("strike,dip\n45,61N\n40,55\n50,64N", "line 3, with no quadrant"),
        ("strike,dip\nN45E,61\nN40W,55", "does not say which way"),
        ("strike,dip\n45,61N\n40,steep", "no dip such as"),
        ("strike,dip\nN45E,61N\nnortheast,50N", "no azimuth such as"),
        ("strike,dip\n45,135\n40,130", "right way round"),
        ("strike,dip,Dip dir\n45,61,NW\n40,55,SE", "`dip_direction: Dip dir`"),
        ("strike,dip\n" + "\n".join(f"{strike},50" for strike in range(5, 180, 15)), "never past 180"),
    ],
)
def test_planes_that_could_dip_either_way_are_refused(table, words):
    assert words in refusal(table, PLANES)


def test_a_declared_direction_settles_the_right_hand_rule():
    data = {"strike": range(5, 180, 15), "dip": 50}
    assert last(data, PLANES, source={"columns": {"strike": {"scale": "direction"}}})["n"] == 12


def test_a_code_for_no_reading_is_not_taken_for_the_side_of_a_dip():
    table = {"strike": [45, 40, 50], "dip": [60, 55, 65], "side": [135, 888, 140]}
    assert "no compass direction" in refusal(table, PLANES | {"dip_direction": "side"})


@pytest.mark.parametrize("keys", [{"strike": None}, {"trend": "strike"}, {"dip": None}])
def test_lines_and_planes_are_not_mixed(keys):
    assert "Give `strike` and `dip`" in refusal({"strike": [1, 2], "dip": [3, 4]}, PLANES | keys)


def conjugates():
    rng = np.random.default_rng(1)
    return {"strike": rng.normal([50] * 22 + [230] * 18, 8).round(), "dip": rng.normal(60, 6, 40).round()}


def test_conjugate_sets_have_no_cone_between_them():
    record = last(conjugates(), PLANES)
    values = record["values"]
    assert not record["checks"]["one_cluster"]["passed"]
    assert values["alpha95"] is None and values["cone"] is None
    assert [one["n"] for one in values["sets"]] == [22, 18]
    assert [one["plane"]["strike"] for one in values["sets"]] == pytest.approx([50, 230], abs=4)
    assert record["headline"].startswith("The planes fall into two sets")


def test_slices_of_one_set_have_no_cones():
    record = last(pd.DataFrame(conjugates()).head(22), PLANES | {"sets": 2})
    assert not record["checks"]["distinct_sets"]["passed"]
    assert [one["cone"] for one in record["values"]["sets"]] == [None, None]


def test_too_few_sets_are_noticed():
    data = pd.DataFrame(conjugates())
    beds = pd.DataFrame({"strike": np.linspace(130, 150, 30), "dip": np.resize([80, 85, 88, 83], 30)})
    record = last(pd.concat([data, beds], ignore_index=True), PLANES | {"sets": 2})
    assert not record["checks"]["one_cluster"]["passed"]
    assert record["values"]["sets"][0]["cone"] is None


def test_sets_cannot_be_tested_on_the_angles_that_made_them():
    by_set = {"type": "t_test", "column": "dip", "group": "spherical_set"}
    assert last(conjugates(), PLANES | {"sets": 2}, by_set)["values"]["withheld"] == "circular"


def test_the_cone_of_a_fold_axis_holds_the_one_that_the_beds_were_made_with():
    done = run(FOLD, IN_FOLD | {"by": "Feature"}).steps["spherical"]
    axis = done["groups"]["bedding"]["values"]["pole"]
    off = mplstereonet.angular_distance(mplstereonet.line(axis["plunge"], axis["trend"]), mplstereonet.line(14, 38))
    assert np.degrees(off) < axis["cone"] < 3
    assert "bedding, a girdle" in done["headline"] and "joint, sets at" in done["headline"]


def test_a_drawn_out_set_still_gives_its_middle():
    record = last({"strike": np.linspace(10, 70, 21), "dip": 90}, PLANES)
    assert "girdle" in record["headline"] and "centres on 220°/90°" in record["conclusion"].replace("040°", "220°")


def test_a_mean_that_drifts_with_depth_has_no_cone():
    rng = np.random.default_rng(2)
    data = {"depth": range(60), "strike": rng.normal(np.linspace(20, 60, 60), 3), "dip": rng.normal(50, 4, 60)}
    values = last(data, PLANES)["values"]
    assert values["withheld"] == "independence" and values["alpha95"] is None
