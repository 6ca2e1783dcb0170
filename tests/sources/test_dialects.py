"""Properties of the readers, on generated tables and on noise."""

import contextlib
import csv
import io

import openpyxl
from helpers import cells, read
from hypothesis import given
from hypothesis import strategies as st

from geopipe.errors import Refusal

NAMES = ["depth", "SiO2", "Cu", "δ18O", "Grain size", "Mg/Ca", "TOC", "87Sr/86Sr"]
LABELS = st.sampled_from(["basalt", "Göta älv", "A-01", "sand, fine", 'the "old" pit', "a;b", "花崗岩"])
# Two or four decimals: with exactly three, a number can be ambiguous by itself.
NUMBERS = st.builds(
    lambda n, places: (2 * n + 1) * 5 / 10**places, st.integers(-(10**6), 10**6), st.sampled_from([2, 4])
)
CELLS = st.one_of(NUMBERS, NUMBERS, NUMBERS, st.none(), st.sampled_from(["<0.5", ">5000"]))


@st.composite
def tables(draw):
    rows = draw(st.integers(2, 12))
    names = draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=5, unique=True))
    table = {"sample": draw(st.lists(LABELS, min_size=rows, max_size=rows))}
    for name in names:
        table[name] = [draw(NUMBERS), *draw(st.lists(CELLS, min_size=rows - 1, max_size=rows - 1))]
    # A last row that holds only words cannot be told from a note.
    table[names[0]][-1] = draw(NUMBERS)
    return table


@st.composite
def surroundings(draw):
    above = draw(st.sampled_from([[], [["Survey of 2021"]], [["Survey"], []], [["# one"], ["# two"]], [[], []]]))
    below = draw(st.sampled_from([[], [[]], [[], ["Source: our own field work"]], [["Note: dry weight"]]]))
    return above, below, draw(st.integers(0, 2)), draw(st.booleans())


def laid_out(table, around):
    above, below, margin, gap = around
    rows = [[""] * margin + list(row) for row in (list(table), *zip(*table.values(), strict=True))]
    return [*above, *rows[:2], *[[]] * gap, *rows[2:], *below]


@given(
    tables(),
    surroundings(),
    st.sampled_from(",;\t|"),
    st.sampled_from(".,"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["", "NA", "n.a.", "-"]),
    st.booleans(),
)
def test_any_dialect_reads_back_the_same(table, around, delimiter, decimal, ending, quoting, encoding, gap, trailing):
    def spelt(cell):
        numeric = isinstance(cell, float) or str(cell).startswith("<")
        return gap if cell is None else str(cell).replace(".", decimal) if numeric else cell

    file = io.StringIO()
    writer = csv.writer(file, delimiter=delimiter, lineterminator=ending, quoting=quoting)
    writer.writerows([*map(spelt, row), *[""] * trailing] for row in laid_out(table, around))
    assert cells(file.getvalue().encode(encoding), encoding=encoding.removesuffix("-sig")) == table


@given(tables(), surroundings())
def test_a_workbook_reads_back_the_same(table, around):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in laid_out(table, around):
        book.active.append([cell if cell != "" else None for cell in row])
    book.save(file)
    assert cells(file.getvalue(), "table.xlsx") == table


PIECES = [
    *',;\t| \n\n\r"#.-<e',
    "1",
    "23",
    "x",
    "NA",
    "/*",
    "*/",
    "Total",
    "1/2/2024",
    "1e999",
    "µ",
    "ppm",
    "\n1,2",
    "\nx,y",
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=40).map("".join),
    st.sampled_from(
        [
            {},
            {},
            {"transpose": True},
            {"header": 2},
            {"rows": [2, 3]},
            {"units": 2, "limits": 3},
            {"range": "B1:C4"},
            {"delimiter": "whitespace"},
            {"thousands": ","},
        ]
    ),
)
def test_noise_gives_a_whole_table_or_a_refusal(text, options):
    with contextlib.suppress(Refusal):
        data, _ = read(text, **options)
        assert len(data) > 0
        assert all(len(column.texts()) == len(data) for column in data.columns.values())
