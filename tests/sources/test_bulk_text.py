"""A long table is parsed by Arrow, and must give the cells that Python's own `csv` and `float` give."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from geopipe.errors import Refusal
from geopipe.sources.formats import text
from geopipe.sources.spec import Source

NUMBERS = ["1", "-2.5", "1e3", "0.1", "0.30000000000000004", "", "NA"]
WORDS = ["a", "b c", "δ¹⁸O", 'say "x"', "a,b", "a;b\tc", "two\nlines", '5"', "inf", "0x1F", "-nan", "true", "x" * 200]
ROWS = st.lists(st.lists(st.sampled_from(NUMBERS * 4 + WORDS), min_size=1, max_size=5), min_size=1, max_size=12)


def parsed(content, delimiter, width, as_text=(), chunk=10**6):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "FEW_BYTES", 0)
        patch.setattr(text, "CHUNK_BYTES", chunk)
        grid = text.TextGrid(content.encode(), Source(delimiter=delimiter))
        columns = grid.block(np.arange(len(grid.lines)), width, as_text, ".")[1]
    return [[meaning(cell) for cell in column.as_labels().texts()] for column in columns]


def meaning(cell):
    return "" if cell in ("", "NA") else float(cell) if cell[-1].isdigit() else cell


@given(ROWS, st.sampled_from([",", ";", "\t"]), st.sampled_from([20, 10**6]), st.booleans(), st.booleans())
def test_cells_are_those_that_were_written(rows, delimiter, chunk, spaced, quote_all):
    rows = [[f"row {number}.", *row] for number, row in enumerate(rows)]
    lines = []
    for row in rows:
        cells = []
        for cell in row:
            csv.writer(written := io.StringIO(), delimiter=delimiter, quoting=int(quote_all)).writerow([cell])
            cells.append(written.getvalue()[:-2])
        lines.append((delimiter + " " * spaced).join(cells))
    width = max(map(len, rows))
    expected = [[meaning(row[at]) if at < len(row) else "" for row in rows] for at in range(width)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text.TextGrid, "_refuse_swallowed_rows", lambda *_: None)
        assert parsed("\n".join(lines) + "\n", delimiter, 2, [0], chunk) == expected


@pytest.mark.parametrize("content", ['a 1 2\n"b c" 3 4\n', '  a   1\t2 \n "b c"  3  4\n'])
def test_runs_of_spaces(content):
    assert parsed(content, "whitespace", 3, [0]) == [["a", "b c"], [1, 3], [2, 4]]


def test_inch_marks_open_nothing_in_lines_of_unequal_width():
    assert parsed('a,5" core\nb, "x,y",3" bit\n', ",", 2, [0]) == [["a", "b"], ['5" core', "x,y"], ["", '3" bit']]


@pytest.mark.parametrize("line", [1, 2, 3])
def test_an_open_quote_is_refused_with_its_line(line):
    lines = ["a,1", "b,2", "c,3"]
    lines[line - 1] = 'x,"4'
    with pytest.raises(Refusal, match=f"opens in line {line}"):
        parsed("\n".join(lines) + "\n", ",", 2, [0])


@pytest.mark.parametrize("chunk", [100, 10**6])
@pytest.mark.parametrize("later", ["S060x", "S059x", "S001x", "", "S059x ", "é" * 100 + "x"])
def test_names_that_rise_at_first_may_repeat_later(later, chunk):
    names = [f"S{number:03}x" for number in range(100)]
    names[60] = later
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "FEW_BYTES", 0)
        patch.setattr(text, "CHUNK_BYTES", chunk)
        grid = text.TextGrid("".join(f"{name},1\n" for name in names).encode(), Source(delimiter=","))
        labels = grid.block(np.arange(100), 2, [0], ".")[1][0].text
    assert labels.texts() == [name.strip() for name in names]
    assert labels.names.tolist() == [name for name in dict.fromkeys(map(str.strip, names)) if name]
