"""Dice, far tails, the running proportion, and the sums of squares of a reduced major axis."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from drawn import figure, figures, layers
from helpers import CLASSIC, last, refusal
from pytest import approx

from geopipe.figures.spec import Line, Shapes

DICE = {"type": "probability", "distribution": "dice"}


def chance(parameters, **question):
    return last(None, DICE | {"parameters": parameters} | question)["values"]["probability"]


def test_two_dice_have_heslops_chances():
    assert [chance({"dice": 2}, at_most=4), chance({"dice": 2}, between=[5, 5])] == approx([0.167, 0.111], abs=5e-4)


@pytest.mark.parametrize(("low", "high"), [(-5, 3), (3.5, 7), (9, 40), (13, 14), (0, 2)])
def test_dice_agree_with_counting_every_throw(low, high):
    totals = [sum(throw) for throw in product(range(1, 5), repeat=3)]
    assert chance({"dice": 3, "sides": 4}, between=[low, high]) == approx(sum(low <= t <= high for t in totals) / 64)


def test_the_tail_of_many_dice_keeps_its_digits():
    assert chance({"dice": 200}, at_least=1199) == approx(float(Fraction(201, 6**200)), rel=1e-9, abs=0)


def test_dice_are_whole_and_few():
    assert "whole number" in refusal(None, DICE | {"parameters": {"dice": 2.5}, "at_most": 4})
    assert "from 1 to 200" in refusal(None, DICE | {"parameters": {"dice": 10**6}, "at_most": 4})


@pytest.mark.parametrize("question", [{"at_least": 228}, {"at_most": 0}])
def test_a_far_tail_is_drawn_close_up(question):
    step = {"type": "probability", "distribution": "normal", "parameters": {"mean": 100, "sd": 15}}
    (panel,) = figure(None, step | question).panels
    (curve,), (end,) = layers(panel, Line), question.values()
    assert layers(panel, Shapes) and curve.x[0] < end < curve.x[-1] and np.ptp(curve.x) < 30


def test_the_running_proportion_follows_the_rows():
    step = {"type": "binomial_test", "column": "side", "success": "T"}
    (line,) = layers(figures({"side": list("THHTT")}, step)["running"].panels[0], Line)
    assert list(line.y) == approx([1, 1 / 2, 1 / 3, 2 / 4, 3 / 5])
    (line,) = layers(figures({"side": list("TTTH") * 20_000}, step)["running"].panels[0], Line)
    assert len(line.x) <= 2000 and (line.x[-1], line.y[-1]) == (80_000, 0.75)


def test_a_reduced_major_axis_has_macleods_sums_of_squares():
    values = last(CLASSIC / "trilobites.csv", {"type": "regression", "method": "rma", "x": "length", "y": "width"})[
        "values"
    ]
    assert [part["ss"] for part in values["anova"].values()] == approx([269.3, 17.6, 286.9], abs=0.05)
    assert [part["df"] for part in values["anova"].values()] == [1, 16, 17]
    assert values["statistic"] == approx(53.39, abs=0.005)  # R's test of the correlation, not his ratio of 244.5
