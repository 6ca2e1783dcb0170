from __future__ import annotations

from collections import Counter

from pydantic import Field

from geopipe import wording
from geopipe.steps import Cells, Classes, Inputs, Names, Needs, Refusal, Result, Step

MOST_NAMES = 2000
MOST_CELLS = 100_000_000


class Pivot(Step):
    """Turn rows into columns: one row for each key, with a column `<column>_<name>` for each name.

    It pairs originals with duplicates, or measured with certified values. Other columns are kept where they have one
    value for each key. It takes up to 2,000 names, and makes up to 100 million cells.
    """

    heading = "Pivot"
    gives = {"rows_before": "The number of rows that were spread out.", "incomplete": "The keys that lack a name."}
    changes = "shape"
    transform = True
    example = """
        data: {table: "sample,role,Cu\\na,Orig,10\\na,Dup,11\\nb,Orig,20\\nb,Dup,19\\nc,Orig,31\\nc,Dup,34"}
        transforms:
          - {type: pivot, key: sample, names: role, columns: Cu}
        steps:
          - {type: t_test, columns: [Cu_Orig, Cu_Dup], paired: true}
    """

    key: str = Field(description="The column that says which rows belong together.")
    names: str = Field(description="The column whose levels end the new columns' names.")
    columns: Names = Field(description="The columns to spread out.")

    def promises(self) -> list[str]:
        return ["*_*"]

    def needs(self) -> Needs:
        roles = {"key": Classes(), "names": Classes(most_levels=MOST_NAMES), "columns": Cells(any_flaw=True)}
        return Needs(roles, whole_table=True)

    def run(self, data: Inputs) -> Result:
        import numpy as np

        from geopipe.dataset.column import stack
        from geopipe.dataset.row_units import settled
        from geopipe.dataset.selectors import real_name
        from geopipe.steps.wrangling.shared.combining import Levels

        key, names = data.column("key"), data.groups("names")
        keys = Levels.of([key])
        if len(keys.sizes) * len(names) * len(data.columns()) > MOST_CELLS:
            raise Refusal(f"The new table would have over {MOST_CELLS:,} cells. Is `names` the right column?", "names")
        sources = np.full((len(names), len(keys.sizes)), -1)
        sources[names.codes, keys.codes] = np.arange(data.n)
        if len(clashes := np.flatnonzero(sources[names.codes, keys.codes] != np.arange(data.n))):
            row = clashes[0]
            twins = (keys.codes == keys.codes[row]) & (names.codes == names.codes[row])
            raise Refusal(
                f"'{key.take(clashes[:1]).texts()[0]}' has '{names.names[names.codes[row]]}' more than once, in "
                f"{data.rows.locate(twins)}. Combine repeats first, with `aggregate` and "
                f"`group: [{self.key}, {self.names}]`.",
                "key",
            )
        padded = [stack([column, column.blank(1)]) for column in data.columns()]  # so that row -1 is a missing cell
        spread = [
            settled(column.take(rows)).but(name=f"{column.name}_{name}", label=f"{column.title}, {name}")
            for column in padded
            for name, rows in zip(names.names, sources, strict=True)
        ]
        if twice := [name for name, count in Counter(column.name for column in spread).items() if count > 1]:
            raise Refusal(
                f"Two of the new columns would be named '{twice[0]}'. Change a label of '{self.names}' with `recode`.",
                "names",
            )
        own = {real_name(data.whole, column.name) for column in (key, data.column("names"), *data.columns())}
        replaced = [column.name for column in spread if column.name in data.whole.columns and column.name not in own]
        used = own | {real_name(data.whole, column.name) for column in spread}
        constant = [keys.first(c) for name, c in data.table.columns.items() if name not in used and keys.agree(c)]
        incomplete = int((sources < 0).any(axis=0).sum())
        finding = (
            f"Spread {wording.count(data.n, 'row')} into {len(keys.sizes):,}, with the columns "
            f"{wording.listing((c.name for c in spread), 6)}."
        )
        if incomplete:
            finding += f" At least one {data.column('names').title} is lacking in {incomplete:,} of them."
        if replaced:
            finding += f" They take the place of the table's own {wording.listing(replaced, 4)}."
        table = [keys.first(key).but(name=real_name(data.whole, key.name)), *constant, *spread]
        return Result(finding, {"rows_before": data.n, "incomplete": incomplete}, key.title, reshaped=table)
