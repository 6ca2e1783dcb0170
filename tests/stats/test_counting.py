"""Quick forms of what NumPy also does."""

from collections import Counter

import numpy as np
import pytest

from geopipe.stats.counting import class_sizes
from geopipe.stats.description.summary import median


@pytest.mark.parametrize("rows", [0, 7, 6_000])
@pytest.mark.parametrize("classes", [1, 3, 40])
def test_class_sizes_leave_out_rows_with_no_class(rows, classes):
    codes = np.random.default_rng(0).integers(-1, classes, rows)
    counted = Counter(codes.tolist())
    assert class_sizes(codes, classes + 1).tolist() == [counted[code] for code in range(classes + 1)]
    assert class_sizes(codes).tolist() == [counted[code] for code in range(max(counted, default=-1) + 1)]


@pytest.mark.parametrize("n", [1, 2, 9, 10, 5_000])
def test_the_median_is_numpys(n):
    values = np.random.default_rng(n).normal(size=n).round(2)
    assert median(values) == np.median(values)
