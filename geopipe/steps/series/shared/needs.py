"""What every test of a series asks of its rows."""

from functools import partial

from geopipe.steps import Needs

series_needs = partial(Needs, order="required", instead="Take the means of longer stretches first, with `resample`.")
