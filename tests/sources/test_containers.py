"""Compression, databases, and the formats that declare their own layout."""

import gzip
import io
import json
import sqlite3
import zipfile
from pathlib import Path

import pandas as pd
import pytest
import xlsxwriter
from helpers import cells, last, read, refusal

from geopipe.errors import Refusal
from geopipe.sources.formats import containers, json_tables

FILES = Path(__file__).parent.parent / "cases" / "files"
TABLE = {"depth": [1, 2], "toc": [2.5, 3.5]}


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_compression_is_known_by_content_and_the_format_by_the_inner_name():
    assert cells(gzip.compress(json.dumps(TABLE).encode()), "a.json.gz") == TABLE
    assert cells(zipped({"__MACOSX/._a.csv": "", "data/a.csv": "depth,toc\n1,2.5\n2,3.5"}), "a.csv") == TABLE


def test_damaged_and_oversized_archives_are_refused(monkeypatch):
    whole = gzip.compress(b"x\n" + b"1\n" * 1000)
    with pytest.raises(Refusal, match="cannot be unpacked"):
        read(whole[:-12], "a.gz")
    monkeypatch.setattr(containers, "MOST_UNPACKED", 100)
    with pytest.raises(Refusal, match="Unpacked, it is over"):
        read(whole, "a.gz")


@pytest.mark.parametrize(
    ("start", "words"), [(b"\x89HDF\r\n", "HDF5"), (b"LASF\0", "lidar"), (b"\1\2\0\xff", "binary")]
)
def test_other_binary_files_are_named(start, words):
    with pytest.raises(Refusal, match=words):
        read(start + bytes(50), "a.las")


def test_a_database_gives_its_tables_and_never_runs_a_view():
    database = sqlite3.connect(":memory:")
    pd.DataFrame(TABLE).to_sql('core "A"', database, index=False)
    database.execute(
        "CREATE VIEW endless AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT i FROM n"
    )
    assert cells(database.serialize(), "a.db") == TABLE
    with pytest.raises(Refusal, match="no 'endless'"):
        read(database.serialize(), "a.db", layer="endless")


def test_points_set_the_coordinates():
    parts = {f"gis/soil{path.suffix}": path.read_bytes() for path in FILES.glob("shapefile.[!jy]*")}
    for data, crs in (
        (read((FILES / "geopackage-points.gpkg").read_bytes(), "a.gpkg")[0], "EPSG:4326"),
        (read(zipped(parts), "a.zip")[0], "EPSG:32632"),
        (read(zipped(parts), "a.zip", coordinates=["x", "y"])[0], "EPSG:32632"),
    ):
        assert (data.sampling.coordinates, data.sampling.crs) == (("x", "y"), crs)
        assert not data.columns["x"].missing.any()


@pytest.mark.parametrize(("part", "kept"), [(".shp", 2), (".shp", 40), (".shx", 40), (".shx", None)])
def test_a_shapefile_with_a_part_cut_short_or_lost_is_refused(part, kept):
    parts = {f"soil{path.suffix}": path.read_bytes() for path in FILES.glob("shapefile.[!jy]*")}
    whole = parts.pop(f"soil{part}")
    with pytest.raises(Refusal, match="shapefile"):
        read(zipped(parts | ({f"soil{part}": whole[:kept]} if kept else {})), "a.zip")


def test_a_shapefile_is_packed_with_all_its_parts(cli, tmp_path):
    assert cli("pack", FILES / "shapefile.yaml", "-o", "soil.zip").status == 0
    assert cli("verify", "soil.zip").status == 0


def test_json_lines_whose_keys_change_between_stretches(monkeypatch):
    monkeypatch.setattr(json_tables, "CHUNK_BYTES", 10)
    text = '{"a": 1}\n{"a": "<2", "b": {"c": 5}}\n\n{"a": 3, "b": null}\n'
    found = cells(text, "a.jsonl")
    assert (found["a"], found["b.c"]) == ([1, "<2", 3], [None, 5, None])


@pytest.mark.parametrize("second", ['"x"', '"x}, {y"', '[{"p": 1}, {"p": 2}]'])
def test_a_json_list_is_cut_only_between_its_records(monkeypatch, second):
    text = f'[{{"a": 1, "b": "w"}},\n {{"a": 2.5, "b": {second}}}, {{"b": "z"}}]'
    whole = cells(text, "a.json")
    monkeypatch.setattr(json_tables, "CHUNK_BYTES", 3)
    assert cells(text, "a.json") == whole
    assert whole["a"] == [1, 2.5, None]


@pytest.mark.parametrize("orient", ["split", "columns", "index", "table"])
def test_pandas_layouts_keep_their_index(orient):
    frame = pd.DataFrame({"rock": ["tuff", "marl"], "toc": [2.5, 3.5]}, index=["K1", "K2"])
    assert cells(frame.to_json(orient=orient), "a.json") == {"index": ["K1", "K2"], **frame.to_dict("list")}


def test_a_wrapped_log():
    head = "~V\nVERS. 2.0 :\nWRAP. YES :\n~W\nNULL. -999.25 :\n~C\nDEPT.M :\nGR. :\nSP. :\n~A\n"
    assert cells(f"{head}1.0\n50.5-999.25\n1.5\n61\n-3\n", "a.las") == {
        "DEPT": [1, 1.5],
        "GR": [50.5, 61],
        "SP": [None, -3],
    }


def test_marks_are_kept_or_dropped_as_the_message_says():
    text, step = "d18O\n3.2\n?3.9\n*3.3\n3.1\n3.4\n", {"type": "t_test", "column": "d18O", "mean": 3}
    assert '`marks: {"?": keep}`' in refusal(text, step)
    assert cells(text, marks={"?": "drop", "*": "keep"}) == {"d18O": [3.2, None, 3.3, 3.1, 3.4]}


def test_one_triangle_of_distances_and_some_of_its_rows():
    text = "site,A,B,C,D,E\nA,0\nB,1,0\nC,3,2,0\nD,7,6,4,0\nE,15,14,12,8,0\n"
    step = {"type": "hierarchical", "columns": "A..E", "linkage": "single", "where": "site != 'B'", "figures": True}
    assert last(text, step, source={"distances": True, "id": "site"})["values"]["heights"] == [3, 4, 8]


@pytest.mark.parametrize("after", [{}, {"bbox": [0, 0, 1, 1]}, {"name": "wells"}])
@pytest.mark.parametrize(
    ("east", "named", "crs"),
    [(5.5, None, "EPSG:4326"), (155_000, None, None), (5.5, "urn:ogc:def:crs:EPSG::28992", "EPSG:28992")],
)
def test_geojson_points_place_the_rows(monkeypatch, after, east, named, crs):
    monkeypatch.setattr(json_tables, "CHUNK_BYTES", 10)
    features = [{"geometry": {"type": "Point", "coordinates": [east, 50 + n]}, "properties": {"n": n}} for n in (1, 2)]
    system = {"crs": {"type": "name", "properties": {"name": named}}} if named else {}
    data, _ = read(json.dumps(system | {"features": features} | after), "a.geojson")
    x, y = (data.columns[name].values.tolist() for name in data.sampling.coordinates)
    assert (x, y, data.sampling.crs) == ([east, east], [51, 52], crs)


@pytest.mark.parametrize("member", ["./a.csv", "data//a.csv"])
def test_a_member_is_found_however_its_path_was_stored(member):
    assert cells(zipped({member: "depth,toc\n1,2.5\n2,3.5"}), "a.zip") == TABLE


def test_damage_inside_a_file_is_refused():
    database = sqlite3.connect(":memory:")
    pd.DataFrame(TABLE).to_sql("cores", database)
    whole = zipped({"a.csv": "x\n1\n"})
    for content in (
        database.serialize().replace(b"toc", b"t\xffc"),
        pd.DataFrame(TABLE).to_parquet().replace(b"toc", b"t\xffc"),
        whole[:-6] + b"\xff\xff\0\0" + whole[-2:],  # where its directory starts
    ):
        with pytest.raises(Refusal, match="cannot be"):
            read(content, "a")
    database.close()


def test_one_line_cannot_be_given_two_roles():
    with pytest.raises(Refusal, match="both the names and the units"):
        read("depth,toc\n1,2.5\n2,3.5", header=1, units=1)


def test_a_stray_cell_in_a_sheets_far_corner_is_named_as_the_cause():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["depth", 1, 2])
        sheet.write("XFD1048576", 1)
    with pytest.raises(Refusal, match="Delete stray cells"):
        read(content.getvalue(), "a.xlsx")


def test_a_database_column_that_changes_kind_between_stretches(monkeypatch):
    monkeypatch.setattr("geopipe.sources.formats.databases.STRETCH_ROWS", 2)
    database = sqlite3.connect(":memory:")
    database.executescript("CREATE TABLE t (As_ppm); INSERT INTO t VALUES (1), (NULL), ('<0.5'), (2.5), (3)")
    assert cells(database.serialize(), "a.db") == {"As_ppm": [1, None, "<0.5", 2.5, 3]}
    database.close()
