"""Every statistic of every sample, and how a set of them is put into words."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from geopipe import wording
from geopipe.dataset.column import Array
from geopipe.records import frozen
from geopipe.stats.counting import class_sizes
from geopipe.stats.sediments import textures
from geopipe.stats.sediments.grain_size import Curves, to_microns

PARTS = ("gravel", "sand", "mud", "silt", "clay")
# Each number's label and unit, by the end of its column's name.
LABELS: dict[str, tuple[str, str | None]] = {
    "mean": ("Mean size", "φ"),
    "sorting": ("Sorting", "φ"),
    "skewness": ("Skewness", None),
    "kurtosis": ("Kurtosis", None),
    **{f"d{percent}": (f"D{percent}", "µm") for percent in (10, 50, 90)},
    **{part: (part.capitalize(), "%") for part in PARTS},
}
TERMS = {
    "mean": textures.SIZES,
    "sorting": textures.SORTING,
    "skewness": textures.SKEWNESS,
    "kurtosis": textures.KURTOSIS,
    "modes": textures.MODES,
}
GROUP_NAMES = list(textures.GROUPS.values())


def rounding(key: str) -> float:
    """The error at which `wording.rounded` gives one decimal for a percentage, and otherwise two."""
    return 1.0 if LABELS[key][1] == "%" else 0.1


@frozen
class Samples:
    numbers: dict[str, Array]  # by the keys of LABELS
    codes: dict[str, Array]  # places in the names of TERMS, and for "class" in GROUP_NAMES; -1 for none
    size_unit: str  # "mm" or "µm", for sentences

    @staticmethod
    def of(curves: Curves, texture: textures.Textures, size_unit: str) -> Samples:
        numbers = vars(curves.folk_ward()) | {
            f"d{percent}": to_microns(curves.percentile(100 - percent)) for percent in (10, 50, 90)
        }
        numbers |= {"gravel": texture.gravel, "sand": texture.sand, "mud": texture.mud}
        if texture.clay is not None:
            numbers |= {"silt": texture.mud - texture.clay, "clay": texture.clay}
        worded = numbers | {"modes": curves.modes()}
        codes = {key: terms.codes(worded[key]) for key, terms in TERMS.items()}
        return Samples(numbers, codes | {"class": texture.groups}, size_unit)

    @staticmethod
    def joined(parts: Sequence[Samples]) -> Samples:
        numbers = {key: np.concatenate([part.numbers[key] for part in parts]) for key in parts[0].numbers}
        codes = {key: np.concatenate([part.codes[key] for part in parts]) for key in parts[0].codes}
        return Samples(numbers, codes, parts[0].size_unit)

    def __len__(self) -> int:
        return len(self.codes["class"])

    def take(self, rows: Array) -> Samples:
        numbers, codes = ({key: each[rows] for key, each in part.items()} for part in (self.numbers, self.codes))
        return Samples(numbers, codes, self.size_unit)

    def known(self, key: str) -> Array:
        return np.asarray(self.numbers[key][~np.isnan(self.numbers[key])])

    def median(self, key: str) -> float:
        return float(np.median(known)) if len(known := self.known(key)) else np.nan

    def tally(self, key: str) -> dict[str, int]:
        """How many samples have each name, the commonest first."""
        names = GROUP_NAMES if key == "class" else TERMS[key].names
        counts = class_sizes(self.codes[key], len(names))
        return {names[code]: int(counts[code]) for code in np.argsort(-counts, kind="stable") if counts[code]}

    def term_range(self, key: str) -> str:
        """Such as "medium to very fine sand", or "" if no sample has the statistic."""
        codes = self.codes[key][self.codes[key] >= 0]
        if not len(codes):
            return ""
        first, last = (TERMS[key].names[int(code)] for code in (codes.min(), codes.max()))
        if first == last:
            return first
        noun = f" {last.split()[-1]}"
        return f"{first.removesuffix(noun)} to {last}"

    def span(self, key: str) -> str:
        """The range of a number, with its unit: "1.53 to 3.20 φ"."""
        known, unit = self.known(key), LABELS[key][1]
        if unit == "µm":
            return self.sizes(known)
        ends = [wording.rounded(float(end), rounding(key)) for end in (known.min(), known.max())]
        return wording.with_unit(" to ".join(dict.fromkeys(ends)), unit)

    def sizes(self, microns: Array) -> str:
        """The range of some diameters."""
        unit = "mm" if microns.min() >= 1000 else self.size_unit
        ends = [
            wording.number(float(f"{end / (1000 if unit == 'mm' else 1):.3g}"))
            for end in (microns.min(), microns.max())
        ]
        return wording.with_unit(" to ".join(dict.fromkeys(ends)), unit)

    def descriptions(self) -> tuple[Array, list[str]]:
        """Codes into texts such as "unimodal, well sorted, symmetrical, mesokurtic fine sand"."""
        keys = ("modes", "sorting", "skewness", "kurtosis", "mean")
        shape = [len(TERMS[key].names) + 1 for key in keys]
        kinds, codes = np.unique(
            np.ravel_multi_index([self.codes[key] + 1 for key in keys], shape), return_inverse=True
        )
        texts = []
        for places in zip(*np.unravel_index(kinds, shape), strict=True):
            *qualities, size = (("", *TERMS[key].names)[place] for key, place in zip(keys, places, strict=True))
            texts.append(wording.paragraph(", ".join(filter(None, qualities)), size))
        return codes, texts
