"""Work that is shared among threads gives what one thread gives."""

import threading
import time

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import geopipe
from geopipe.host import cores
from geopipe.stats.description import summary


@pytest.fixture
def four(monkeypatch):
    monkeypatch.setattr(cores, "count", lambda: 4)


def test_results_keep_their_order_and_the_callers_settings(four):
    def work(item):
        time.sleep(0.01)
        return item, np.geterr()["divide"], threading.get_ident()

    with np.errstate(divide="ignore"):
        items, settings, threads = zip(*cores.shared(work, range(12), cores.LEAST_SHARED), strict=True)
    assert items == tuple(range(12)) and set(settings) == {"ignore"} and len(set(threads)) > 1


def test_the_first_items_error_is_raised_though_a_later_one_fails_sooner(four):
    def work(item):
        time.sleep(0.1 * (item == 0))
        raise IndexError(item)

    with pytest.raises(IndexError, match="0"):
        cores.shared(work, range(4), cores.LEAST_SHARED)


def test_shared_work_may_itself_share(four):
    nested = cores.shared(lambda n: cores.shared(str, range(n), 10**6), range(9), 10**6)
    assert nested == [list(map(str, range(n))) for n in range(9)]


def test_moments_of_a_long_column_far_from_zero():
    small = np.random.default_rng(1).gamma(2, size=300_000).round(3)
    found = summary.moments(1e9 + small)
    assert (found.mean - 1e9, found.variance) == approx((small.mean(), small.var(ddof=1)), rel=1e-6)
    assert found.skewness == approx(stats.skew(small, bias=False), rel=1e-6)
    assert summary.moments(np.full(300_000, 0.1)).variance == 0


def test_a_long_tables_results_are_the_same_on_any_number_of_cores(monkeypatch, tmp_path):
    rng = np.random.default_rng(2)
    group = rng.integers(3, size=120_000)
    frame = pd.DataFrame(np.exp(rng.normal(size=(3, 4))[group] + rng.normal(size=(120_000, 4))), columns=[*"abcd"])
    frame.assign(rock=np.array(["x", "y", "z"])[group]).to_csv(tmp_path / "t.csv", index=False)
    recipe = {
        "data": {"path": str(tmp_path / "t.csv")},
        "transforms": [{"id": "clr", "type": "clr", "columns": "a..d"}],
        "steps": [
            {"type": "describe"},
            {"type": "anova", "column": "clr_a", "group": "rock"},
            {"type": "regression", "x": "clr_a", "y": "clr_b"},
            {"type": "pca", "columns": "clr"},
            {"type": "kmeans", "columns": "clr", "k": 3},
        ],
    }
    found = []
    for count in (1, 4):
        monkeypatch.setattr(cores, "count", lambda count=count: count)
        found.append(geopipe.run(recipe, cache=False).results["steps"])
    assert found[0] == found[1]
    assert found[0]["describe"]["values"]["a"]["sd"] == approx(frame.a.std())
