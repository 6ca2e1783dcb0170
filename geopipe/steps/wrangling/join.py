from __future__ import annotations

from typing import TYPE_CHECKING

from pydantic import Field

from geopipe import wording
from geopipe.sources.spec import Source
from geopipe.steps import Cells, Inputs, Names, Needs, Refusal, Result, Step, Table

if TYPE_CHECKING:
    from geopipe.dataset.column import Labels


class Join(Step):
    """Add the columns of a second table, matching rows by a key.

    Every row is kept. Keys are compared as they were typed, so `007` is not `7`; those with no match are listed.
    """

    heading = "Join"
    gives = {"unmatched": "The number of rows that found no match."}
    changes = "columns"
    transform = True
    example = """
        data: data/meltwater.csv
        transforms:
          - type: join
            key: region
            data: {table: "region,hemisphere\\nAntarctica,south\\nGreenland,north"}
        steps:
          - {type: describe, columns: hemisphere}
    """

    data: Source = Field(description="The second table, given as the recipe's `data` is.")
    key: str = Field(description="The column that both tables have. The second may hold each key only once.")
    columns: Names | None = Field(None, description="The columns to add. Default: all.")

    def promises(self) -> list[str]:
        return ["*"]

    def needs(self) -> Needs:
        return Needs({"key": Cells(typed=True)}, source="data")

    def run(self, data: Inputs) -> Result:
        import numpy as np

        from geopipe.steps.wrangling.shared.labels import labels_held
        from geopipe.steps.wrangling.shared.other_table import key_and_columns

        other_key, columns = key_and_columns(data, self.key, self.columns)
        assert data.other is not None
        key = data.column("key")
        ours, theirs = labels_held(key), other_key.as_labels()
        if len(repeated := theirs.repeated):
            raise Refusal(
                f"The second table has the key '{theirs.names[repeated[0]]}' more than once, in "
                f"{data.other.rows.locate(theirs.codes == repeated[0])}, so it is not known which to take. Keep one.",
                "data",
            )
        positions = theirs.positions
        rows = ours.spread(np.array([positions.get(name, -1) for name in ours.names.tolist()], int), -1)
        unmatched = int(np.count_nonzero(rows < 0))
        if unmatched == data.n and not data.level:
            examples = [wording.listing(labels.names[:3].tolist()) or "none" for labels in (ours, theirs)]
            raise Refusal(
                f"No key matches: this table has {examples[0]}; the second has {examples[1]}. Use `recode`.", "key"
            )
        titles = wording.listing(column.title for column in columns)
        finding = f"Added {titles} to {data.n - unmatched:,} of {wording.count(data.n, 'row')}."
        added = [column.take_or_missing(rows) for column in columns]
        result = Result(finding, {"unmatched": unmatched}, f"by {key.title}", added=added)
        _list_unmatched(result, key.title, ours.take(rows < 0), theirs)
        return result


def _list_unmatched(result: Result, title: str, keys: Labels, theirs: Labels) -> None:
    from geopipe.dataset.groups import Groups
    from geopipe.dataset.spelling import fold

    if not (lost := Groups.of(keys)):
        return
    result.finding += f" No match was found for {wording.listing(lost.names, 6)}."
    near = [theirs.by_folded.get(fold(key)) for key in lost.names]
    if pair := next((f"'{key}' and '{other}'" for key, other in zip(lost.names, near, strict=True) if other), ""):
        result.finding += f" {pair} differ only in case or spacing."
        result.notes.append("`recode` can align keys that differ only in case or spacing.")
    rows = list(zip(lost.names, lost.sizes.tolist(), near, strict=True))
    result.tables.append(Table.of_rows("unmatched", "Keys with no match.", [title, "Rows", "Nearly matches"], rows))
