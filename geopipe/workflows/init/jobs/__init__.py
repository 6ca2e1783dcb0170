"""Tables whose kind settles what to ask of them. Each module knows one kind."""

from __future__ import annotations

from geopipe.workflows.init.draft import Draft
from geopipe.workflows.init.jobs import ages, drill_holes, isochrons, orientations, sieves


def propose(draft: Draft) -> None:
    """A table may hold several kinds, as one of whole rocks holds an isochron."""
    for kind in (sieves, orientations, isochrons, ages, drill_holes):
        kind.propose(draft)
