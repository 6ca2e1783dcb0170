import numpy as np
import pytest
from helpers import last, refusal, run
from scipy import stats

from geopipe.charts import stratigraphy
from geopipe.dataset.column import Column
from geopipe.figures.spec import Shapes
from geopipe.stats.ecology import diversity

ORDERED = {"order": "depth"}
TWO_CORES = {"core": ["A"] * 6 + ["B"] * 6, "depth": [*range(6)] * 2, "x": [0, 0, 9, 9, 9, 9, 1, 1, 1, 1, 7, 7]}


def test_indices_match_scipy():
    counts = np.random.default_rng(0).poisson([30, 9, 2, 0.3, 0], (6, 5)).astype(float)
    found = diversity.indices(list(counts.T))
    assert found.shannon == pytest.approx(stats.entropy(counts, axis=1))
    expected = stats.hypergeom.sf(0, found.totals[:, None], counts, 20).sum(axis=1)
    assert diversity.rarefied(list(counts.T), found.totals, 20) == pytest.approx(expected)


def test_barren_and_small_samples_are_named():
    step = last({"a": [5, 0, 1], "b": [5, 0, 1]}, {"type": "diversity", "columns": ["a", "b"], "rarefy": 10})
    assert step["values"]["richness"]["min"] == 0
    assert step["values"]["shannon"]["min"] == pytest.approx(np.log(2))
    assert step["values"]["rarefied"]["mean"] == 2
    assert "leaving out rows 2 and 3" in step["conclusion"]


def test_percentages_cannot_be_rarefied():
    step = {"type": "diversity", "columns": ["a", "b"], "rarefy": 50}
    assert "raw counts" in refusal({"a": [40.5, 20], "b": [59.5, 80]}, step)


def test_hellinger_refuses_a_barren_row_and_goes_back_to_percent():
    root = {"id": "root", "type": "hellinger", "columns": ["a", "b"]}
    assert "barren" in refusal({"a": [1, 0], "b": [2, 0]}, root)
    step = last({"a": [1, 2, 3], "b": [3, 6, 9]}, root, {"type": "describe", "columns": "root_a"})
    assert step["values"]["root_a"]["original"]["mean"] == pytest.approx(25)


def test_presence_keeps_gaps():
    steps = {"type": "presence", "columns": "a"}, {"type": "describe", "columns": "presence_a"}
    values = last({"a": [0, 0.2, None, 7], "b": [1, 2, 3, 4]}, *steps)["values"]["presence_a"]
    assert (values["missing"], values["mean"]) == (1, pytest.approx(2 / 3))


def test_each_core_is_zoned_by_itself():
    step, source = {"type": "zones", "columns": "x"}, ORDERED | {"series": "core"}
    assert "by: core" in refusal(TWO_CORES, step, source=source)
    groups = last(TWO_CORES, step | {"by": "core"}, source=source)["groups"]
    assert [groups[core]["values"]["boundaries"] for core in "AB"] == [[1.5], [3.5]]


def test_more_zones_than_the_broken_stick_supports():
    step = last(TWO_CORES, {"type": "zones", "columns": "x", "k": 4, "where": "core == 'A'"}, source=ORDERED)
    assert not step["checks"]["broken_stick"]["passed"]


def test_a_profile_needs_an_order_and_draws_several_cores():
    step = {"type": "profile", "columns": "x", "figures": True}
    assert "`order`" in refusal(TWO_CORES, step)
    assert not run(TWO_CORES, step, source=ORDERED | {"series": "core"}).problems


def test_percentages_share_a_scale_with_depth_downward():
    def column(name, values, unit):
        return Column(name=name, values=np.array(values, dtype=float), unit=unit)

    taxa = [column("common", [0, 60, 30], "%"), column("rare", [20, 0, 5], "%")]
    (panel,) = stratigraphy.diagram(column("depth", [1, 2, 3], "m"), taxa).panels
    common, rare = (np.ptp(layer.polygons[0][:, 0]) for layer in panel.layers if isinstance(layer, Shapes))
    assert panel.y.reverse
    assert common == pytest.approx(3 * rare)


@pytest.mark.parametrize("kind", ["diversity", "hellinger", "presence"])
def test_a_date_is_no_taxon(kind):
    assert "scale time" in refusal(
        "day,a,b\n2020-01-01,3,4\n2020-02-01,5,1", {"type": kind, "columns": ["day", "a", "b"]}
    )


def test_concentrations_are_not_rarefied():
    step = {"type": "diversity", "columns": ["a", "b"], "rarefy": 10}
    assert "not their concentrations" in refusal({"a": [3e14, 5e14], "b": [1e14, 2e14]}, step)
