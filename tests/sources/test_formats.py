import functools
import hashlib
import http.server
import io
import json
import threading
from datetime import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import cells, last, read, refusal, run
from scipy.io import savemat

from geopipe.errors import Refusal
from geopipe.sources import files
from geopipe.sources.spec import Source

LAS = """~VERSION INFORMATION
VERS. 2.0 :
WRAP. NO :
~WELL INFORMATION
NULL. -999.25 :
WELL. Generated 1 :WELL
~CURVE INFORMATION
DEPT.M :
GR.GAPI :
~A
1.0 50.5
1.5 -999.250
2.0 61
"""


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def matlab(**variables):
    file = io.BytesIO()
    savemat(file, variables)
    return file.getvalue()


def test_workbook_cells_of_each_kind():
    content = workbook(
        Data=[
            [],
            ["id", "day", "x"],
            ["007", datetime(2024, 3, 1), 1.5],
            [8, datetime(2024, 3, 2), "#DIV/0!"],
            ["c", None, "2,5"],
        ]
    )
    assert cells(content, "a.xlsx", id="id") == {
        "id": ["007", "8", "c"],
        "day": ["2024-03-01", "2024-03-02", None],
        "x": [1.5, "#DIV/0!", 2.5],
    }
    assert read(content, "a.xlsx")[0].rows.lines.tolist() == [3, 4, 5]


def test_a_sheet_is_chosen_only_when_it_is_the_only_table():
    table = [["x"], [1], [2]]
    assert cells(workbook(Readme=[["About this file"]], Data=table), "a.xlsx") == {"x": [1, 2]}
    with pytest.raises(Refusal, match="'One' and 'Two'"):
        read(workbook(One=table, Two=table), "a.xlsx")
    assert cells(workbook(One=table, Two=[["y"], [3]]), "a.xlsx", sheet="two") == {"y": [3]}


def test_las():
    assert cells(LAS, "a.LAS") == {"DEPT": [1, 1.5, 2], "GR": [50.5, None, 61]}
    data, reading = read(LAS.replace("\n", "\r\n"), "a.las")
    assert data.columns["GR"].unit == "GAPI"
    assert "WELL. Generated 1 :WELL" in reading.comments
    with pytest.raises(Refusal, match="one curve for each column"):
        read(LAS.replace("GR.GAPI :\n", "GR.GAPI :\nSP.MV :\n"), "a.las")


def test_matlab():
    content = matlab(depth=[1.0, 2, 3], X=np.arange(6).reshape(3, 2), other=[1, 2], constant=5)
    with pytest.raises(Refusal, match="`variables`"):
        read(content, "a.mat")
    assert cells(content, "a.mat", variables=["depth", "X"]) == {"depth": [1, 2, 3], "X_1": [0, 2, 4], "X_2": [1, 3, 5]}


def test_a_damaged_matlab_file_is_refused():
    content = matlab(depth=np.arange(5.0))
    doubles = b"\x09\0\0\0\x28\0\0\0"  # the type and the length of the numbers
    for damaged in (content.replace(doubles, b"\0" + doubles[1:]), content[:-9]):  # the first crashes SciPy
        with pytest.raises(Refusal, match="cannot be read as a MATLAB file"):
            read(damaged, "a.mat")


def test_json_in_its_usual_shapes():
    records = [{"id": "a", "x": 1}, {"id": "b", "x": "<0.5"}, {"id": "c", "x": None}]
    shapes = [records, {"count": 3, "data": records}, {"id": list("abc"), "x": [1, "<0.5", None]}]
    for text in (*map(json.dumps, shapes), "\n".join(map(json.dumps, records))):
        assert cells(text, "a.json") == {"id": ["a", "b", "c"], "x": [1, "<0.5", None]}


def test_parquet_and_frames():
    frame = pd.DataFrame(
        {
            "x": pd.array([1, None], "Int64"),
            "Au": ["<0.1", "2"],
            "day": pd.to_datetime(["2024-03-01", None]),
            "big": [2**60 + 1, 3],
        }
    )
    table = cells(frame.to_parquet(), "a.parquet")
    assert [table[name] for name in ("x", "Au", "day")] == [[1, None], ["<0.1", 2], ["2024-03-01", None]]
    assert (
        run(frame, {"type": "export"}).files["tables/export.csv"].splitlines()[1]
        == b"1,<0.1,2024-03-01,1152921504606846977"
    )


@pytest.mark.parametrize("name", ["a.xlsx", "a.las", "a.mat", "a.parquet", "a.json"])
@pytest.mark.parametrize("content", [b"", b"x,y\n1,2\n", b"PK\x03\x04\xff\xfe"])
def test_a_file_that_is_not_what_its_name_says_is_refused(name, content):
    with pytest.raises(Refusal):
        read(content, name)


def test_stacking(tmp_path):
    for name, text in {"w10.csv": "CU;Zn\nppm;%\n5;0,5\n", "w2.csv": "Cu,Zn,Pb\nmg/kg,ppm,ppm\n1,20,<3\n"}.items():
        (tmp_path / name).write_text(text)
    pattern = tmp_path / "w*.csv"
    table = run(pattern, {"type": "describe", "columns": "Cu"}).table
    assert table[["Cu", "file"]].to_numpy().tolist() == [[1, "w2.csv"], [5, "w10.csv"]]
    assert "ppm in w2.csv and % in w10.csv" in refusal(pattern, {"type": "describe", "columns": "Zn"})
    assert "line 3 of w2.csv" in refusal(pattern, {"type": "zscore", "columns": "Pb"})


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "core.csv").write_bytes(b"x\n1\n3\n")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


def test_a_url_is_fetched_once_and_checked(server, tmp_path):
    digest, step = hashlib.sha256(b"x\n1\n3\n").hexdigest(), {"type": "describe"}
    assert digest in refusal(None, step, source={"url": f"{server}/core.csv", "sha256": "0" * 64})
    assert "could not be fetched" in refusal(None, step, source={"url": f"{server}/absent.csv", "sha256": digest})
    assert "`url` needs `sha256`" in refusal(None, step, source={"url": f"{server}/core.csv"})
    assert digest in refusal(tmp_path / "core.csv", step, source={"sha256": "0" * 64})
    for _ in range(2):
        assert last(None, step, source={"url": f"{server}/core.csv", "sha256": digest})["values"]["x"]["mean"] == 2
        (tmp_path / "core.csv").unlink(missing_ok=True)


def test_a_packed_recipe_fetches_nothing(server):
    source = Source(url=f"{server}/core.csv", sha256=hashlib.sha256(b"x\n1\n3\n").hexdigest())
    with pytest.raises(Refusal, match="only the files in its pack"):
        files.locate(source, Path(), confined=True)


def test_a_sheet_is_read_as_it_is_shown():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["porosity", "Cu", "Zn"], [0.07, 0.5, 1], [0.285, -2, "=1+1"], [0.3, 4, 3]):
        book.active.append(row)
    formats = {"A2": "0%", "A3": "0.0%", "A4": "0.00%", "B2": '"<"0.0', "B3": '0.0;"<"0.0', "B4": '0.0;"<"0.0'}
    for place, code in (formats | {"C2": '0"%"'}).items():
        book.active[place].number_format = code
    book.save(file)
    assert cells(file.getvalue(), "a.xlsx") == {
        "porosity": [7, 28.5, 30],
        "Cu": ["<0.5", "<2", 4],
        "Zn": [1, "#UNCALCULATED!", 3],
    }


@pytest.mark.parametrize("orient", ["columns", "split", "records"])
def test_json_as_pandas_writes_it(orient):
    table = {"Cu": [1, 2, 4], "Zn": [3, 4, 5]}
    assert cells(pd.DataFrame(table).to_json(orient=orient), "a.json") == table


def test_a_ragged_log_is_refused():
    with pytest.raises(Refusal, match="Line 13 has 3 values"):
        read(LAS.replace("1.5 -999.250\n2.0 61", "1.5\n2.0 61 7"), "a.las")


def test_a_column_whose_heading_changes_unit_between_files_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("Cu (ppm)\n1\n2\n")
    (tmp_path / "b.csv").write_text("Cu (ppb)\n1000\n3000\n")
    assert "different files" in refusal(tmp_path / "*.csv", {"type": "describe", "columns": "Cu (ppm)"})


def test_two_digit_years_are_not_in_the_far_future():
    assert cells("day,x\n25/03/65,1\n26/03/05,2\n")["day"] == ["1965-03-25", "2005-03-26"]
