"""What users stored with a release still opens. Each folder here was written by that release."""

import csv
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import clang_dsl
from clang_dsl.apps.cli import status_of

FIRST = Path(__file__).with_name("0.1.0")
MANUAL = re.findall(r"````cdot\n(.*?)````", (FIRST / "manual.md").read_text("utf-8"), re.S)
#: The upgrade steps of the changelog that these scripts need.
UPGRADES = {'names=["1"=': 'names=[(id == "1")='}


def rows_of(text):
    return list(csv.DictReader(text.splitlines()))


def assert_holds(new, old):
    """All that was stored is still there. A later release may add keys."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_holds(new[key], value)
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair)
    else:
        assert new == (pytest.approx(old, rel=1e-3, abs=1e-4) if isinstance(old, float) else old)


def test_the_repls_script_gives_the_stored_result(tmp_path):
    result = clang_dsl.run_file(FIRST / "figure.cdot")
    result.save(tmp_path / "result.json")
    assert_holds(*(json.loads((it / "result.json").read_text()) for it in (tmp_path, FIRST)))
    assert b"Young" in result.render("svg")


def test_a_table_is_saved_with_the_same_leading_columns():
    old = rows_of((FIRST / "table.csv").read_text())
    new = rows_of(clang_dsl.run_file(FIRST / "figure.cdot").render("csv").decode())
    assert list(new[0])[: len(old[0])] == list(old[0])
    for name in ("id", "age", "income", "plan", "cluster", "medoid"):
        assert [row[name] for row in new] == [row[name] for row in old]


def test_a_saved_table_is_read_whole(monkeypatch):
    monkeypatch.chdir(FIRST)
    stored = json.loads(Path("result.json").read_text())
    result = clang_dsl.run('data "table.csv"; cluster by (`cluster`)')
    assert result.ids == stored["ids"]
    assert result.column_ids == ["age", "income"]
    np.testing.assert_array_equal(result.labels, stored["labels"])
    original = rows_of(Path("customers.csv").read_text())
    assert result.table["plan"].tolist() == [row["plan"] for row in original]


def test_a_marked_page_is_fresh_and_is_redrawn_in_place(folder):
    shutil.copytree(FIRST, folder, dirs_exist_ok=True)
    assert status_of(["doc", "--check", "page.md"]) == 0
    page = Path("page.md")
    page.write_text(page.read_text().replace("c=3", "c=2"))
    assert status_of(["doc", "page.md"]) == 0
    text = page.read_text()
    assert text.count("<!-- cdot figure") == 1 and "2 clusters" in text
    assert "Before." in text and text.endswith("After.\n")
    assert Path("page-figure-1.svg").read_bytes() != (FIRST / "page-figure-1.svg").read_bytes()


@pytest.mark.parametrize("script", MANUAL, ids=range(len(MANUAL)))
def test_the_scripts_of_the_first_manual_run(script, monkeypatch):
    monkeypatch.chdir(FIRST)
    for old, new in UPGRADES.items():
        script = script.replace(old, new)
    assert "graph" in clang_dsl.run(re.sub(r"(?m)^\s*save .*$", "", script)).dot
