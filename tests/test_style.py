"""Figures under the recipe's control, read back through `run.figure`."""

import io

import numpy as np
import pandas as pd
import pytest
from helpers import refusal
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import geopipe

TABLE = pd.DataFrame(
    {
        "age": [0.0, 100, 200, 300, 400, 500],
        "d18O": [3.2, 4.9, 3.6, 4.4, 3.1, 5.0],
        "Ni": [0.0, 3, 30, 300, 100, 10],
        "suite": ["tholeiitic", "alkaline"] * 3,
        "day": pd.date_range("2020-01-01", periods=6, freq="180D"),
    }
)
SCATTER = {"id": "s", "type": "scatter", "x": "age", "y": "d18O"}


def run(*steps, columns=None, **recipe):
    done = geopipe.run({"data": {"columns": columns or {}}, "steps": list(steps)} | recipe, TABLE)
    assert not done.problems
    return done


def marks(axes):
    return {
        (to_hex(line.get_markerfacecolor()), line.get_marker()): line for line in axes.lines if line.get_ls() == "None"
    }


def test_a_figure_has_ordinary_axes_that_hold_the_data():
    style = {"y": {"reverse": True, "limits": [3, 5.2], "label": "δ^18^O (‰)"}, "x": {"ticks": [0, 250, 500]}}
    figure = run(SCATTER | {"style": style | {"aspect": 0.4}}, figures={"width": 85}).figure("s.scatter")
    assert isinstance(figure, Figure)
    (axes,) = figure.axes
    assert (axes.get_ylabel(), axes.get_xticks().tolist()) == ("δ¹⁸O (‰)", pytest.approx([0, 250, 500]))
    assert axes.get_ylim() == pytest.approx((5.2, 3))
    assert axes.lines[0].get_xydata() == pytest.approx(TABLE[["age", "d18O"]].to_numpy(), abs=1e-9)
    assert (figure.get_figwidth() * 25.4, axes.bbox.height / axes.bbox.width) == pytest.approx((85, 0.4))
    axes.axhline(4)
    figure.savefig(io.BytesIO(), format="png", dpi=50)


def test_marks():
    wanted = [{"x": 450, "label": "MPT"}, {"x": [115, 130], "label": "5e"}, {"at": [400, 3.5], "label": "11"}]
    (axes,) = run(SCATTER | {"style": {"marks": [*wanted, {"line": [[0, 4], [500, 4.5]]}]}}).figure("s").axes
    places = {text.get_text(): text.get_position()[0] for text in axes.texts}
    assert places == pytest.approx({"MPT": 450, "5e": 122.5, "11": 400})
    assert np.unique(axes.collections[0].get_paths()[0].vertices[:, 0]) == pytest.approx([115, 130])
    assert axes.lines[-1].get_xydata() == pytest.approx(np.array([[0, 4], [500, 4.5]]), abs=1e-9)


def test_dates_are_typed_as_dates():
    style = {"x": {"limits": ["2020-01-01", "2021-01-01"]}}
    (axes,) = run(SCATTER | {"x": "day", "style": style}).figure("s").axes
    assert axes.get_xlim() == pytest.approx((18262, 18628))


def test_a_level_has_its_colour_and_marker_in_every_figure():
    steps = [
        SCATTER | {"color": "suite"},
        SCATTER | {"id": "some", "color": "suite", "where": "suite == 'alkaline'"},
        SCATTER | {"id": "each", "by": "suite"},
        {"id": "box", "type": "boxplot", "columns": "d18O", "group": "suite"},
    ]
    done = run(*steps, columns={"suite": {"colors": {"alkaline": "#A37"}, "markers": {"Alkaline": "star"}}})
    for name in ("s", "some", "each.scatter.alkaline", "box"):
        assert marks(done.figure(name).axes[0])["#aa3377", "*"].get_ydata() == pytest.approx([4.9, 4.4, 5.0])
    assert ("#aa3377", "*") not in marks(done.figure("each.scatter.tholeiitic").axes[0])


def test_panels_are_lettered_share_a_legend_and_stack_on_one_axis():
    first, second = (
        SCATTER | {"color": "suite"},
        SCATTER | {"id": "n", "y": "Ni", "color": "suite", "where": "age > 200"},
    )
    style = {"panels": {2: {"y": {"log": True}}}}
    done = run(first, second, {"id": "f", "type": "panels", "of": ["s", "n.scatter"], "columns": 1, "style": style})
    figure = done.figure("f")
    upper, lower = figure.axes
    assert [text.get_text() for text in figure.artists if hasattr(text, "get_text")].count("alkaline") == 1
    assert {"(a)", "(b)"} <= {text.get_text() for text in figure.artists if hasattr(text, "get_text")}
    assert upper.get_xlim() == lower.get_xlim()
    assert upper.bbox.intervalx == pytest.approx(lower.bbox.intervalx)
    assert [(axes.get_xlabel(), axes.get_yscale()) for axes in figure.axes] == [("", "linear"), ("age", "log")]


def test_markup_is_set_in_each_format_and_typed_again_in_the_resolved_recipe():
    label = "*G. ruber* D~max~ ^87^Sr"
    done = run(
        {"type": "regression", "x": "age", "y": "d18O"}, columns={"d18O": {"label": label}}, figures={"formats": "png"}
    )
    assert "G. ruber Dmax ⁸⁷Sr" in done.steps["regression"]["headline"]
    assert "<i>G.</i> <i>ruber</i> D<sub>max</sub> ⁸⁷Sr" in done.files["report.html"].decode()
    assert '<tspan font-style="italic">ruber</tspan>' in done.files["figures/regression-fit.svg"].decode()
    assert "*G.* *ruber* D~max~ ⁸⁷Sr" in done.files["recipe.resolved.yaml"].decode()
    texts = [content.decode() for path, content in done.files.items() if not path.endswith(".png")]
    assert not [sign for text in texts for sign in text if "\ufdd0" <= sign <= "\ufdef"]


@pytest.mark.parametrize(
    ("style", "words"),
    [
        ({"y": {"revers": True}}, "Did you mean 'reverse'?"),
        ({"y": {"limits": [5, 3]}}, "add `reverse: true`"),
        ({"y": {"limits": [50, 60]}}, "Nothing that this figure draws"),
        ({"y": {"limits": ["3,5", 5]}}, "a point for its decimals"),
        ({"x": {"log": True}}, "would hide 1 value of zero or less"),
        ({"y": {"log": True, "ticks": [0, 4]}}, "no place for 0"),
        ({"x": {"limits": ["2020-01-01", None]}}, "numbers, not dates"),
        ({"marks": [{"x": 1, "y": 2}]}, "write `at: [x, y]`"),
        ({"color": None, "colors": {"alkaline": None}}, "in quotes"),
        ({"color": "blu"}, "Did you mean 'blue'?"),
        ({"colors": {"alkalin": "red"}}, "Did you mean 'alkaline'?"),
        ({"markers": {"alkaline": "triangel"}}, "Did you mean 'triangle'?"),
        ({"scater": {"aspect": 1}}, "Did you mean 'scatter'?"),
        ({"aspekt": 1}, "Did you mean 'aspect'?"),
        ({"panels": {2: {"x": {"log": True}}}}, "has 1 panel"),
    ],
)
def test_mistakes(style, words):
    assert words in refusal(TABLE, SCATTER | {"color": "suite", "figures": True, "style": style})


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("reverse: true", "reverse: maybe", 8),
        ("reverse: true", "limits: [900, 950]", 8),
        ("DejaVu Serif", "No Such Font", 2),
        ("[s]", "[t]", 9),
        ("[s]", "[s.fit]", 9),
        ("salt: {}", "salt: {scale: nominal, colors: {2: red}}", 1),
    ],
)
def test_a_mistake_is_reported_with_its_line(cli, project, old, new, line):
    text = (
        "data: {path: core.csv, columns: {salt: {}}}\nfigures: {font: DejaVu Serif, formats: pdf}\nsteps:\n"
        "  - {type: describe, figures: false}\n  - id: s\n    type: histogram\n    columns: water\n"
        "    style: {x: {reverse: true}}\n  - {type: panels, of: [s]}\n"
    )
    (project / "r.yaml").write_text(text.replace(old, new))
    done = cli("run", "r.yaml")
    assert done.status == 2
    assert done.err.startswith(f"r.yaml:{line}:")


def test_a_styled_recipe_can_be_packed_and_verified(cli, project):
    (project / "r.yaml").write_text(
        "title: δ^18^O in *Cibicidoides*\ndata: "
        "{path: core.csv, columns: {water: {label: W~max~, digits: 4}}}\nsteps:\n  - "
        "{id: s, type: scatter, x: depth, y: [water, salt], style: {panels: {2: {y: {limits: [null, 20]}}}}}\n "
        " - "
        "{type: regression, x: depth, y: water, style: {residuals: {color: red, marks: {y: 0, label: '*a*'}}}}\n "
        " - {type: panels, of: [s, regression.residuals]}\n",
        encoding="utf-8",
    )
    assert cli("pack", "r.yaml", "-o", "r.zip").status == 0
    assert cli("verify", "r.zip").status == 0
    assert cli("run", "r.yaml", "-o", "out", "--format", "pdf,docx").status == 0
    assert cli("verify", "out").status == 0


def test_a_colour_goes_to_its_own_level_and_nothing_else():
    table = TABLE.assign(suite=["basalt", "basalt (altered)"] * 3, site=["north"] * 3 + ["south"] * 3)
    steps = [
        SCATTER | {"color": "suite"},
        SCATTER | {"id": "along", "x": "suite"},
        SCATTER | {"id": "other", "x": "suite", "color": "site"},
        {"id": "curves", "type": "density", "column": "d18O", "group": "suite"},
    ]
    done = geopipe.run({"data": {"columns": {"suite": {"colors": {"basalt": "#aa3377"}}}}, "steps": steps}, table)
    found = {
        name: [y for line in done.figure(name).axes[0].lines if line.get_mfc() == "#aa3377" for y in line.get_ydata()]
        for name in ("s", "along", "other")
    }
    assert found == {"s": pytest.approx([3.2, 3.6, 3.1]), "along": [], "other": []}
    assert b"#aa3377" in done.files["figures/curves-density.svg"]


def test_a_cluster_is_styled_by_its_number():
    step = {"id": "t", "type": "hierarchical", "columns": ["age", "Ni"], "k": 2, "style": {"colors": {2: "#aa3377"}}}
    assert "#aa3377" in [line.get_color() for line in run(step).figure("t").axes[0].lines]


def test_figures_side_by_side_have_their_axes_level():
    boxes = {"id": "b", "type": "boxplot", "columns": ["d18O", "Ni"], "group": "suite"}
    done = run(SCATTER | {"color": "suite"}, boxes, {"id": "f", "type": "panels", "of": ["s", "b"]})
    first, *others = (axes.bbox.intervaly for axes in done.figure("f").axes)
    assert others == [pytest.approx(first)] * 2
