import numpy as np
import pandas as pd
import pytest
from helpers import RECIPES, last, refusal
from hypothesis import given, settings
from hypothesis import strategies as st

import geopipe
from geopipe.charts.dendrogram import dendrogram_figure
from geopipe.figures.spec import Line
from geopipe.stats.clusters import trees

IRIS, JURA, MITES = (RECIPES / "data" / f"{name}.csv" for name in ("iris", "jura_soils", "peat_mites"))
FLOWER = "sepal_length..petal_width"
PARTS = ["a", "b", "c", "d"]
STEPS = {
    "kmeans": ({"k": [2, 3, 4]}, ("sizes", "silhouette", "separate_groups")),
    "hierarchical": ({"k": 3, "linkage": "ward"}, ("sizes", "silhouette", "cophenetic", "separate_groups")),
    "discriminant": ({"group": "rock"}, ("accuracy", "wilks", "statistic")),
    "permanova": ({"group": "rock", "permutations": 99}, ("r2", "statistic", "p")),
}
seeded = settings(max_examples=5, derandomize=True, deadline=None, database=None)
factors = st.lists(st.sampled_from([1e-6, 0.01, 1, 3.7, 1e4]), min_size=4, max_size=4)


def rocks(n=45, apart=1.0, seed=0):
    rng = np.random.default_rng(seed)
    kinds = np.arange(n) % 3
    table = pd.DataFrame(np.exp(0.3 * rng.normal(size=(n, 4)) + apart * np.eye(3, 4)[kinds]), columns=PARTS)
    return table.assign(rock=np.array(["basalt", "granite", "shale"])[kinds])


def rescaled(table, by):
    return table.assign(**{part: table[part] * factor for part, factor in zip(PARTS, by, strict=True)})


def values_of(name, table, *before, columns="t", **options):
    return last(table, *before, {"type": name, "columns": columns, **STEPS[name][0]}, **options)["values"]


def assert_alike(name, first, second):
    for key in STEPS[name][1]:
        assert first[key] == pytest.approx(second[key], rel=1e-7), key


@pytest.mark.parametrize("name", STEPS)
@pytest.mark.parametrize("transform", ["zscore", "log", "clr"])
@seeded
@given(by=factors, seed=st.integers(0, 99))
def test_a_unit_for_each_column_changes_nothing_after(name, transform, by, seed):
    table, before = rocks(seed=seed), {"id": "t", "type": transform, "columns": PARTS}
    first, second = values_of(name, table, before), values_of(name, rescaled(table, by), before)
    assert_alike(name, first, second)
    if transform != "clr" and "centers" in first:
        for group, center in first["centers"].items():
            assert list(second["centers"][group].values()) == pytest.approx(np.multiply(list(center.values()), by))


@pytest.mark.parametrize("name", STEPS)
def test_a_composition_gives_the_same_in_any_total_and_any_isometric_coordinates(name):
    table, source = rocks(), {"compositions": {"whole": PARTS}}
    closed = rescaled(table, [1e6 / table[PARTS].sum(axis=1)] * 4)
    named = values_of(name, table, columns="whole", source=source)
    for kind in ("clr", "ilr"):
        other = values_of(name, closed, {"id": "t", "type": kind, "columns": PARTS[::-1]})
        assert_alike(name, named, other)
        for group, center in named.get("centers", {}).items():
            assert other["centers"][group] == pytest.approx(center)
            assert sum(center.values()) == pytest.approx(100)


@pytest.mark.parametrize("denominator", PARTS)
def test_discriminant_does_not_depend_on_the_denominator(denominator):
    ratios = {"id": "t", "type": "alr", "columns": PARTS, "denominator": denominator}
    named = values_of("discriminant", rocks(), columns="whole", source={"compositions": {"whole": PARTS}})
    assert_alike("discriminant", named, values_of("discriminant", rocks(), ratios))


@seeded
@given(by=factors)
def test_discriminant_and_canberra_need_no_common_unit(by):
    tables = rocks(), rescaled(rocks(), by)
    assert_alike("discriminant", *(values_of("discriminant", table, columns=PARTS) for table in tables))
    step = {"type": "hierarchical", "columns": PARTS, "distance": "canberra", "k": 3}
    assert_alike("hierarchical", *(last(table, step)["values"] for table in tables))


@pytest.mark.parametrize("name", STEPS)
def test_raw_parts_of_a_whole_are_refused(name):
    closed = rescaled(rocks(), [100 / rocks()[PARTS].sum(axis=1)] * 4)
    assert "clr" in refusal(closed, {"type": name, "columns": PARTS, **STEPS[name][0]})


@pytest.mark.parametrize("step", [{"type": "kmeans"}, {"type": "hierarchical", "linkage": "ward"}])
def test_one_cloud_is_said_to_have_no_structure_however_high_its_silhouette(step):
    cloud = np.random.default_rng(0).normal(size=(300, 1)) + np.random.default_rng(1).normal(0, 0.05, (300, 2))
    record = last({"x": cloud[:, 0], "y": cloud[:, 1]}, step | {"columns": ["x", "y"]})
    assert max(record["values"]["silhouettes"].values()) > 0.5
    assert record["values"]["separate_groups"] == 1
    assert "no gap was found" in record["conclusion"]


def test_only_setosa_stands_apart():
    record = last(IRIS, {"type": "kmeans", "columns": FLOWER, "k": 3})
    assert record["values"]["separate_groups"] == 2
    assert "clusters 1 and 3 grade into one another" in record["conclusion"]


def test_clusters_are_described_in_the_measured_units():
    table = rocks(90, apart=2).query("index >= 2")
    source = {"columns": {part: {"unit": "ppm", "label": part.upper()} for part in PARTS}}
    steps = {"type": "log", "columns": PARTS}, {"type": "kmeans", "columns": "log", "compare": "rock"}
    conclusion = last(table, *steps, source=source)["conclusion"]
    mean = np.exp(np.log(table.query("rock == 'shale'").c).mean())
    assert f"Cluster 1 (n = 30) is rich in C ({mean:.2f} ppm), and poor in" in conclusion
    assert "geometric mean" in conclusion
    assert "match rock exactly" in conclusion


def test_sampling_is_stated():
    record = last(rocks(21_000), {"type": "kmeans", "columns": PARTS, "k": 3})
    assert sum(record["values"]["sizes"]) == 21_000
    assert "random sample" in record["conclusion"]


def test_a_k_gives_the_same_clusters_whichever_others_are_tried():
    alone, among = (last(rocks(apart=0), {"type": "kmeans", "columns": PARTS, "k": k}) for k in (5, [2, 5, 7]))
    assert alone["values"]["silhouette"] == pytest.approx(among["values"]["silhouettes"]["5"])


def test_a_missing_class_costs_no_row():
    table = rocks().assign(rock=lambda table: table.rock.mask(table.index < 4))
    record = last(table, {"type": "kmeans", "columns": PARTS, "k": 3, "compare": "rock"})
    assert record["n"] == 45
    assert sum(sum(row.values()) for row in record["values"]["crosstab"].values()) == 41


@pytest.mark.parametrize(
    ("table", "step", "words"),
    [
        (rocks(4), {"type": "kmeans", "k": 4}, "at most 3"),
        (pd.concat([rocks(3)] * 5), {"type": "kmeans", "k": 4}, "only 3 distinct rows"),
        (rocks(), {"type": "hierarchical", "linkage": "ward", "distance": "braycurtis"}, "only Euclidean"),
        (rocks(), {"type": "hierarchical", "compare": "rock"}, "Give `k`"),
        (rocks(20_001), {"type": "hierarchical"}, "`kmeans` takes millions"),
        (rocks(10_001), {"type": "permanova", "group": "rock", "distance": "braycurtis"}, "hellinger"),
        (rocks(3), {"type": "permanova", "group": "rock"}, "has one row"),
        (rocks(7), {"type": "discriminant", "group": "rock"}, "at least 8 rows"),
        (rocks().eval("d = a + 2 * b"), {"type": "discriminant", "group": "rock"}, "a, b and d are"),
        (rocks().assign(d=np.arange(45) % 3), {"type": "discriminant", "group": "rock"}, "no variation in d"),
    ],
)
def test_refusals_name_the_cause(table, step, words):
    assert words in refusal(table, step | {"columns": PARTS})


def test_discriminant_matches_r_with_five_unequal_groups():
    # MASS::lda and qda with CV = TRUE, and manova.
    logs, step = {"type": "log", "columns": "Cd..Zn"}, {"type": "discriminant", "columns": "log", "group": "rock"}
    values = last(JURA, logs, step, source={"independent": True})["values"]
    assert values["accuracy"] == pytest.approx(215 / 359)
    assert [values[key] for key in ("wilks", "statistic")] == pytest.approx([0.387346589423, 13.498721575])
    assert values["df"] == pytest.approx([28, 1256.15404896])
    check = last(JURA, logs, step | {"where": "rock != 'Portlandian'"}, source={"independent": True})["checks"][
        "equal_covariance"
    ]
    assert f"assigns {237 / 353:.1%} correctly" in check["message"]


def test_discriminant_axes_match_r(tmp_path):
    step = {"id": "ld", "type": "discriminant", "columns": FLOWER, "group": "species", "figures": False}
    done = geopipe.run({"data": str(IRIS), "steps": [step]}, out=tmp_path)
    table = pd.read_csv(tmp_path / "tables" / "ld-coefficients.csv")
    assert list(table["LD1"][:4]) == pytest.approx([-0.829377642266, -1.5344730677, 2.201211655562, 2.810460308843])
    assert done.steps["ld"]["values"]["explained"][0] == pytest.approx(2366.1067960734 / 2387.0830377062)
    assert "χ²(20) = 140.94" in done.steps["ld"]["checks"]["equal_covariance"]["message"]


def test_permanova_matches_vegan():
    # adonis2, and the squares of betadisper's distances with type = "centroid" and bias.adjust = TRUE.
    record = last(
        MITES, {"type": "permanova", "columns": "Brachy..Trimalc2", "group": "shrubs", "distance": "manhattan"}
    )
    assert record["values"]["r2"] == pytest.approx(0.1839356983)
    expected = {"Few": 131.282578374, "Many": 107.985631760, "None": 190.180200788}
    assert record["values"]["dispersion"] == pytest.approx(expected)
    assert "F(2, 67) = 0.75" in record["checks"]["equal_dispersion"]["message"]


@pytest.mark.parametrize("distance", ["euclidean", "manhattan"])
@pytest.mark.parametrize("groups", [3, 40])
def test_permanova_of_one_column_is_analysis_of_variance(distance, groups):
    from scipy.stats import f_oneway

    x, labels = np.random.default_rng(3).normal(size=240), np.arange(240) % groups
    values = last({"x": x, "g": labels}, {"type": "permanova", "columns": "x", "group": "g", "distance": distance})[
        "values"
    ]
    expected = f_oneway(*x.reshape(-1, groups).T)
    assert values["statistic"] == pytest.approx(expected.statistic)
    assert values["p"] == pytest.approx(expected.pvalue, abs=0.05)


def test_permanova_says_when_it_could_not_have_rejected():
    table = {"x": [1, 2, 3, 101, 102, 103], "g": list("aaabbb")}
    record = last(table, {"type": "permanova", "columns": "x", "group": "g"})
    assert record["values"]["p"] == pytest.approx(0.1, abs=0.03)
    assert "only 10 ways" in record["conclusion"]


def test_a_small_wide_group_is_not_mistaken_for_a_shift():
    x = np.random.default_rng(2).normal(size=(60, 6))
    x[:8] *= 5
    table = pd.DataFrame(x, columns=list("abcdef")).assign(g=["wide"] * 8 + ["narrow"] * 52)
    record = last(table, {"type": "permanova", "columns": "a..f", "group": "g"})
    assert record["values"]["withheld"] == "equal_dispersion"
    assert "does not reject" in record["checks"]["equal_dispersion"]["message"]


def test_pairs_show_which_groups_differ():
    table = rocks(60, apart=0)
    table.loc[table.rock == "shale", "a"] += 2
    pairs = last(table, {"type": "permanova", "columns": PARTS, "group": "rock", "pairwise": True})["values"]["pairs"]
    assert [pair["reject"] for others in pairs.values() for pair in others.values()] == [False, True, True]


def test_a_dendrogram_of_thousands_of_rows_stays_small():
    merges = trees.agglomerate(rocks(3000)[PARTS].to_numpy(), "ward")
    (panel,) = dendrogram_figure(merges, "Height", None, trees.cuts(merges, [3])[0], None).panels
    heights = np.concatenate([layer.y for layer in panel.layers if isinstance(layer, Line)])
    assert len(heights) < 1000
    assert np.nanmax(heights) == merges[-1, 2]
    assert sorted(panel.x.ticks.values()) == ["1", "2", "3"]


def test_the_bundled_irises():
    done = geopipe.run(RECIPES / "irises.yaml", formats=())
    assert done.status == "ok"
    assert done.steps["natural"]["values"]["sizes"] == [100, 50]


def test_a_long_table_gets_the_same_clusters_whichever_other_counts_are_tried():
    rng = np.random.default_rng(3)
    points = rng.normal(size=(21_000, 2)) + 4 * np.eye(3, 2)[np.arange(21_000) % 3]
    step = {"type": "kmeans", "columns": ["a", "b"], "starts": 3}
    several, one = (last(dict(zip("ab", points.T, strict=True)), step | {"k": k})["values"] for k in ([2, 3, 4], 3))
    assert (several["k"], several["sizes"], several["inertia"]) == (3, one["sizes"], one["inertia"])


@pytest.mark.parametrize(("across", "groups"), [(5, 2), (0, 1)])
def test_long_groups_that_lie_side_by_side_are_separate(across, groups):
    points = np.random.default_rng(1).normal(size=(2000, 2)) * [4, 1]
    points[:1000] += [7.5, across]
    step = {"type": "hierarchical", "columns": ["a", "b"], "k": 2}
    assert last({"a": points[:, 0], "b": points[:, 1]}, step)["values"]["separate_groups"] == groups
