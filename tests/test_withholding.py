"""A withheld decision leaves the estimate, and nothing that rests on the test."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import CLASSIC, last, refusal

import geopipe
from geopipe.recipe import registry
from geopipe.steps import Needs, Numbers, Result, Step, Test
from geopipe.wording import marks

MARL, GARNETS = CLASSIC / "marl_core.csv", CLASSIC / "garnet_spots.csv"


def wandering(n=150):
    """Three unrelated columns with a long memory along a depth, in two zones."""
    walks = np.random.default_rng(3).normal(size=(n, 3)).cumsum(axis=0)
    table = pd.DataFrame(np.exp(walks / 20), columns=["u", "v", "w"])
    return table.assign(depth=np.arange(n), zone=np.where(np.arange(n) < n / 2, "upper", "lower"))


@pytest.mark.parametrize(
    "step",
    [
        {"type": "t_test", "column": "u", "group": "zone"},
        {"type": "anova", "column": "u", "group": "zone"},
        {"type": "f_test", "column": "u", "group": "zone"},
        {"type": "rank_test", "column": "u", "group": "zone"},
        {"type": "correlation", "columns": ["u", "v"]},
        {"type": "regression", "x": "u", "y": "v", "predict": [1], "slope": 1},
        {"type": "regression", "x": "u", "y": "v", "method": "rma", "bootstrap": 99},
        {"type": "regression", "x": "u", "y": "v", "method": "theil_sen"},
        {"type": "multiple_regression", "x": ["u", "w"], "y": "v"},
        {"type": "compare_slopes", "x": "u", "y": "v", "group": "zone"},
        {"type": "permanova", "columns": ["u", "v", "w"], "group": "zone", "permutations": 99},
    ],
    ids=lambda step: step.get("method", step["type"]),
)
def test_an_undeclared_depth_leaves_no_decision_or_interval(step):
    record = last(wandering(), step)
    values, conclusion = record["values"], record["conclusion"]
    assert (values["withheld"], values["p"], values["reject"]) == ("independence", None, None)
    assert 0 <= values["p_if_independent"] <= 1
    assert all(found is None for key, found in values.items() if key == "ci" or key.endswith("_ci"))
    assert "`order: depth`" in conclusion
    assert not any(words in conclusion for words in ("rejected", "% interval"))


def test_a_name_that_yaml_would_cut_is_quoted_in_the_line_to_add():
    table = {name.replace("depth", "Depth: m"): cells for name, cells in wandering().items()}
    conclusion = last(table, {"type": "regression", "x": "u", "y": "v"})["conclusion"]
    assert marks.Run("key", 'order: "Depth: m"') in marks.runs(conclusion)


def test_the_line_that_the_conclusion_gives_brings_a_decision():
    step = {"type": "regression", "x": "u", "y": "v"}
    assert last(wandering(), step, source={"order": "depth"})["values"]["reject"] is False


@pytest.mark.parametrize("wanted", [True, False])
def test_a_withheld_decision_meets_no_expectation(wanted):
    step = {"type": "t_test", "column": "u", "group": "zone", "expect": {"reject": wanted}, "figures": False}
    assert geopipe.run({"steps": [step]}, wandering(), formats=()).status == "unexpected"


class Sign(Step):
    """Tests by a count of signs, and knows nothing of how rows are related."""

    heading = "Sign"
    gives = {"p": "Of the count."}
    column: str

    def needs(self):
        return Needs({"column": Numbers()})

    def run(self, data):
        return Result("Most are high.", {}, test=Test("Sign test", "half are high", "more are", 0.001))


def test_a_plugins_test_is_withheld_on_replicates(monkeypatch):
    find = registry.find
    monkeypatch.setattr(registry, "find", lambda name: Sign if name == "sign" else find(name))
    step = {"type": "sign", "column": "MgO"}
    assert last(GARNETS, step)["values"]["reject"]
    record = last(GARNETS, step, source={"nested_in": "specimen"})
    assert (record["values"]["withheld"], record["values"]["p_if_independent"]) == ("independence", 0.001)
    assert "aggregate" in record["conclusion"]


def test_groups_from_a_formula_on_the_tested_column_are_circular():
    high = {"type": "derive", "name": "high", "formula": "where(MgO > 3.6, 1, 0)"}
    tests = [{"type": "t_test", "column": name, "group": "high"} for name in ("MgO", "CaO")]
    assert [last(GARNETS, high, test)["values"].get("withheld") for test in tests] == ["circular", None]


def test_withheld_levels_do_not_count_in_the_adjustment():
    table = pd.concat(
        [wandering().assign(core="A"), wandering().assign(core="B", depth=np.random.default_rng(0).permutation(150))]
    )
    groups = last(table, {"type": "regression", "x": "u", "y": "v", "by": "core"})["groups"]
    assert groups["A"]["values"]["reject"] is None
    assert groups["B"]["values"]["p_adjusted"] == groups["B"]["values"]["p"]
    assert "NaN" not in json.dumps(groups)


def test_two_runs_of_an_order_are_refused_until_told_apart():
    table, step = (
        pd.concat([wandering().assign(core=name) for name in "AB"]),
        {"type": "t_test", "column": "u", "mean": 1},
    )
    assert "`series`" in refusal(table, step, source={"order": "depth"})
    assert last(table, step, source={"order": "depth", "series": "core"})["values"]["n_effective"] < 30
