"""Whether clusters are real groups or slices of one spread, in words."""

from __future__ import annotations

from collections.abc import Sequence

from geopipe import wording
from geopipe.records import frozen
from geopipe.stats.clusters.gaps import LEAST_ROWS, Separation
from geopipe.stats.clusters.silhouettes import Silhouettes
from geopipe.steps import Answer

# By mean silhouette, at Kaufman and Rousseeuw's bounds.
GRADES = ((0.7, "well-separated"), (0.5, "distinct"), (0.25, "moderately distinct"), (-2, "weakly separated"))
FEW_ROWS = 30  # with fewer, even a wide gap is often missed
MOST_SIZES = 5


@frozen
class Distinctness:
    found: Silhouettes
    apart: Separation
    assemblages: bool  # whose turnover along a gradient can look like gaps

    @property
    def groups(self) -> int:
        """How many sets of clusters are parted by gaps."""
        return len(self.found.sizes) if self._identical else max(len(self.apart.groups), 1)

    @property
    def answer(self) -> Answer:
        k, sizes = len(self.found.sizes), self.found.sizes.tolist()
        figures = f"{self._width}; {wording.size(sum(sizes))}"
        if self.groups == 1:
            return Answer(f"No gap was found between the {k} clusters", f": {self._instead}", figures)
        if joined := self._joined:
            size = f": of the {k} clusters, some grade into one another" if len(joined) > 1 else f": {joined[0]}"
            return Answer(f"The specimens form only {self.groups} separate groups", size, figures)
        if self.apart.small and not self._identical:
            size = f", and {wording.count(len(self.apart.small), 'cluster')} too small to judge"
            return Answer(f"The specimens form {self.groups} separate groups", size, figures)
        size = f", of {wording.listing(f'{size:,}' for size in sizes)}" if k <= MOST_SIZES else ""
        return Answer(f"The specimens form {k} {self._grade} groups", size, self._width if size else figures)

    @property
    def sentences(self) -> str:
        k, n, small = len(self.found.sizes), int(self.found.sizes.sum()), self.apart.small
        if self._identical:
            return f"The {n:,} specimens fall into {k} clusters, each of all but identical members ({self._width})."
        start = f"The {n:,} specimens were divided into {k} clusters ({self._width}), but"
        if self.groups == 1:
            partly = small and self.apart.groups and len(self.apart.groups[0]) > 1
            said = [
                f"{start} no gap was found between {_named(self.apart.groups[0]) if partly else 'them'}: "
                f"{self._instead}."
            ]
        elif joined := self._joined:
            others = ", as do others" if len(joined) > 3 else ""
            said = [f"{start} gaps in density part only {self.groups} groups: {'; '.join(joined[:3])}{others}."]
        else:
            said = [
                f"The {n:,} specimens fall into {k} {self._grade} clusters ({self._width}), with gaps in density "
                "between them."
            ]
        if small:
            each = " each" if len(small) > 1 else ""
            said.append(
                f"With under {LEAST_ROWS} specimens{each}, {_named(small)} cannot be judged, and may be only outliers."
            )
        if self.groups > 1 and self.assemblages:
            said.append(
                "One long gradient with much turnover can mimic such gaps; an ordination would show it as an arch."
            )
        return wording.paragraph(*said)

    @property
    def _identical(self) -> bool:
        return self.found.mean > 1 - 1e-6

    @property
    def _width(self) -> str:
        return f"mean silhouette {wording.fraction(self.found.mean)}"

    @property
    def _grade(self) -> str:
        return next(word for least, word in GRADES if self.found.mean > least)

    @property
    def _joined(self) -> list[str]:
        sets = [] if self._identical else self.apart.groups
        return [f"{_named(clusters)} grade into one another" for clusters in sets if len(clusters) > 1]

    @property
    def _instead(self) -> str:
        """What clusters with no gap between them may be."""
        if not self.apart.groups or (self.found.sizes.sum() < FEW_ROWS and self.found.mean > 0.25):
            return "so few specimens cannot show whether they are real groups"
        if len(self.apart.groups[0]) == 1:
            return "the division only sets a few specimens apart from the rest"
        return "they may be slices of one continuous spread, or groups that overlap"


def _named(clusters: Sequence[int]) -> str:
    return f"{'clusters' if len(clusters) > 1 else 'cluster'} {wording.listing((at + 1 for at in clusters), 6)}"
