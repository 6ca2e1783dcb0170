from __future__ import annotations

from pydantic import Field

from geopipe.steps import Inputs, Names, Needs, Numbers, Result, Step
from geopipe.steps.kit import bibliography


class Zones(Step):
    """Divide a core into zones of neighbouring samples by CONISS, adding `<id>_zone`, numbered from the top.

    Rows are sorted along `data.order`, whose smallest value is the top. Neighbours merge so as to add least to the
    sum of squared Euclidean distances within zones, so put `hellinger` before counts, or `zscore` before proxies in
    different units. Without `k`, splits are kept up to the first that explains no more than the broken stick, with
    n - 1 pieces. That is a guide and no test: a steady trend is also cut into zones, and a longer record into more.

    So the check `beyond_noise` fits autocorrelated noise to each of the record's leading principal components (up to
    five), and zones 99 records of that noise. It fails if more than 4 have zones as sharp, by generalised least
    squares; a steady trend fails too. It judges the zones together (the first 30 at most), not each boundary. For
    this check, skewed columns are logged, and a record of over 300 rows is averaged in blocks. Under about 40 rows,
    only large steps pass.
    """

    heading = "Zonation"
    methodology = (
        "The sequence was zoned by constrained incremental sum-of-squares clustering (CONISS; Grimm 1987), and the "
        "number of zones compared with a broken-stick model (Bennett 1996). The zones were compared with those of "
        "simulated noise with the same autocorrelation."
    )
    references = (bibliography.GRIMM_1987, bibliography.BENNETT_1996)
    gives = {
        "k": "The number of zones.",
        "sizes": "The rows in each, from the top.",
        "boundaries": "Along `data.order`, midway between the rows on either side.",
        "explained": "The share of the total sum of squares that lies between zones.",
        "supported": "The number of zones that the broken stick supports.",
    }
    figure_names = ("dendrogram", "broken_stick")
    diagnostics = ("broken_stick",)
    check_names = ("broken_stick", "beyond_noise")
    changes = "columns"
    example = """
        data:
          path: data/arctic_lake.csv
          order: depth
        transforms:
          - {id: root, type: hellinger, columns: [sand, silt, clay]}
        steps:
          - {id: facies, type: zones, columns: root}
          - {type: profile, columns: [sand, silt, clay], zones: facies}
    """

    columns: Names = Field(description="The columns, or a composition.")
    k: int | None = Field(None, ge=1, description="The number of zones. Default: what the broken stick supports.")

    def promises(self) -> list[str]:
        return [f"{self.prefix}_zone"]

    def needs(self) -> Needs:
        return Needs(
            {"columns": Numbers(constant=True, coordinates="clr")},
            least_rows=max(3, self.k or 0),
            closure="geometry",
            distances=True,
            order="required",
        )

    def run(self, data: Inputs) -> Result:
        from geopipe.steps.ecology.zones.analysis import divide

        return divide(data, self.k)
