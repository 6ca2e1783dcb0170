"""What is said of each pattern of readings."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from geopipe import wording
from geopipe.stats.directions import spherical
from geopipe.steps import Answer, Check
from geopipe.steps.directions.spherical.attitudes import LINES, cone_text
from geopipe.steps.directions.spherical.pattern import Mean, Pattern

COUNTS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
MOST_LISTED = 4
SHORT_GIRDLE = 0.85  # a first eigenvalue above which a girdle may as well be one drawn-out set


def said(pattern: Pattern, alpha: float) -> tuple[Answer, str]:
    """The answer for the headline, and the finding."""
    shapes = {"cluster": _cluster, "sets": _sets, "girdle": _girdle, "polarities": _polarities}
    answer, finding = shapes[pattern.shape](pattern, alpha)
    return replace(answer, unproven=f"No preferred orientation of the {pattern.words.noun}s is shown"), finding


def _figures(cone: float | None, alpha: float, *others: str) -> str:
    """The cone is marked, so that it goes if the decision is withheld."""
    return (wording.inferred(f"{cone_text(alpha, cone)}, ") if cone else "") + ", ".join(f"{one}" for one in others)


def _cluster(pattern: Pattern, alpha: float) -> tuple[Answer, str]:
    words, (mean,), size = pattern.words, pattern.means, wording.size(pattern.whole.n)
    does, kappa = words.does(mean.vector, mean.cone), mean.cluster.fisher.kappa
    estimate = f"the mean {words.noun} {does}"
    if math.isinf(kappa):
        answer = Answer(f"Every {words.noun}", f" {does}", size, estimate=estimate)
        return answer, f"All {pattern.whole.n:,} readings are the same, so they show no scatter: each {does}."
    spread = wording.equals("κ", wording.number(kappa))
    if mean.cone is None or mean.cone >= 90:
        claim = f"The readings are too few or too scattered to fix a mean {words.noun}"
        answer = Answer(
            claim, "", f"{spread}, {size}", estimate="the readings are too few or too scattered to fix a mean"
        )
        lacking = f"has no {wording.level(alpha)} cone within a hemisphere"
        return (
            answer,
            f"{claim} ({spread}, {size}): the estimate, {words.short(mean.vector)} as {words.notation}, {lacking}.",
        )
    figures = _figures(mean.cone, alpha, spread, size)
    answer = Answer(f"The mean {words.noun}", f" {does}", figures, estimate=estimate, estimate_figures=size)
    return answer, f"The mean {words.noun} {does} ({figures})."


def _girdle(pattern: Pattern, alpha: float) -> tuple[Answer, str]:
    words, size = pattern.words, wording.size(pattern.whole.n)
    does = LINES.does(pattern.axis, pattern.axis_cone)
    if words.are_planes:
        claim, where = "The poles form a girdle", f", whose axis (for beds, the fold axis) {does}"
    else:
        claim, where = f"The {words.noun}s spread along a great circle", f", whose pole {does}"
    figures = _figures(pattern.axis_cone, alpha, size)
    answer = Answer(claim, where, figures, estimate=f"the pole of the best-fit girdle {does}", estimate_figures=size)
    if pattern.whole.fabric.eigenvalues[0] > SHORT_GIRDLE:
        middle = f"The spread is short, and centres on {words.short(pattern.whole.mean)} ({words.notation})."
        answer = replace(answer, more=middle)
    return answer, wording.paragraph(f"{claim}{where} ({figures}).", answer.more)


def _polarities(pattern: Pattern, _: float) -> tuple[Answer, str]:
    whole = pattern.whole
    down = whole.n - whole.opposed
    line = f"a line that {LINES.does(whole.fabric.axes[0])}"
    figures = f"{down:,} that way and {whole.opposed:,} the other"
    claim = "The directions have two polarities"
    answer = Answer(claim, f", along {line}", figures, estimate=f"they point both ways along {line}")
    return answer, f"{claim}, along {line} ({figures})."


def _sets(pattern: Pattern, alpha: float) -> tuple[Answer, str]:
    words, means = pattern.words, pattern.means
    listed = means[:MOST_LISTED]
    verb = "were parted" if pattern.touching else "fall"
    claim = f"The {words.noun}s {verb} into {COUNTS[len(means) - 2]} sets"
    shorts = wording.listing(words.short(mean.vector) for mean in listed)
    size = f", with means of {shorts}" if len(means) <= MOST_LISTED else f", the largest with means of {shorts}"
    figures = [words.notation, wording.equals("n", wording.listing(f"{mean.cluster.n:,}" for mean in listed))]
    if len(cones := [mean.cone for mean in listed if mean.cone]) == len(listed) < MOST_LISTED:
        figures.append(cone_text(alpha, *cones))
    meeting = _meeting(pattern, *means) if len(means) == 2 and not pattern.touching else ""
    estimate = f"the {words.noun}s {verb} into sets{size} ({words.notation})"
    answer = Answer(claim, size, "; ".join(f"{part}" for part in figures), estimate=estimate, more=meeting)
    each = [
        f"Set {number} {words.does(mean.vector, mean.cone)} "
        f"({_figures(mean.cone, alpha, wording.size(mean.cluster.n))})."
        for number, mean in enumerate(means, 1)
    ]
    return answer, wording.paragraph(f"{claim}.", *each, meeting)


def _meeting(pattern: Pattern, first: Mean, second: Mean) -> str:
    angle = spherical.angle_between(first.vector, second.vector, pattern.whole.axial)
    if not pattern.words.are_planes or angle < 1:
        return f"They are {angle:.0f}° apart."
    line = np.cross(first.vector, second.vector)
    return f"They meet at {angle:.0f}°, in a line that {LINES.does(spherical.downward(line / np.linalg.norm(line)))}."


def checks(pattern: Pattern, asked: bool) -> list[Check]:
    """`asked` says that the recipe gave the number of sets."""
    noun = f"{pattern.words.noun}s"
    if asked:
        return [_each_one_cluster(pattern), _distinct(pattern)]
    if pattern.shape == "cluster":
        others = "a girdle" if pattern.whole.axial else "a girdle or two polarities"
        return [Check("one_cluster", True, f"No sign of separate sets, or of {others}, was found.")]
    evidence, remedy = {
        "sets": (
            "they thin out between the sets",
            f"`sets: {len(pattern.means)}` accepts the sets, and adds a column of them.",
        ),
        "girdle": (
            f"Woodcock's K = {pattern.whole.fabric.shape:.2f}, where a cluster has over 1",
            "If they are sets, as conjugate faults or the limbs of a fold are, `sets: 2` gives the mean of each.",
        ),
        "polarities": (
            "opposite directions cancel",
            "`axial: true` gives their common line, and `sets: 2` the mean of each polarity.",
        ),
    }[pattern.shape]
    return [Check("one_cluster", False, f"No single mean describes the {noun}", evidence, remedy=remedy)]


def _each_one_cluster(pattern: Pattern) -> Check:
    if not pattern.split:
        return Check("one_cluster", True, "No sign was found that any set is itself several.")
    return Check(
        "one_cluster",
        False,
        f"There are separate sets within set {wording.listing(label + 1 for label in pattern.split)}",
        consequence="that mean lies between them, and has no cone",
        remedy="Raise `sets`.",
    )


def _distinct(pattern: Pattern) -> Check:
    if not pattern.touching:
        return Check("distinct_sets", True, "The readings thin out between each two sets.")
    pairs = wording.listing((f"{a + 1} and {b + 1}" for a, b in pattern.touching), 2, "or between")
    return Check(
        "distinct_sets",
        False,
        f"No gap is shown between sets {pairs}",
        consequence="they may be slices of one spread, and their means have no cones",
        remedy="Lower `sets`, or measure more. If the sets were told apart in the field, use `by` with that column.",
    )
