"""Saving as .xlsx and .parquet, read back by other libraries."""

import io
import json

import openpyxl
import pandas as pd
import pytest

from clang_dsl import CdotError, run
from clang_dsl.interpreter.commands.saving import workbook

TEXTS = ["=1+1", "https://example.org", "1e5", "<r>x</r>", "a\x01b", "2024-01-02"]
FRAME = pd.DataFrame(
    {"id": [f"00{n}" for n in range(6)], "x": [0, 1.5, None, 9, 8, 9], "y": [1, 0, 1, 9, 9, 7]}
).assign(note=TEXTS)
SCRIPT = 'data $x id=id\ncluster kmeans c=2 names=["=Low", "High"]'


def test_a_workbook_keeps_text_as_text():
    result = run(SCRIPT, x=FRAME)
    book = openpyxl.load_workbook(io.BytesIO(result.render("xlsx")))
    assert book.sheetnames[:4] == ["members", "clusters", "profiles", "script"]
    members = {column[0].value: column[1:] for column in book["members"].columns}
    assert [cell.value for cell in members["id"]] == FRAME.id.tolist()
    assert [cell.value for cell in members["x"]] == [0, 1.5, None, 9, 8, 9]
    assert [cell.value.replace("_x0001_", "\x01") for cell in members["note"]] == TEXTS
    assert [cell.value for cell in members["cluster"]] == result.labels.tolist()
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    assert [row[1] for row in book["clusters"].values] == ["name", "=Low", "High"]
    assert [row[0] for row in book["script"].values][1:] == SCRIPT.splitlines()
    assert result.render("xlsx") == run(SCRIPT, x=FRAME).render("xlsx")


def test_what_a_sheet_cannot_hold_is_an_error(monkeypatch, folder):
    with pytest.raises(CdotError, match="40,000 characters in note"):
        run(f'{SCRIPT}; save "a.xlsx"', x=FRAME.assign(note="x" * 40_000))
    monkeypatch.setattr(workbook, "MOST_ROWS", 6)
    with pytest.raises(CdotError, match="need 6 rows, and a sheet holds 5"):
        run(f'{SCRIPT}; save "a.xlsx"', x=FRAME)
    assert not list(folder.iterdir())


def test_data_without_profiles_still_gives_a_workbook():
    book = openpyxl.load_workbook(io.BytesIO(run("data names; cluster nj c=2").render("xlsx")))
    assert book["members"].max_row == 12


def test_parquet_holds_the_table():
    result = run(SCRIPT, x=FRAME)
    found = pd.read_parquet(io.BytesIO(result.render("parquet")))
    pd.testing.assert_frame_equal(found, pd.DataFrame(result.table), check_dtype=False)
    assert list(found)[-1] == "cluster_name" and found.id[0] == "000"


def test_cautions_reach_python_and_the_json():
    result = run("data $x; cluster kmeans c=2", x=FRAME.assign(y=FRAME.y * 1000))
    stored = json.loads(result.render("result"))["cautions"]
    assert result.cautions and result.cautions == [it["sentence"] for it in stored]
    assert result.source.source.strip() == result.dot.strip()
