"""What the steps on one series ask of its rows."""

from functools import partial

from geopipe import wording
from geopipe.steps import Inputs, Needs, Refusal

series_needs = partial(Needs, order="required", instead="Take the means of longer stretches first, with `resample`.")


def refuse_several_series(data: Inputs) -> None:
    from geopipe.dataset.groups import Groups

    if data.series is not None and len(groups := Groups.of(data.series.as_labels())) > 1:
        raise Refusal(
            f"The rows come from {len(groups):,} series ({wording.listing(groups.names, 4)}), and this step takes one. "
            f"Add `by: {data.series.name}` to run it on each, or pick one with `where`."
        )
