import datetime
import io
import json
import random
import subprocess
import sys

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

from clang_dsl.decoding import decode
from clang_dsl.errors import CdotError
from tests.data.reading import assert_same, load, load_value, refusal, told, written

COLUMNS = {
    "name": ["007", "NA", "c"],
    "x": [1.234, None, 3.5],
    "n": [4, 9, 2],
    "ok": [True, False, True],
}
FRAME = pd.DataFrame(COLUMNS)
RECORDS = [dict(zip(COLUMNS, row, strict=True)) for row in zip(*COLUMNS.values(), strict=True)]
ROWS = [list(COLUMNS), *(list(record.values()) for record in RECORDS)]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


SOURCES = {
    "pandas": lambda: load_value(FRAME),
    "pandas index": lambda: load_value(FRAME.set_index("name")),
    "pandas nullable": lambda: load_value(FRAME.convert_dtypes()),
    "pandas categorical": lambda: load_value(FRAME.astype({"name": "category"})),
    "polars": lambda: load_value(pl.DataFrame(COLUMNS)),
    "arrow": lambda: load_value(pa.table(COLUMNS)),
    "columns": lambda: load_value(COLUMNS),
    "records": lambda: load_value(RECORDS),
    "rows": lambda: load_value(ROWS),
    "parquet": lambda: load(FRAME.to_parquet(), "t.parquet"),
    "parquet index": lambda: load(
        FRAME.set_index("name").rename_axis(None).to_parquet(), "t.parquet"
    ),
    "json": lambda: load(json.dumps(RECORDS, indent=1), "t.json"),
    "json lines": lambda: load("\n".join(map(json.dumps, RECORDS)), "t.jsonl"),
    "json wrapped": lambda: load(json.dumps({"count": 3, "items": RECORDS}), "t.json"),
    "json split": lambda: load(FRAME.to_json(orient="split"), "t.json"),
    "excel": lambda: load(workbook(Data=ROWS), "t.XLSX"),
    "excel at B3": lambda: load(
        workbook(Cover=[["Report"]], Data=[["Title"], [], *([None, *r] for r in ROWS)]), "t.xlsx"
    ),
}


@pytest.mark.parametrize("source", SOURCES)
def test_every_format_gives_what_the_csv_gives(source):
    table = SOURCES[source]()
    assert_same(table, load(FRAME.to_csv(index=False)))
    assert (table.features, list(table.columns["ok"])) == (["x", "n"], ["true", "false", "true"])


def test_sheets_by_name_or_number():
    book = workbook(First=ROWS, Second=[["day", "v"], [datetime.date(2024, 1, 2), 5]])
    assert 'sheet "First" (sheet= chooses Second)' in told(written(book, "t.xlsx"))[1]
    for sheet in ("second", "2"):
        assert list(load(book, "t.xlsx", sheet=sheet).ids) == ["2024-01-02"]
    assert "did you mean Second?" in refusal(book, "t.xlsx", sheet="Secnd")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    assert ".[excel]" in refusal(workbook(Data=ROWS), "t.xlsx")


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet", "t.npy", "t.json", "t.phy", "t.fa"])
def test_a_file_that_is_not_what_its_name_says(name):
    assert name in refusal("x,y\n1,2\n", name)


def test_arrays():
    array = np.array([[1.0, 2], [3, -40], [4, 4]])
    assert np.isnan(load_value(array, na=["-40"]).values[1, 1]) and array[1, 1] == -40
    for data in (load(npy(np.asfortranarray(array)), "t.npy"), load_value(array.tolist())):
        assert data.given_ids is None and data.values.tolist() == array.tolist()
    assert (
        load_value(np.array([[0, 2, 3], [2, 0, 4], [3, 4, 0]]), row_names=list("abc")).ids[2] == "c"
    )
    assert "pickle" in refusal(npy(np.array([{}], dtype=object)), "t.npy")


def test_nested_records_and_vectors_become_columns():
    table = load_value([{"id": 2**60 + i, "at": {"x": i / 2}, "v": [i * i, 0.5]} for i in range(4)])
    assert (table.features, table.ids[1]) == (["at.x", "v_1", "v_2"], str(2**60 + 1))


def test_a_filtered_frame_keeps_its_labels():
    assert list(load_value(pd.DataFrame({"x": [1.5, 2, 9]})[1:]).ids) == ["1", "2"]


def test_graphs_and_sparse_matrices():
    graph = nx.DiGraph([(1, 2, {"weight": 3, "sort": "u"}), (2, 3)])
    data = load_value(graph)
    assert (list(data.ids), data.edges.weights.tolist(), data.edges.directed) == (
        list("123"),
        [3, 1],
        True,
    )
    adjacency = nx.to_scipy_sparse_array(nx.path_graph(5))
    with pytest.raises(CdotError, match="adjacency"):
        load_value(adjacency)
    assert load_value(adjacency, kind="similarity").edges.targets.tolist() == [1, 2, 3, 4]
    assert load_value(sparse.csr_array([[1, 0, 2], [0, 3, 0]]), transpose=True).n == 3


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (5, "not data"),
        ([], "no objects"),
        ([[1, 2], [3]], "row 2 has 1"),
        ({"a": [1], "b": [1, 2]}, "column b has 2"),
        (np.zeros((2, 2, 2)), "shape"),
        (np.array([[1, np.inf], [2, 3], [1, 1]]), "row 1, column column2"),
        (pd.DataFrame({"x": []}), "no rows"),
    ],
)
def test_values_that_are_not_data(value, cause):
    with pytest.raises(CdotError, match=cause):
        load_value(value)


def test_any_text_decodes():
    rng = random.Random(0)
    for _ in range(200):
        text = "".join(
            chr(rng.randrange(1, rng.choice([128, 0xD000]))) for _ in range(rng.randrange(9))
        )
        assert decode(text.encode(), "t") == (text, "utf_8")
        assert decode(text.encode("utf-8-sig"), "t").text == text
    for text in ("é", "a,€", "Müller;Straße"):
        assert decode(text.encode("cp1252"), "t") == (text, "cp1252")
        assert decode(text.encode("utf-16"), "t") == (text, "utf_16")


@pytest.mark.parametrize(("rows", "loaded"), [(10, "[]"), (60_000, "['pyarrow']")])
def test_a_csv_loads_no_heavy_library(rows, loaded):
    written("name,x\n" + "".join(f"n{i},{i % 7}.5\n" for i in range(rows)))
    script = (
        "import sys; from clang_dsl.data.readers.read import *;"
        "read(Origin('path', 't.csv', 't.csv'), {}, Host(), Path());"
        "print([m for m in ('pyarrow', 'pyarrow.compute', 'pandas', 'scipy') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == loaded
