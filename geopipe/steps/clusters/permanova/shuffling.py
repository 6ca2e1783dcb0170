"""What `permanova` may shuffle: rows, whole units of them, or rows within their units."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array
from geopipe.records import frozen
from geopipe.stats.clusters.partitions import group_means
from geopipe.stats.clusters.permanova import Space
from geopipe.stats.dependence.terms import is_constant_within
from geopipe.steps.kit.inputs import Inputs
from geopipe.steps.kit.results import Allowance, Check

JUDGED_COLUMNS = 10


@frozen
class Shuffled:
    space: Space
    labels: Array
    noun: str = "specimens"
    blocks: Array | None = None
    allowance: Allowance | None = None


def what_to_shuffle(data: Inputs, space: Space, labels: Array) -> Shuffled:
    structure, groups = data.structure, int(labels.max()) + 1
    if not structure.is_in_question:
        return Shuffled(space, labels)
    points = data.matrix()
    points = points[:, np.argsort(-points.var(axis=0), kind="stable")[:JUDGED_COLUMNS]]
    found, said = Shuffled(space, labels), []
    whole = [units for units in structure.nests if units.count > groups and is_constant_within(labels, units.codes)]
    if whole:
        codes, firsts = whole[0].codes, np.unique(whole[0].codes, return_index=True)[1]
        found = Shuffled(
            space.centroids(codes), labels[firsts], wording.plural(structure.relations.of(whole[0])[0].title)
        )
        said.append(f"{structure.relations.ties(whole[:1])}, whose centroids are what is compared.")
        structure, points = structure.take(firsts), group_means(points, codes)
    if split := [units for units in structure.nests if not is_constant_within(found.labels, units.codes)]:
        found = replace(found, blocks=split[-1].codes)
        said.append(f"The groups are shuffled only within each of the {structure.relations.units(split[-1])}.")
    verdict = structure.judge(list(points.T), [found.labels == code for code in range(1, min(groups, 50))])
    if verdict.withheld or not said:
        return replace(found, allowance=verdict)
    sentence = wording.paragraph(*said)
    return replace(found, allowance=Allowance(Check("independence", True, sentence), len(found.labels), sentence))
