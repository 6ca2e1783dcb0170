import pytest
from helpers import read
from hypothesis import given
from hypothesis import strategies as st

from geopipe import wording
from geopipe.dataset.formula_words import in_words
from geopipe.wording import typesetting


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


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("^87^Sr/^86^Sr", "⁸⁷Sr/⁸⁶Sr"),
        ("SiO~2~ (g cm^-3^)", "SiO₂ (g cm⁻³)"),
        ("ln(Eu/Eu*) and Ce/Ce*", "ln(Eu/Eu*) and Ce/Ce*"),
        ("~5 to ~10 m", "~5 to ~10 m"),
        ("2 * a * b", "2 * a * b"),
    ],
)
def test_markup(typed, shown):
    assert typesetting.typeset(typed) == shown


@pytest.mark.parametrize(
    ("names", "titles"),
    [
        ("SIO2(WT%) NI(PPM) FEOT", "SiO₂ Ni FeOt"),
        ("cu zn pb y", "Cu Zn Pb y"),
        ("87Sr/86Sr Nd143_Nd144 d18O", "⁸⁷Sr/⁸⁶Sr ¹⁴³Nd/¹⁴⁴Nd δ¹⁸O"),
        ("CO CO2 NO2", "CO CO₂ NO₂"),
        ("CA MG NA TH HCO3", "Ca Mg Na TH HCO₃"),
        ("no2 in", "no2 in"),
    ],
)
def test_chemical_names_are_set_as_in_print_where_they_are_certain(names, titles):
    data, _ = read(
        f"{names.replace(' ', ',')}\n" + "\n".join(",".join([cell] * len(names.split())) for cell in ("1.5", "2.5"))
    )
    assert [column.title for column in data.columns.values()] == titles.split()
    assert list(data.columns) == names.split()


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("suite != 'alkaline' and not missing(`Mg O`)", "suite is not alkaline and Mg O is known"),
        ("a >= -1 and (b in ['x', 'y'] or c * (d - 1) < 2)", "a ≥ −1 and ((b is x or y) or c × (d − 1) < 2)"),
        ("b not in ['x', 'y']", "not (b is x or y)"),
        ("0 < a - (b - c) <= 1", "0 < a − (b − c) and a − (b − c) ≤ 1"),
    ],
)
def test_a_condition_in_words(formula, words):
    assert in_words(formula, str) == words


def test_a_formula_within_a_longer_name_is_set_too():
    data, _ = read("Benthic d18O (per mil),free SiO2,site no2\n1.5,2.5,3.5\n2.5,3.5,4.5\n")
    assert [column.title for column in data.columns.values()] == ["Benthic δ¹⁸O", "free SiO₂", "site no2"]
