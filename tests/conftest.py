import os
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from geopipe.cli import invoke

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
