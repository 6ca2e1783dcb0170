"""The headlines of the summaries, tests, fits and monitoring steps: their direction, units and digits."""

import re

import numpy as np
import pandas as pd
import pytest
from helpers import CLASSIC, last, run
from pytest import approx
from scipy import stats

LOGS = {"type": "log", "columns": ["Ni", "Cr"], "base": 10}
SOURCE = {"independent": True, "order": "day", "series": "well", "columns": {"Ni": {"unit": "ppm"}}}
FALLS = [True, True, False, True, False, True]


@pytest.fixture(scope="module")
def rocks():
    """Andesite has more SiO2 and less Ni. Nitrate falls in four wells, and rises in W3 and W5."""
    rng = np.random.default_rng(3)
    well, day = np.divmod(np.arange(120), 20)
    andesite = rng.random(120) < 0.5
    silica = 50 + 6 * andesite + rng.normal(0, 2, 120)
    nickel = np.exp(4 - 0.15 * (silica - 53) + rng.normal(0, 0.4, 120))
    arsenic = np.exp(rng.normal(1 - andesite, 1))
    ratio = np.round(0.7031 + 2e-5 * (silica - 53) + rng.normal(0, 7e-5, 120), 6)
    return pd.DataFrame(
        {
            "well": [f"W{number + 1}" for number in well],
            "day": day,
            "rock": np.where(andesite, "andesite", "basalt"),
            "fresh": np.where(rng.random(120) < 0.75 - 0.5 * andesite, "fresh", "altered"),
            "silica": silica,
            "Ni": nickel,
            "Cr": nickel**1.3 * np.exp(rng.normal(0, 0.2, 120)),
            "As": [f"{value:.2f}" if value > 1 else "<1" for value in arsenic],
            "ratio": ratio,
            "repeat": np.round(ratio + rng.normal(2e-5, 1e-5, 120), 6),
            "nitrate": 20 + np.where(FALLS, -0.6, 0.6)[well] * day + rng.normal(0, 1, 120),
        }
    )


def headline(rocks, step):
    return last(rocks, step, source=SOURCE, transforms=[LOGS])["headline"].replace("−", "-")


def numbers(text):
    return [float(number) for number in re.findall(r"-?\d+\.?\d*", text)]


BY_ROCK = {"group": "rock", "levels": ["andesite", "basalt"]}
OPENINGS = {
    "Ni falls with silica, by": {"type": "regression", "x": "silica", "y": "Ni", "method": "theil_sen"},
    "As falls with silica": {"type": "regression", "x": "silica", "y": "As", "method": "theil_sen"},
    "Cr rises with Ni, with an exponent": {"type": "regression", "x": "log_Ni", "y": "log_Cr", "method": "rma"},
    "silica is higher in andesite than in basalt, by": {"type": "t_test", "column": "silica", **BY_ROCK},
    "silica is not shown to be lower in andesite than in basalt": {
        "type": "t_test",
        "column": "silica",
        "alternative": "less",
        **BY_ROCK,
    },
    "ratio is lower than repeat": {"type": "t_test", "columns": ["ratio", "repeat"], "paired": True},
    "The mean of silica is under 60": {"type": "t_test", "column": "silica", "mean": 60},
    "Ni is lower in andesite than in basalt, by a factor": {"type": "anova", "column": "log_Ni", **BY_ROCK},
    "nitrate differs by well, from a mean": {"type": "anova", "column": "nitrate", "group": "well"},
    "Ni is lower in andesite than in basalt, by": {"type": "rank_test", "column": "Ni", **BY_ROCK},
    "As is lower in andesite than in basalt": {"type": "rank_test", "column": "As", **BY_ROCK},
    "repeat is higher than ratio": {"type": "rank_test", "columns": ["repeat", "ratio"], "paired": True},
    "The median of As is under 10": {"type": "rank_test", "column": "As", "median": 10},
    "Ni varies less in andesite than in basalt": {"type": "f_test", "column": "Ni", **BY_ROCK},
    "The chance that rock is basalt is under 0.9": {
        "type": "binomial_test",
        "column": "rock",
        "success": "basalt",
        "probability": 0.9,
    },
    "With rock held fixed, Ni falls with silica": {
        "type": "correlation",
        "columns": ["silica", "Ni"],
        "control": "rock",
        "method": "spearman",
    },
    "Cr rises with Ni, the closest": {"type": "correlation", "columns": ["silica", "Ni", "Cr"], "method": "kendall"},
    "Ni rises with Cr": {"type": "multiple_regression", "y": "log_Ni", "x": ["log_Cr", "day"]},
    "The slope of nitrate on day differs by well": {
        "type": "compare_slopes",
        "x": "day",
        "y": "nitrate",
        "group": "well",
        "method": "ols",
    },
    "Ni is not normally distributed: it trails off to high": {"type": "distribution", "column": "Ni"},
    "Cr has high outliers": {"type": "outliers", "columns": "Cr"},
    "Ni has a geometric mean": {"type": "describe", "columns": "log_Ni"},
    "The mean of nitrate runs from": {"type": "describe", "columns": "nitrate", "by": "well"},
    "repeat runs higher than ratio": {"type": "precision", "columns": ["ratio", "repeat"]},
    "The duplicates' coefficient of variation runs": {
        "type": "precision",
        "columns": ["ratio", "repeat"],
        "by": "well",
    },
    "The upper limit of background Ni runs from": {"type": "threshold", "columns": "Ni", "by": "well"},
    "nitrate falls in 4 of 6 wells (W1, W2, W4 and W6) and rises in 2 (W3 and W5)": {
        "type": "trend",
        "column": "nitrate",
        "by": "well",
    },
    "nitrate exceeds the standard in 2 of 6 wells (W3 and W5) and complies in 4": {
        "type": "compliance",
        "column": "nitrate",
        "standard": 20,
        "distribution": "normal",
        "by": "well",
    },
}


@pytest.mark.parametrize("opening", OPENINGS)
def test_a_headline_opens_with_the_direction_in_the_users_words(rocks, opening):
    text = headline(rocks, OPENINGS[opening])
    assert text.casefold().startswith(opening.casefold()), text
    assert len(text.split()) <= 50 and not re.search("H0|`|…", text)


def test_levels_that_fall_are_told_from_those_that_rise(rocks):
    text = headline(rocks, {"type": "regression", "x": "day", "y": "nitrate", "by": "well"})
    assert re.search(r"falls with day in 4 of 6 wells.*rises with day in 2 .*\(W3 and W5\)", text)


def test_two_classes_are_compared_in_the_direction_of_their_shares(rocks):
    text = headline(rocks, {"type": "chi_square", "columns": ["rock", "fresh"]})
    word, level, first = re.search(r"(more|less) often (\w+) where rock is (\w+)", text).groups()
    shares = (rocks.fresh == level).groupby(rocks.rock == first).mean()
    assert (word == "more") == (shares[True] > shares[False])


def test_lines_through_logarithms_are_read_in_the_measured_units(rocks):
    percent = headline(rocks, {"type": "regression", "x": "silica", "y": "log_Ni"})
    fit = stats.linregress(rocks.silica, np.log(rocks.Ni))
    ends = fit.slope + np.array([0, 1, -1]) * stats.t.isf(0.025, 118) * fit.stderr
    size, _, low, high = numbers(percent)[:4]
    assert "% per unit" in percent and [size, low, high] == approx(100 * (1 - np.exp(ends)), abs=0.051)
    doubling = headline(rocks, {"type": "regression", "x": "log_Ni", "y": "silica"})
    assert "for each doubling" in doubling
    assert numbers(doubling)[0] == approx(-stats.linregress(np.log2(rocks.Ni), rocks.silica).slope, abs=0.006)


def test_a_difference_of_logarithms_is_a_factor(rocks):
    means = rocks.groupby("rock").Ni.apply(stats.gmean)
    factor, _, low, high = numbers(headline(rocks, {"type": "t_test", "column": "log_Ni", **BY_ROCK}))[:4]
    assert factor == approx(means["basalt"] / means["andesite"], abs=0.006) and 1 < low < factor < high


@pytest.mark.parametrize(
    "step",
    [
        {"type": "describe", "columns": "ratio"},
        {"type": "describe", "columns": "ratio", "by": "well"},
        {"type": "distribution", "column": "ratio"},
        {"type": "anova", "column": "ratio", "group": "well"},
        {"type": "rank_test", "column": "ratio", "group": "well"},
        {"type": "outliers", "columns": "ratio"},
        {"type": "threshold", "columns": "ratio"},
        {"type": "compliance", "column": "ratio", "standard": 0.71},
        {"type": "regression", "x": "silica", "y": "ratio", "predict": [55]},
    ],
    ids=lambda step: step["type"],
)
def test_an_isotope_ratio_keeps_the_digits_that_vary(rocks, step):
    found = last(rocks, step, source=SOURCE)
    ratios = re.findall(r"0\.70\d*", f"{found['headline']} {found['conclusion']}")
    assert ratios and all(len(ratio) >= len("0.70312") for ratio in ratios), ratios


def test_the_mud_has_macleods_slope_and_the_corrected_interval():
    source = {"columns": {"depth": {"unit": "ft"}, "water": {"label": "Water", "unit": "g/100 g"}}}
    text = last(CLASSIC / "mud.csv", {"type": "regression", "x": "depth", "y": "water"}, source=source)["headline"]
    assert text.startswith("Water falls with depth, by 2.68 g/100 g per ft (95% interval 1.32 to 4.05; F(1, 6) = 23.07")


def test_a_withheld_headline_gives_no_direction_and_no_interval(rocks):
    step = {"type": "t_test", "column": "silica", "group": "rich"}
    done = run(rocks, step, transforms=[{"type": "derive", "name": "rich", "formula": "silica > 53"}])
    text = done.steps["t_test"]["headline"]
    assert text.startswith("No decision") and "mean is" in text and not re.search("higher|lower|interval", text)


def test_levels_are_not_ranked_across_scales():
    table = "site,a\n" + "".join(
        f"{site},{a}\n" for site, values in {"A": (10, 20, 40), "B": ("<1", 2, 3, 5, 8)}.items() for a in values
    )
    logs = [{"type": "log", "columns": "a", "base": 10}]
    text = last(table, {"type": "describe", "columns": "log_a", "by": "site"}, transforms=logs)["headline"]
    assert "geometric" not in text and re.search(r"log₁₀ a is 1\.30? in A", text)
