"""The sentences of a grain-size analysis."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from geopipe import wording
from geopipe.stats.sediments.grain_size import to_microns
from geopipe.steps import Answer
from geopipe.steps.sediments.grain_size.samples import Samples

MOST_GROUPS = 6  # that get a sentence each


def answer(samples: Samples, subject: str = "The sediment is") -> Answer:
    """Such as "The sediment is well sorted fine sand", with the figures."""
    if 2 * len(samples.known("mean")) <= len(samples):
        return _by_texture(samples, subject)
    figures = [f"mean {samples.span('mean')}, or {samples.sizes(to_microns(samples.known('mean')))}"]
    # The samples that lack it are those with long tails, so a few that have it cannot speak for the rest.
    has_sorting = 2 * len(samples.known("sorting")) > len(samples)
    if has_sorting:
        figures.append(f"sorting {samples.span('sorting')}")
    size, sorting = samples.term_range("mean"), samples.term_range("sorting") if has_sorting else ""
    kind = f"{size}, {sorting}" if " to " in f"{size}{sorting}" and sorting else wording.paragraph(sorting, size)
    return Answer(f"{subject} {kind}", figures="; ".join([*figures, *_size(len(samples.known("mean")), samples)]))


def _size(n: int, samples: Samples) -> list[str]:
    if n < len(samples):
        return [f"{n:,} of {len(samples):,} samples"]
    return [f"{wording.size(n)}"] if n > 1 else []


def contrast(members: Mapping[str, Samples]) -> Answer | None:
    """Which group is the coarsest and which the finest, if the middle halves of their medians are apart."""
    sizes = {name: samples.numbers["d50"] for name, samples in members.items()}
    if len(sizes) < 2 or any(np.isnan(each).any() for each in sizes.values()):
        return None
    finest, *_, coarsest = sorted(members, key=lambda name: members[name].median("d50"))
    if np.quantile(sizes[coarsest], 0.25) <= np.quantile(sizes[finest], 0.75):
        return None
    ends = [members[name].sizes(np.array([members[name].median("d50")])) for name in (coarsest, finest)]
    claim = f"The {coarsest} samples are the coarsest, and the {finest} samples the finest"
    return Answer(claim, figures=f"median D50 {ends[0]} and {ends[1]}")


def headline(samples: Samples, members: Mapping[str, Samples]) -> Answer:
    apart = contrast(members)
    return replace(answer(samples), more=f"{apart.claim}." if apart else "")


def _by_texture(samples: Samples, subject: str) -> Answer:
    """For samples that lie too far into an open class to have a mean."""
    tally = samples.tally("class")
    if not tally:
        return Answer(f"{subject} too far outside the size classes to be named")
    kind = wording.listing(tally, 2)
    figures = [_parts(samples, ("gravel", "sand", "mud")), *_size(sum(tally.values()), samples)]
    return Answer(
        f"{subject} {kind}",
        figures="; ".join(filter(None, figures)),
    )


def _parts(samples: Samples, parts: tuple[str, ...]) -> str:
    """Such as "0.2 to 2.0% gravel and 0.7 to 25.8% mud", of the parts that every sample's classes give."""
    held = (part for part in parts if len(samples.known(part)) == len(samples) and samples.known(part).any())
    return wording.listing(f"{samples.span(part)} {part}" for part in held)


def finding(samples: Samples, members: Mapping[str, Samples]) -> str:
    opening = [_sentence(said) for said in (answer(samples), contrast(members)) if said]
    return wording.paragraph(*opening, _shape(samples), _texture(samples))


def _sentence(said: Answer) -> str:
    return f"{said.claim} ({said.figures})." if said.figures else f"{said.claim}."


def _shape(samples: Samples) -> str:
    known = len(samples.known("sorting"))
    if not known:
        return ""
    subject = "Its distribution is" if len(samples) == 1 else "The distributions are"
    if known < len(samples):
        subject = f"Where sorting could be measured ({known:,} of {len(samples):,} samples), the distributions are"
    skewness, kurtosis = (f"{samples.term_range(key)} ({key} {samples.span(key)})" for key in ("skewness", "kurtosis"))
    return f"{subject} {skewness} and {kurtosis}."


def _texture(samples: Samples) -> str:
    tally = samples.tally("class")
    if not tally:
        return ""
    if len(samples) == 1:
        return f"In Folk's terms it is {next(iter(tally))}."
    if list(tally.values()) == [len(samples)]:
        return f"In Folk's terms every sample is {next(iter(tally))}."
    (name, most), *others = tally.items()
    first = f"{wording.count(most, 'sample is', 'samples are')} {name}"
    return f"In Folk's terms, {wording.listing([first, *(f'{count:,} {name}' for name, count in others)], len(tally))}."


def detail(samples: Samples, members: Mapping[str, Samples]) -> str:
    worded = members if len(members) <= MOST_GROUPS else {}
    each = (_sentence(answer(member, f"The {name} samples are")) for name, member in worded.items())
    return wording.paragraph(*_details(samples), *each)


def _details(samples: Samples) -> Iterator[str]:
    if len(samples.known("d50")) == len(samples):
        yield f"The median diameter, D50, is {samples.span('d50')}."
    parts = ("gravel", "sand", "silt", "clay") if "clay" in samples.numbers else ("gravel", "sand", "mud")
    if held := _parts(samples, parts):
        yield f"{'It holds' if len(samples) == 1 else 'The samples hold'} {held}."
    if mixed := int((samples.codes["modes"] > 0).sum()):
        where = f" in {wording.count(mixed, 'sample')}" if len(samples) > 1 else ""
        yield f"There is more than one mode{where}, which a mean and sorting describe poorly."
