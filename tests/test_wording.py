import pytest
from helpers import last
from hypothesis import given
from hypothesis import strategies as st

from geopipe import wording


@pytest.mark.parametrize(
    ("p", "text"),
    [
        (0.00299, "p = 0.003"),
        (0.04996, "p = 0.04996"),
        (0.0503, "p = 0.0503"),
        (0.74, "p = 0.74"),
        (2.66e-12, "p = 2.7 × 10⁻¹²"),
        (0, "p < 10⁻³⁰⁰"),
        (1, "p > 0.99"),
    ],
)
def test_p_values(p, text):
    assert wording.p_value(p, 0.05) == text


@given(st.floats(0.001, 0.99), st.sampled_from([0.001, 0.01, 0.05, 0.1]))
def test_p_is_never_rounded_across_alpha(p, alpha):
    assert (float(wording.p_number(p, alpha)) <= alpha) == (p <= alpha)


@pytest.mark.parametrize(
    ("value", "ci", "text"),
    [
        (-2.680952, [-4.046686, -1.315219], "−2.68 (95% interval −4.05 to −1.32)"),
        (0.6991512, [0.6990762, 0.6992262], "0.699151 (95% interval 0.699076 to 0.699226)"),
        (6686430.26, [6686429.3, 6686431.2], "6686430.26 (95% interval 6686429.30 to 6686431.20)"),
        (12345.6, [9000, 15700], "12300 (95% interval 9000 to 15700)"),
        (1.58, [0.867, None], "1.58 (95% interval at least 0.87)"),
    ],
)
def test_estimates_are_rounded_to_their_error(value, ci, text):
    assert wording.estimate(value, ci, 0.05) == text


@pytest.mark.parametrize(
    ("share", "digits", "text"),
    [(0.996, 2, "99.6%"), (0.99996, 3, "99.996%"), (1, 2, "100%"), (0.097, 1, "10%"), (12.5, 2, "1250%"), (0, 2, "0%")],
)
def test_percentages_have_no_exponent_and_are_not_rounded_to_100(share, digits, text):
    assert wording.percent(share, digits) == text


def test_a_name_with_full_stops_and_commas_does_not_cut_a_caution_short():
    name = "Total org. carbon, so called; dry"
    table = {name: [100.0, 900, 300, 500, 1200], "x": [0.1, 0.3, 0.2, 0.5, 0.4]}
    headline = last(table, {"type": "kmeans", "k": 2, "columns": list(table)})["headline"]
    assert f". {name} holds " in headline
    assert headline.endswith(".")
