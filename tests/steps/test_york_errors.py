"""However the same errors are written, York's line is the same."""

import numpy as np
import pytest
from helpers import last, refusal
from scipy import stats

X = np.array([1.0, 2.2, 2.9, 4.1, 5.2, 5.8])
Y = np.array([2.1, 3.9, 6.2, 7.8, 10.3, 11.6])
ERRORS = np.array([0.1, 0.2, 0.15, 0.3, 0.2, 0.25])
Z95 = stats.norm.isf(0.025)
YORK = {"type": "regression", "method": "york", "x": "x", "y": "y", "x_error": "sx", "y_error": "sy"}


def fit(heading, errors, y="y", key=None, **declared):
    rows = "\n".join(",".join(map(str, row)) for row in zip(X, ERRORS / 2, Y, errors, strict=True))
    data = f"x,sx,{y},{heading}\n{rows}"
    step = YORK | {"y": y, "y_error": key or heading}
    return last(data, step, source={"columns": {key or heading: declared}})


@pytest.mark.parametrize(
    ("heading", "factor", "keys", "words"),
    [
        *((heading, 2, {}, "2σ absolute") for heading in ("y 2σ", "±2s", "y_2SE", "2 sigma", "err2sd", "2 S.D.")),
        *((heading, 1, {}, "1σ absolute") for heading in ("SiO2 sd", "CO2_SE", "1s", "y 0.2s", "H2S error")),
        *((heading, 200 / Y, {}, "2σ in percent") for heading in ("2SE (%)", "2s%", "2RSD", "y_2s_pct")),
        *((heading, 2, {}, "2σ absolute") for heading in ("y_Int2SE", "2 x std err", "two sigma", "2σ (95%)")),
        *((heading, Z95, {}, "95% (1.96σ) absolute") for heading in ("95%", "± 95 %", "CI95", "y_err95", "95 conf.")),
        *((heading, 1, {}, "1σ absolute") for heading in ("Mo95 err", "98Mo/95Mo sd", "5% error")),
        ("95% (%)", 100 * Z95 / Y, {}, "95% (1.96σ) in percent"),
        ("90% CI", stats.norm.isf(0.05), {}, "90% (1.64σ) absolute"),
        ("3σ", 3, {}, "3σ absolute"),
        ("lower 95%", 2, {"sigma": 2}, "2σ absolute"),
        ("2σ", 1, {"sigma": 1}, "1σ absolute"),
        ("e", 200 / Y, {"sigma": 2, "relative": True}, "2σ in percent"),
        ("2s%", 200 / Y, {"key": "renamed", "from": "2s%"}, "2σ in percent"),
        ("sd (%)", 1, {"y": "K (%)"}, "1σ absolute"),
        ("sd (%)", 100 / Y, {"y": "K (%)", "relative": True}, "1σ in percent"),
    ],
)
def test_errors_are_taken_as_their_heading_or_keys_say(heading, factor, keys, words):
    plain, record = fit("sy", ERRORS), fit(heading, ERRORS * factor, **keys)
    for name in ("slope", "slope_se", "mswd"):
        assert record["values"][name] == pytest.approx(plain["values"][name])
    assert words in record["conclusion"]


@pytest.mark.parametrize("heading", ["lower 95%", "95% CI width", "CI", "variance", "97.5%"])
def test_a_heading_that_may_be_no_half_width_is_refused(heading):
    assert "{sigma: 2}" in refusal({"x": X, "y": Y, "sx": ERRORS, heading: ERRORS}, YORK | {"y_error": heading})


def test_an_isochron_that_scatters_too_much_also_gives_the_error_that_the_scatter_supports():
    """With no error in x and one error in y, that is the interval of least squares."""
    ratios = 0.7 + Y / 1000
    record = last({"x": X, "y": ratios, "sx": 0.0, "sy": 1e-5}, YORK | {"decay_constant": 1e-11})
    line = stats.linregress(X, ratios)
    reach = stats.t(4).isf(0.025) * line.stderr / (1 + line.slope) / 1e-11 / 1e6
    assert f"or ± {reach:.0f} Ma allowing for the scatter" in record["headline"]
