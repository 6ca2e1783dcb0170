from __future__ import annotations

from pydantic import Field

from geopipe import wording
from geopipe.sources.spec import Source
from geopipe.steps import Cells, Inputs, Names, Needs, Refusal, Result, Step, Table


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

        from geopipe.dataset.groups import Groups
        from geopipe.dataset.selectors import fold
        from geopipe.steps.wrangling.shared.other_table import key_and_columns

        other_key, columns = key_and_columns(data, self.key, self.columns)
        assert data.other is not None
        ours, theirs = data.column("key").as_labels(), other_key.as_labels()
        if len(repeated := np.flatnonzero(np.bincount(theirs.codes + 1)[1:] > 1)):
            raise Refusal(
                f"The second table has the key '{theirs.names[repeated[0]]}' more than once, in "
                f"{data.other.rows.locate(theirs.codes == repeated[0])}, so it is not known which to take. Keep one.",
                "data",
            )
        row_of = {key: row for row, key in enumerate(theirs.texts()) if key}
        rows = ours.spread(np.array([row_of.get(key, -1) for key in ours.names.tolist()], dtype=int), -1)
        unmatched = int(np.count_nonzero(rows < 0))
        if unmatched == data.n and not data.level:
            examples = [wording.listing(labels.names[:3].tolist()) for labels in (ours, theirs)]
            raise Refusal(
                f"No key matches: this table has {examples[0]}; the second has {examples[1]}. Use `recode`.", "key"
            )
        finding = (
            f"Added {wording.listing(c.title for c in columns)} to {data.n - unmatched:,} of "
            f"{wording.count(data.n, 'row')}."
        )
        tables, notes = [], []
        if lost := Groups.of(ours.take(rows < 0)):
            finding += f" No match was found for {wording.listing(lost.names, 6)}."
            alike = {fold(key): key for key in row_of}
            cells = [
                (key, size, alike.get(fold(key))) for key, size in zip(lost.names, lost.sizes.tolist(), strict=True)
            ]
            if near := [f"'{key}' and '{other}'" for key, _, other in cells if other]:
                finding += f" {near[0]} differ only in case or spacing."
                notes.append("`recode` can align keys that differ only in case or spacing.")
            tables.append(
                Table.of_rows(
                    "unmatched", "Keys with no match.", [data.column("key").title, "Rows", "Nearly matches"], cells
                )
            )
        added = [column.take_or_missing(rows) for column in columns]
        return Result(
            finding, {"unmatched": unmatched}, f"by {data.column('key').title}", notes=notes, tables=tables, added=added
        )
