"""The parts from which the runner words a step's headline."""

from __future__ import annotations

from geopipe.records import frozen


@frozen
class Answer:
    """What a busy reader should take away, in their own terms. No part but `more` ends in a full stop.

    With no test, or if H0 is rejected:  {claim}{size} ({figures}; the test). {more}
    If H0 stands:                        {unproven}: {estimate} ({estimate_figures}; the test).
    If the decision is withheld:         No decision is given. {the check's gist}. {estimate}.
    With `by`, the levels that share a `claim` or an `unproven` are listed after it, so neither holds a number.
    """

    claim: str  # the direction: "Water falls with depth"
    size: str = ""  # joined on as it is: ", by 2.68 m per ft"
    figures: str = ""  # "95% interval 1.32 to 4.05"
    unproven: str = ""  # never worded as proof of H0: "No trend in Water with depth is shown"
    estimate: str = ""  # a clause with no decision in it: "the slope is −0.11 m per ft"
    estimate_figures: str = ""  # where they differ from `figures`, as a signed interval does
    more: str = ""  # a sentence, left out if there is no room for it
