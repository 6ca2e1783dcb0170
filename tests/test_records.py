"""`@frozen` against the standard library's frozen dataclass."""

import pickle
from dataclasses import FrozenInstanceError, dataclass, field, replace
from functools import cached_property

import pytest

from geopipe.records import frozen


def declared(decorator):
    @decorator
    class Bed:
        name: str
        tops: tuple = field(default_factory=tuple)

        @cached_property
        def count(self):
            return len(self.tops)

    @decorator
    class Seam(Bed):
        ash: float = 0.0

    return Bed, Seam


@frozen
class Core:
    depth: float


@pytest.mark.parametrize("decorator", [frozen, dataclass(frozen=True)])
def test_it_behaves_as_a_frozen_dataclass(decorator):
    Bed, Seam = declared(decorator)
    seam = Seam("main", (1, 2), ash=4.5)
    assert seam.count == 2
    assert repr(seam) == "declared.<locals>.Seam(name='main', tops=(1, 2), ash=4.5)"
    assert seam == Seam("main", (1, 2), 4.5) != replace(seam, ash=5)
    assert Bed("main") != Seam("main")
    assert len({seam, replace(seam), Bed("main"), Bed("main", ())}) == 2
    with pytest.raises(FrozenInstanceError):
        seam.ash = 1
    with pytest.raises(FrozenInstanceError):
        del seam.name
    with pytest.raises(TypeError):
        Bed()


def test_it_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(Core(3.5))) == Core(3.5)
