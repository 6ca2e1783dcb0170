import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import CLASSIC, last, refusal, run

EXPORT = {"id": "out", "type": "export"}


def exported(data, *steps, **options):
    done = run(data, *steps, EXPORT, **options)
    assert not done.problems, done.problems
    return done.files["tables/out.csv"].decode("utf-8-sig").splitlines()


def test_recode_merges_spellings_and_extracts_numbers():
    text = "rock,dip\nBasalt,61S\nbasalt,80N\ntuff,vertical\n"
    merge = {"type": "recode", "column": "rock", "map": {"basalt": "lava", "tuff": None}}
    extract = {"type": "recode", "column": "dip", "extract": r"(\d+)", "name": "angle"}
    assert exported(text, merge, extract) == ["rock,dip,angle", "lava,61S,61", "lava,80N,80", ",vertical,"]
    assert last(text, extract, {"type": "describe", "columns": "angle"})["values"]["angle"]["mean"] == 70.5


def test_a_pattern_that_never_ends_is_refused():
    step = {"type": "recode", "column": "x", "extract": r"^(a|aa)+$"}
    assert "takes too long" in refusal({"x": ["a" * 80 + "!"]}, step)


@pytest.mark.parametrize("how", ["mean", "median", "sum", "min", "max"])
def test_aggregate_agrees_with_pandas(how):
    frame = pd.read_csv(CLASSIC / "airquality.csv")
    table = run(frame, {"type": "aggregate", "group": "month", "how": how}).table
    np.testing.assert_allclose(table["ozone"], frame.groupby("month")["ozone"].agg(how))


def test_aggregate_minds_scales_and_censoring():
    text = "site,rock,note,flow,Au\na,tuff,x,350,<0.1\na,tuff,y,20,3\nb,lava,z,90,\n"
    source, step = {"columns": {"flow": {"scale": "direction"}}}, {"type": "aggregate", "group": "site"}
    assert exported(text, step | {"columns": ["rock", "note", "flow"]}, source=source)[1:] == [
        "a,tuff,5,2",
        "b,lava,90,1",
    ]
    assert "replace_censored" in refusal(text, step, EXPORT)
    assert last(text, step, {"type": "describe", "columns": "flow"})["n"] == 2
    assert exported(text, step | {"how": "first"})[1] == "a,tuff,x,350,<0.1,2"


@pytest.mark.parametrize("how", ["mean", "median"])
def test_whole_weights_count_as_repeated_rows(how):
    frame = pd.read_csv(CLASSIC / "airquality.csv")[["month", "ozone"]].assign(w=lambda rows: rows.index % 4)
    table = run(frame, {"type": "aggregate", "group": "month", "how": how, "weights": "w"}).table
    np.testing.assert_allclose(
        table["ozone"], frame.loc[frame.index.repeat(frame["w"])].groupby("month")["ozone"].agg(how)
    )
    np.testing.assert_allclose(table["w"], frame.groupby("month")["w"].sum())


def test_extremes_of_censored_cells_are_bounds():
    text = "g,x\na,<5\na,3\nb,<5\nb,5\nc,>5\nc,7\nd,<1\nd,2\ne,\n"
    step = {"type": "aggregate", "group": "g"}
    highest, lowest = ([row.split(",")[1] for row in exported(text, step | {"how": how})[1:]] for how in ("max", "min"))
    assert highest == ["<5", "5", ">7", "2", ""]
    assert lowest == ["<3", "<5", ">5", "<1", ""]


def test_how_takes_patterns_and_names_its_slips():
    text, step = "g,a1,a2,b\nu,1,2,3\nu,3,6,5\n", {"type": "aggregate", "group": "g"}
    assert exported(text, step | {"how": {"A2": "max", "a*": "sum"}})[1] == "u,4,6,4,2"
    assert "no column 'c'" in refusal(text, step | {"how": {"c": "sum"}})
    assert "'max'" in refusal(text, step | {"how": {"b": "maxi"}})


@pytest.mark.parametrize("ends", ["FROM,TO", "depth_top (cm),depth_bottom (cm)", "mFrom,mTo", "Top Depth,Base Depth"])
def test_a_plain_mean_of_unequal_intervals_is_refused(ends):
    text, step = f"hole,{ends},Cu,w\nA,0,1,4,1\nA,1,4,0,3\n", {"type": "aggregate", "group": "hole"}
    assert "`composite`" in refusal(text, step)
    assert exported(text, step | {"weights": "w"})[1] == "A,0,4,1,4,2"
    assert exported(text, step | {"how": {"Cu": "max"}})[1] == "A,4,2"
    assert exported(text.replace("A,1,4", "A,1,2"), step | {"columns": "Cu"})[1] == "A,2,2"


@pytest.mark.parametrize("ends", ["top_temp,bottom_temp", "start,end", "lower,upper"])
def test_other_pairs_are_not_intervals(ends):
    assert exported(f"g,{ends}\nA,0,1\nA,1,4\n", {"type": "aggregate", "group": "g"})[1] == "A,0.5,2.5,2"


def test_a_converted_column_is_not_called_by_its_old_unit():
    steps = {"type": "convert", "columns": "depth_ft", "to": "m"}, {"type": "describe", "columns": "depth_ft"}
    found = last("depth_ft\n100\n200\n300\n", *steps, source={"columns": {"depth_ft": {"unit": "ft"}}})
    assert found["values"]["depth_ft"]["mean"] == pytest.approx(60.96)
    assert "depth_ft" not in found["conclusion"]


def test_pivot_keeps_what_is_constant_and_refuses_repeats():
    step = {"type": "pivot", "key": "id", "names": "role", "columns": "Cu"}
    text = "id,role,batch,Cu\n007,Orig,1,<2\n007,Dup,1,3\n7,Dup,2,5\n"
    assert exported(text, step) == ["id,batch,Cu_Orig,Cu_Dup", "007,1,<2,3", "7,2,,5"]
    assert "lines 4 and 5" in refusal(text + "7,Dup,2,6\n", step)


def test_join_lists_what_it_cannot_match_and_overwrites_nothing():
    step = {"type": "join", "key": "id", "data": {"table": "id,east\nA1,10\nB2,<3"}}
    assert "'b2' and 'B2' differ only in case" in last("id,Cu\nA1,1\nb2,2\n", step)["conclusion"]
    assert exported("id,Cu\nB2,1\nC,2\nB2,3\n", step)[1:] == ["B2,1,<3", "C,2,", "B2,3,<3"]
    assert "Both tables have 'east'" in refusal("id,east\nA1,1\n", step)


def test_interpolate_converts_its_key_and_refuses_another_range():
    step = {"type": "interpolate", "key": "age", "data": {"table": "age,LOI\n1,10\n3,30\n3,50"}}
    assert exported("age\n2\n4\n", step)[1:] == ["2,25", "4,"]
    assert "same unit" in refusal("age\n2000\n4000\n", step)
    step["data"]["columns"] = {"age": {"unit": "ka"}}
    assert exported("age\n2000\n", step, source={"columns": {"age": {"unit": "cal yr BP"}}})[1:] == ["2000,25"]
    assert "m is a length" in refusal("age\n2\n", step, source={"columns": {"age": {"unit": "m"}}})


def test_export_keeps_every_digit_and_every_state():
    text = "x,Au,code,day\n0.1234567890123456,<0.01,007,2024-03-01\n1e-300,BDL,010,\n-100,99.2*,12,2024-03-02\n5,7,1,\n"
    assert exported(text) == text.replace("BDL", "<LOD").splitlines()
    done = run(text, EXPORT | {"format": "xlsx"}, {"id": "p", "type": "export", "format": "parquet"})
    sheet = openpyxl.load_workbook(io.BytesIO(done.files["tables/out.xlsx"])).active
    assert [cell.value for cell in sheet[2]][:3] == [0.1234567890123456, "<0.01", "007"]
    frame = pd.read_parquet(io.BytesIO(done.files["tables/p.parquet"]))
    assert (frame["x"][1], frame["Au"][0], frame["code"][0]) == (1e-300, "<0.01", "007")


def test_phi_converts_known_units():
    steps = ({"type": "phi", "columns": "d"}, {"type": "describe", "columns": "phi_d"})
    values = last({"d": [250, 1000]}, *steps, source={"columns": {"d": {"unit": "µm"}}})["values"]["phi_d"]
    assert (values["mean"], values["original"]["mean"]) == pytest.approx((1, 500))


def test_an_export_is_not_headed_with_a_unit_that_was_converted_away():
    table = "Age (ka),depth_ft,Cu (ppm)\n1500,10,3\n2500,20,4\n"
    steps = [
        {"type": "convert", "columns": "Age (ka)", "to": "Ma"},
        {"type": "convert", "columns": "depth_ft", "to": "m"},
    ]
    done = run(table, *steps, {"type": "export"}, source={"columns": {"depth_ft": {"unit": "ft"}}})
    assert done.files["tables/export.csv"] == b"Age (Ma),depth_m,Cu (ppm)\n1.5,3.048,3\n2.5,6.096,4\n"


def test_a_pivot_loses_no_column_unsaid():
    pivot = {"type": "pivot", "key": "k", "names": "n"}
    assert "named 'a_b_c'" in refusal("k,n,a,a_b\n1,b_c,1,2\n1,c,3,4", pivot | {"columns": ["a", "a_b"]})
    assert "table's own a_x" in last("k,n,a,a_x\n1,x,1,7\n1,y,3,7", pivot | {"columns": "a"})["conclusion"]


def test_parquet_takes_levels_of_which_one_is_censored():
    done = run("g,a\nx,<1\nx,2\ny,3\ny,4", {"type": "export", "format": "parquet", "by": "g"})
    assert pd.read_parquet(io.BytesIO(done.files["tables/export.parquet"]))["a"].tolist() == ["<1", "2", "3", "4"]


def test_each_level_recodes_its_own_ids():
    recode = {"type": "recode", "column": "id", "extract": "-(.)", "name": "tail", "by": "g"}
    done = run("g,id\nx,s-a\ny,s-b\nx,s-c\ny,s-d", recode, {"type": "export", "columns": "tail"})
    assert done.files["tables/export.csv"].split() == [b"tail", b"a", b"b", b"c", b"d"]
