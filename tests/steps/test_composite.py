import numpy as np
import pandas as pd
import pytest
from helpers import last, refusal, run

STEP = {"id": "c", "type": "composite", "hole": "hole", "top": "from", "base": "to", "columns": "Cu"}
HEAD = "hole,from,to,Cu\n"


@pytest.mark.parametrize("length", [None, 0.3, 2, 7.5])
def test_it_agrees_with_plain_means_of_the_core_cut_into_equal_slices(length):
    rng = np.random.default_rng(4)
    edges = np.cumsum(rng.integers(1, 30, (3, 41)), axis=1) - 50  # in tenths, from above depth 0
    assays = pd.DataFrame(
        {"hole": np.repeat(list("ABC"), 40), "from": edges[:, :-1].ravel(), "to": edges[:, 1:].ravel()}
    )
    assays = assays.assign(Cu=np.where(rng.random(120) < 0.2, np.nan, rng.random(120))).sample(100, random_state=1)
    slices = assays.assign(at=list(map(range, assays["from"], assays["to"]))).explode("at").dropna()
    expected = slices.groupby(["hole", slices["at"] // round(10 * length) if length else slices["at"] * 0])["Cu"]
    assays[["from", "to"]] /= 10
    table = run(assays, STEP | ({"length": length} if length else {})).table.sort_values(["hole", "from"])
    np.testing.assert_allclose(table["Cu"], expected.mean())
    np.testing.assert_allclose(table["c_sampled"], expected.size() / 10)


def test_labels_go_by_length_and_a_hole_with_no_value_is_named():
    text = "hole,from,to,Cu,rock\nA,0,1,3,tuff\nA,1,2,3,tuff\nA,2,5,1,lava\nB,0,2,4,\nC,0,9,,\n"
    done = run(text, STEP | {"columns": "*"})
    assert done.table[["Cu", "rock"]].fillna("").values.tolist() == [[1.8, "lava"], [4, ""]]
    assert done.steps["c"]["headline"].startswith("Cu is highest in B (4 over a length of 2)")
    assert "having no value: C" in done.steps["c"]["conclusion"]


def test_one_core_needs_no_hole_and_single_precision_is_no_overlap():
    step = {key: value for key, value in STEP.items() if key != "hole"}
    assert last("from,to,Cu\n2515,2517.40015,1\n2517.4,2519.8,3\n", step)["values"]["mean"]["Cu"] == pytest.approx(
        2, 1e-4
    )
    assert "as `hole`" in refusal(HEAD + "A,0,2,1\nB,0,2,3\n", step)


@pytest.mark.parametrize(
    ("rows", "options", "words"),
    [
        ("A,0,9,1\nA,2,3,2\nA,4,5,2\n", {}, "0 to 9 and 2 to 3, in lines 2 and 3"),
        ("A,0,2,1\nA,5,3,2\n", {}, "less than 'from' in line 3"),
        ("A,0,2,<0.1\nA,2,3,2\n", {}, "`replace_censored`"),
        ("A,0,2000,1\n", {"length": 1e-6}, "greater `length`"),
        ("A,2,2,1\n", {}, "No interval"),
    ],
)
def test_refusals(rows, options, words):
    assert words in refusal(HEAD + rows, STEP | options)
