from __future__ import annotations

from geopipe.steps import Inputs, Needs, Numbers, Result
from geopipe.steps.comparisons.shared.samples import MOST_PAIRED_SAMPLES, SampleTest
from geopipe.steps.kit import bibliography
from geopipe.steps.kit.needs import RANK_TEST


class KsTest(SampleTest):
    """Compare whole distributions, such as the detrital ages of two sands, by the Kolmogorov-Smirnov test.

    D is the greatest gap between two cumulative curves. With more samples, each pair is tested, and the step's own p
    is the least of theirs after Holm's adjustment. p is exact, ties included, while no pair has over 2,000 values nor
    all the pairs together over 100,000. The errors of single values play no part, so samples that were measured with
    very different precision can differ for that reason alone.
    """

    heading = "Kolmogorov-Smirnov test"
    methodology = "Distributions were compared by the two-sample Kolmogorov-Smirnov test (Smirnov 1948)."
    references = (bibliography.SMIRNOV_1948,)
    gives = {
        "p": "Of D. With more than two samples, D and p are those of the pair that differs most clearly.",
        "at": "For two samples: the value at which their curves are furthest apart.",
        "pairs": "For more: `<a>.<b>` with `statistic`, `at`, `p` and `p_adjusted`.",
    }
    figure_names = ("cumulative",)
    example = """
        data: data/detrital_zircons.csv
        steps:
          - {type: ks_test, column: Age (Ma), group: Sandstone}
    """

    def needs(self) -> Needs:
        most = MOST_PAIRED_SAMPLES if self.alternative == "two-sided" else 2
        return self.sample_needs(Numbers(instead=RANK_TEST), most)

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.ages.ks_test.analysis import compare

        return compare(data, self.alternative)
