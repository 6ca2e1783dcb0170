import os
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from geopipe.cli import invoke

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does; tests run side by side

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile(
    "fuzz",
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 20_000)),
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_surroundings(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("MPLCONFIGDIR", str(tmp_path_factory.getbasetemp() / "matplotlib"))
    for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY"):
        monkeypatch.delenv(name, raising=False)


@dataclass
class Done:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs a command in this process, from `tmp_path`, drawing its figures here too."""
    from geopipe.figures import easel

    monkeypatch.setattr(easel, "ProcessEasel", easel.Easel)
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        status = invoke([str(argument) for argument in arguments])
        return Done(status, *capsys.readouterr())

    return call


@pytest.fixture
def project(tmp_path):
    """A recipe and its data in `tmp_path`, which a test may edit."""
    (tmp_path / "core.csv").write_text("depth,water,salt\n0,124,3\n5,78,5\n10,54,4\n15,35,8\n20,30,7\n25,21,9\n")
    (tmp_path / "core.yaml").write_text(
        "title: A core\nparams: {limit: 0}\ndata: core.csv\ntransforms:\n  - {type: log, columns: water}\nsteps:\n"
        "  - {id: fit, type: regression, x: depth, y: log_water, expect: {slope: {at_most: '${limit}'}}}\n"
        "  - {id: salt, type: describe, columns: salt}\n  - {id: table, type: export}\n"
    )
    return tmp_path
