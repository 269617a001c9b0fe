"""Row numbers do not become names when some rows are left out."""

import numpy as np
import pytest

from tests.views.placed import Figure

ROWS = np.random.default_rng(0).normal(size=(1400, 4)) + np.arange(1400)[:, None] % 2 * 6
GAPPY = np.where(np.arange(1400)[:, None] == 5, np.nan, ROWS)


@pytest.mark.parametrize("view", ["heatmap", "clusters"])
@pytest.mark.parametrize(
    ("load", "x"),
    [
        ("data $x; keep where (not (id in ['1', '2']))", ROWS),
        ("data $x sample=1300", ROWS),
        ("data $x", GAPPY),
    ],
    ids=["keep", "sample", "empty row"],
)
def test_a_crowded_view_names_no_row_number(load, x, view):
    figure = Figure(f"{load}; cluster kmeans c=2; view {view}", x=x)
    words = {word.strip(",") for text in figure.texts for word in text.split()}
    assert len({word for word in words if word.isdigit() and int(word) > 100}) <= 2  # the sizes


def test_row_numbers_that_r_wrote_down_are_not_named_as_typical(tmp_path):
    lines = [f'"{row}",{row % 7},{row % 11}' for row in range(1, 151)]
    (path := tmp_path / "r.csv").write_text("\n".join(['"","a","b"', *lines]))
    assert "Typical" not in Figure(f'data "{path}"; cluster ward c=2; view heatmap').text
    path.write_text("\n".join(["patient,a,b", *lines]))
    assert "Typical" in Figure(f'data "{path}"; cluster ward c=2; view heatmap').text
