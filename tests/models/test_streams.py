"""`sample=`, many files as one table, and rows that are placed as they stream."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from clang_dsl import CdotError, progress, run
from clang_dsl.apps.cli import status_of
from clang_dsl.data.streams import batches, files
from tests.models.customers import customers

ROLES = "id=customer categorical=[plan, region]"
STEPS = 'derive ratio=(debt / income); scale zscore; cluster fcm c=3 names=["A", "B"]'
FRAME = customers(900)
WRITERS = {
    "parquet": lambda part, path: part.to_parquet(path, index=False, row_group_size=110),
    "csv": lambda part, path: part.to_csv(path, index=False, na_rep="NA"),
    "csv.gz": lambda part, path: part.to_csv(path, index=False, sep=";", decimal=","),
}


@pytest.fixture(autouse=True)
def _small_batches(folder, monkeypatch):
    monkeypatch.setattr(batches, "MOST_ROWS", 128)
    monkeypatch.setattr(batches, "TEXT_BLOCK", 2000)
    monkeypatch.setattr(batches, "HEAD_BYTES", 2000)


@pytest.fixture(params=["as small files", "as large files"])
def _size(request, monkeypatch):
    if request.param == "as large files":
        monkeypatch.setattr(batches, "LARGE_BYTES", 100)
        monkeypatch.setattr(files, "LARGE_BYTES", 100)


def write_parts(ending, frame=FRAME):
    Path("events").mkdir()
    for number, rows in enumerate(np.array_split(np.arange(len(frame)), 3)):
        part = frame.iloc[rows, :: -1 if number == 1 else 1]  # columns go by name
        WRITERS[ending](part, f"events/{number}.{ending}")
    Path("events/_SUCCESS").touch()


def fit():
    return run(f'data $x {ROLES}; {STEPS}; save "m.model"', x=FRAME)


@pytest.mark.usefixtures("_size")
@pytest.mark.parametrize("ending", WRITERS)
def test_a_sample_is_the_same_from_files_and_from_memory(ending):
    write_parts(ending)
    expected = run(f"data $x {ROLES} sample=100; {STEPS}", x=FRAME)
    assert len(set(expected.ids)) == 100
    for source in ("events", f"events/*.{ending}"):
        found = run(f'data "{source}" {ROLES} sample=100; {STEPS}')
        assert found.ids == expected.ids
        np.testing.assert_allclose(found.memberships, expected.memberships)
    assert run(f'data "events" {ROLES} sample=100 seed=1').ids != expected.ids
    assert run(f'data "events" {ROLES}').ids == FRAME.customer.tolist()


def test_a_sample_keeps_row_numbers_and_knows_a_column_that_counts_rows():
    frame = FRAME[["age", "income"]].assign(n=range(1, 901))
    Path("events").mkdir()
    frame[:450].to_parquet("events/a.parquet", index=False)
    frame[450:].to_parquet("events/b.parquet", index=False)
    result = run('data "events" sample=50; cluster kmeans c=2')
    assert result.column_ids == ["age", "income"]
    assert frame.income[np.array(result.ids, int) - 1].tolist() == result.table["income"].tolist()


@pytest.mark.usefixtures("_size")
@pytest.mark.parametrize(
    ("ending", "output"), [("parquet", "csv"), ("csv", "parquet"), ("csv.gz", "csv")]
)
def test_streamed_rows_are_placed_as_in_memory(ending, output):
    write_parts(ending)
    expected = pd.DataFrame(fit().assign(FRAME).table)
    assert not status_of(
        [f"events/*.{ending}", "-e", 'cluster like "m.model"', "-o", f"o.{output}"]
    )
    found = (
        pd.read_csv("o.csv", dtype={"id": str}) if output == "csv" else pd.read_parquet("o.parquet")
    )
    assert list(found) == ["id", "cluster", *list(expected)[-5:]]
    for name in found:
        assert found[name].tolist() == pytest.approx(expected[name].tolist())


def test_more_columns_on_request_and_from_the_names_of_folders():
    fit()
    FRAME.assign(month=["jan", "feb", "mar"] * 300).to_parquet("events", partition_cols=["month"])
    result = run('data "events"; cluster like "m.model"; save "o.csv" columns=[id, month, "inc*"]')
    found = pd.read_csv("o.csv", dtype={"id": str}).sort_values("id")
    assert found.month.tolist() == ["jan", "feb", "mar"] * 300
    assert found.income.tolist() == FRAME.income.tolist()
    assert len(result.labels) == 900  # which reads them into memory
    with pytest.raises(CdotError, match="needs all the rows at once"):
        result.save("o.csv", columns=["silhouette"])


@pytest.mark.usefixtures("_size")
def test_a_late_fault_is_named_and_the_old_output_stays():
    fit()
    faulty = FRAME.astype({"age": object})
    faulty.loc[899, "age"] = "old"
    write_parts("csv", faulty)
    Path("o.parquet").write_text("old")
    with pytest.raises(CdotError, match=r'2\.csv, row 300, column age: "old" is not a number'):
        run('data "events"; cluster like "m.model"; save "o.parquet"')
    FRAME.drop(columns="debt").to_csv("events/2.csv", index=False)
    with pytest.raises(CdotError, match=r"2\.csv lacks debt"):
        run('data "events"; cluster like "m.model"; save "o.parquet"')
    assert Path("o.parquet").read_text() == "old"


def test_progress_is_told_and_an_interruption_loses_nothing():
    fit()
    write_parts("parquet")
    Path("o.parquet").write_text("old")

    def interrupt(task, share):
        if task == "placing rows" and share and share > 0.7:
            raise KeyboardInterrupt

    with progress.listening(interrupt), pytest.raises(KeyboardInterrupt):
        run('data "events"; cluster like "m.model"; save "o.parquet"')
    assert Path("o.parquet").read_text() == "old"
    assert sorted(it.name for it in Path().iterdir()) == ["events", "m.model", "o.parquet"]


def test_assign_streams_a_pattern():
    write_parts("parquet")
    fitted = fit()
    table = pd.read_parquet(io.BytesIO(fitted.assign("events/*.parquet").render("parquet")))
    assert "income" not in table
    np.testing.assert_array_equal(table.cluster, fitted.labels)
