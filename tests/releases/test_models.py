"""A model that a release saved places the same rows in the same way, in every later release."""

import csv
from pathlib import Path

import pytest

import clang_dsl

MODELS = sorted(Path(__file__).parent.glob("*/*.model"))


@pytest.mark.parametrize("path", MODELS, ids=lambda it: f"{it.parent.name}/{it.stem}")
def test_a_stored_model_gives_the_stored_table(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    table = clang_dsl.run(f'data "new.csv"; cluster like "{path.name}"').render("csv").decode()
    stored = path.with_suffix(".csv").read_text("utf-8")
    for new, old in zip(*(csv.DictReader(it.splitlines()) for it in (table, stored)), strict=True):
        for name, cell in old.items():
            is_share = name.startswith("membership")
            assert float(new[name]) == pytest.approx(float(cell)) if is_share else new[name] == cell


def test_there_are_stored_models():
    assert len(MODELS) >= 5
