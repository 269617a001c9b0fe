"""`view lines`, and series in heat maps."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import clang_dsl
from clang_dsl.interpreter.commands.figure import figure_of
from clang_dsl.render.items import Path as Line
from clang_dsl.views.style.theme import LIGHT
from tests.views.painted import Painted
from tests.views.placed import overlapping

CASES = Path(__file__).parents[1] / "cases"
HOURS = ["h0", "h2", "h4", "h8", "h12", "h24"]
COURSE = f'data "{CASES}/timecourse.csv"'


def years(rows, columns):
    rng = np.random.default_rng(0)
    trends = np.arange(rows)[:, None] % 2 * np.linspace(0, 9, columns)
    values = 50 + trends + rng.normal(size=(rows, columns))
    return pd.DataFrame(values, columns=[str(1801 + it) for it in range(columns)])


def lines(script, pen, **parameters):
    """The corners of the lines of this width."""
    panel = figure_of(clang_dsl.run(script, **parameters).state).panel
    found = [it for it in panel.items if isinstance(it, Line) and it.paint.width == pen]
    return [np.array(it.points) for it in found if it.paint.stroke != LIGHT.grid], panel


@pytest.mark.parametrize("method", ["kmeans", "average", "fcm"])
def test_a_series_gets_lines_by_default(method):
    figure = Painted(f"{COURSE}; cluster {method} c=2")
    assert {"mean", "h0", "h24", "g1", "g4"} <= set(figure.texts)
    assert not overlapping(figure.text_boxes())


def test_means_are_of_all_members_on_one_scale_and_keep_their_shape():
    table = years(700, 5).rename(columns={"1805": "1812"})
    script = "data $x; scale zscore; cluster kmeans c=2"
    means, panel = lines(script, 2, x=table)
    expected = table.groupby(clang_dsl.run(script, x=table).labels).mean().to_numpy()
    assert np.corrcoef(np.array(means)[:, :, 1].ravel(), expected.ravel())[0, 1] == pytest.approx(1)
    assert np.diff(means[0][:, 0]) / np.diff(means[0][:, 0])[0] == pytest.approx([1, 1, 1, 8])
    assert len(lines(script, 0.6, x=table)[0]) == 300 and "random 150" in " ".join(panel.notes)


def test_a_gap_breaks_a_styled_line():
    table = years(30, 7)
    table.iloc[4, 3] = np.nan
    pieces, _ = lines('data $x; cluster kmeans c=2; "5" [penwidth=1.7]', 1.7, x=table)
    assert [len(piece) for piece in pieces] == [3, 3]


@pytest.mark.parametrize("view", ["lines", "heatmap"])
@pytest.mark.parametrize("size", ["", '; width="89mm"'])
def test_many_columns_get_thinned_round_labels(view, size):
    figure = Painted(f"data $x; cluster ward c=2; view {view}{size}", x=years(20, 200))
    assert "1900" in figure.texts and "1901" not in figure.texts
    assert not overlapping(figure.text_boxes())


@pytest.mark.parametrize(
    ("rest", "in_order"),
    [("; view heatmap", True), ("; view heatmap order=tree", False), (" l=2; view heatmap", False)],
)
def test_a_heat_map_keeps_a_series_in_order_and_saves_that_order(folder, rest, in_order):
    figure = Painted(f'{COURSE}; cluster average c=2{rest}; save "c.csv" axis=columns')
    assert (figure.from_left(HOURS) == HOURS) == in_order
    assert list(pd.read_csv("c.csv").sort_values("order").id) == figure.from_left(HOURS)


def test_any_columns_can_keep_the_datas_order():
    names = ["sepal_length", "sepal_width", "petal_length", "petal_width"]
    figure = Painted("data iris; cluster ward c=3 l=2; view heatmap order=data")
    assert figure.from_left(names) == names
