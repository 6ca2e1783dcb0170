"""What a heading such as `2SE`, `1s (%)` or `±95%` says of a column of errors."""

from __future__ import annotations

import re
from statistics import NormalDist

from geopipe.dataset.variable import AsErrors

# Only a word may run into the number, as in "Int2SE", since "SiO2 sd" is one sigma.
START = r"(?:(?<![^\W_])(?<!\d[./])|(?<=err|int|ext|abs|age|unc)|(?<=prop|date)|(?<=error|ratio))"
SIGMAS = re.compile(
    rf"{START}(?P<count>[123]|two)(?:[ _-]?| ?[x×*] ?)"
    r"(?:σ|sigmas?|sig|r?s\.?[de]m?|s|st(?:d|andard)?[. _]*(?:err|dev)[a-z]*|std)(?![^\W_])",
    re.IGNORECASE,
)
LEVEL = r"((?:68|90|95|99)(?:\.\d{1,6})?)"
CONFIDENCE = re.compile(
    rf"{START}{LEVEL}[ _]?(?:%|pct|percent|(?=c\.?[il]\b|c[il]_|conf))"
    rf"|(?:(?<![a-z])(?:c[il]|conf[a-z]*|u|unc[a-z]*)|err(?:or)?|±)[ _.]?{LEVEL}(?!\d) ?%?",
    re.IGNORECASE,
)
PERCENT = re.compile(r"(?<!\d)(?<!\d )%|(?<![a-z])(pct|percent|rs[de])(?![a-z])", re.IGNORECASE)
AN_END = re.compile(r"(?<![a-z])(lo|low|lower|hi|high|upper|min|max|width|range)(?![a-z])", re.IGNORECASE)
AN_INTERVAL = re.compile(r"(?<![a-z])(ci|conf|confidence)(?![a-z])", re.IGNORECASE)
NO_HALF_WIDTH = re.compile(r"(?<![a-z])(variance|[lu]cl)(?![a-z])|σ(²|\^2)|(?<!\d)(2|97)\.5 ?%", re.IGNORECASE)
UNCLEAR = 0  # in place of a number of sigmas


def read(heading: str, sigma: int | None, relative: bool | None) -> AsErrors:
    """`sigma` and `relative` are as declared, and overrule the heading."""
    in_percent = bool(PERCENT.search(CONFIDENCE.sub(" ", heading)))
    return AsErrors(sigma or _sigmas(heading), relative, in_percent)


def _sigmas(heading: str) -> float:
    """How many standard errors each cell spans: 1 if nothing is said, and 1.96 for 95%."""
    if NO_HALF_WIDTH.search(heading):
        return UNCLEAR
    if counted := SIGMAS.search(heading):
        return int(counted["count"]) if counted["count"].isdigit() else 2
    if level := CONFIDENCE.search(heading):
        return UNCLEAR if AN_END.search(heading) else NormalDist().inv_cdf(0.5 + float(level[1] or level[2]) / 200)
    return UNCLEAR if AN_INTERVAL.search(heading) else 1
