import pytest

from geopipe.dataset import column
from geopipe.sources.formats import text


@pytest.fixture(autouse=True, params=["as a small file", "as a large one"])
def _either_size(request, monkeypatch):
    """Only a large file goes through Arrow, and both ways must read alike."""
    if request.param == "as a large one":
        monkeypatch.setattr(text, "FEW_BYTES", 0)
        monkeypatch.setattr(column, "FEW_VALUES", 0)
