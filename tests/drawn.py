"""The figures that a step gives, as plain data."""

from helpers import run


def figures(data, *steps, **options):
    """Those of the last step, by name."""
    done = run(data, *steps[:-1], steps[-1] | {"figures": True}, **options)
    assert not done.problems, done.problems
    return done._record.steps[-1].outcome.figures


def figure(data, *steps, **options):
    return next(iter(figures(data, *steps, **options).values()))


def layers(panel, kind):
    """Those that draw something."""
    return [layer for layer in panel.layers if isinstance(layer, kind) and len(getattr(layer, "x", [0]))]
