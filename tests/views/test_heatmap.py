"""`view heatmap`."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

import clang_dsl
from clang_dsl.views.heatmap.bands import Bands
from clang_dsl.views.heatmap.grid import grid_of
from clang_dsl.views.style.colormaps import diverging, sequential
from clang_dsl.views.style.colour_range import usual_range
from clang_dsl.views.style.theme import LIGHT, lightness
from tests.views.painted import Painted
from tests.views.placed import overlapping

CASES = Path(__file__).parents[1] / "cases"
HEATMAP = "data $x kind=table; cluster average c=3 l=2; view heatmap"


def table_of(values):
    return pd.DataFrame(values).rename(index="r{}".format, columns="c{}".format)


def grid(script, **parameters):
    clustering = clang_dsl.run(script, **parameters).state.current.clustering
    return grid_of(clustering, LIGHT)


def blocks(bands):
    return np.split(bands.order, bands.starts[1:-1])


def topics(documents=300, words=240):
    """Counts in which document i favours the words j with j % 3 == i % 3."""
    alike = np.arange(documents)[:, None] % 3 == np.arange(words) % 3
    return sparse.csr_array(np.random.default_rng(0).poisson(np.where(alike, 0.4, 0.01)))


@pytest.mark.parametrize("method", ["average c=3 l=2", "kmeans c=3", "nj c=2"])
@pytest.mark.parametrize("low", [-1, 0])
def test_every_cell_shows_its_value(method, low):
    table = table_of(np.random.default_rng(0).integers(0, 5, (12, 7)) / 2 + low)
    table.iloc[3, 2] = np.nan
    figure = Painted(f"data $x kind=table; cluster {method}; view heatmap", x=table)
    colours = diverging(LIGHT, 1) if low else sequential(LIGHT, 0, 2)
    shown = [[figure.cell(row, column) for column in table] for row in table.index]
    assert shown == colours.paint(table.to_numpy()).tolist()
    assert figure.key("missing") == figure.cell("r3", "c2") == LIGHT.grey


def test_neighbouring_cells_overlap_so_that_no_seam_shows():
    table = table_of(np.random.default_rng(0).uniform(size=(8, 5)))
    figure = Painted("data $x; cluster average c=1; view heatmap", x=table)
    rows, columns = figure.from_top(), figure.from_left(table)
    spots = np.array([[(figure.at(c)[0], figure.at(r)[1]) for c in columns] for r in rows])
    pairs = [(spots[1:], spots[:-1]), (spots[:, 1:], spots[:, :-1])]
    for a, b in np.concatenate([np.stack(pair, 2).reshape(-1, 2, 2) for pair in pairs]):
        near_a, near_b = (figure.colours_at(*(a + share * (b - a))) for share in (0.4, 0.6))
        assert near_a[-1] in near_b or near_b[-1] in near_a


@pytest.mark.parametrize("outliers", [1, 6])
def test_an_extreme_cell_or_row_does_not_flatten_the_colours(outliers):
    table = table_of(np.random.default_rng(0).normal(size=(20, 6)))
    table.iloc[0, :outliers] = 1000
    figure = Painted(HEATMAP, x=table)
    assert len({figure.cell(row, "c1") for row in table.index}) > 10
    assert "take the end colour" in figure.text


def test_the_usual_range():
    assert usual_range(np.arange(1000.0)) == (0, 999)
    assert usual_range(np.array([np.nan])) == usual_range(np.zeros(9)) == (0, 1)
    assert usual_range(np.r_[np.zeros(999), 7]) == (0, 7)
    assert usual_range(np.array([-1e308, 1e308, 0, 1e308, -1e308, 1])) == (-1e308, 1e308)


@pytest.mark.parametrize("seed", range(20))
def test_bands_cover_the_objects_and_stay_within_clusters(seed):
    rng = np.random.default_rng(seed)
    n, most = rng.integers(1, 500), rng.integers(1, 100)
    labels = rng.integers(6, size=n)
    bands = Bands.of(labels.argsort(), labels, most)
    assert sorted(np.concatenate(blocks(bands))) == list(range(n))
    assert all(len(set(labels[rows])) == 1 for rows in blocks(bands))
    assert len(bands.sizes) <= most + 6 and bands.is_pooled == (n > most and bands.sizes.max() > 1)


def test_a_large_matrix_is_binned_by_means_and_says_so():
    values = np.random.default_rng(0).normal(size=(900, 800))
    values[::7, ::5] = np.nan
    script = 'data $x; cluster by (id < "5"); view heatmap'
    found = grid(script, x=values)
    rows, columns = blocks(found.rows)[3], blocks(found.columns)[-1]
    means = np.nanmean(values[np.ix_(rows, columns)], axis=0)
    assert found.values[3, -1] == pytest.approx(means.mean())
    assert "of the 900 rows and" in found.notes[0] and "of the 800 columns" in found.notes[0]


def test_twenty_thousand_rows_stay_under_five_megabytes():
    values = np.random.default_rng(0).normal(size=(20_000, 100))
    table = pd.DataFrame(values).add_prefix("sample_number_").assign(g=np.arange(20_000) % 40)
    script = "data $x ignore=[g]; cluster by (g); view heatmap"
    svg = clang_dsl.run(script, x=table).render("svg")
    assert len(svg) < 5e6 and b"Binned" in svg


def test_styled_rows_are_named_when_not_all_fit():
    table = table_of(np.random.default_rng(0).normal(size=(300, 4)))
    figure = Painted(HEATMAP + '; style nodes where (id in ["r7", "r8"]) [color=red]', x=table)
    assert list(figure.objects) == ["r7", "r8"] and "named: 2 of 300" in figure.text


def test_crowded_rows_fit_a_page_unless_a_font_size_asks_for_every_name():
    table = table_of(np.random.default_rng(0).normal(size=(200, 12)))
    figure = Painted(HEATMAP, x=table)
    assert figure.page.height < 800 and not overlapping(figure.text_boxes())
    assert f"named: {len(figure.objects)} of 200" in figure.text
    tooltips = {node.get("tooltip", "").partition(":")[0] for node in figure.nodes.values()}
    assert set(table.index) <= tooltips
    assert len(Painted(HEATMAP + "; node [fontsize=6]", x=table).objects) == 200


@pytest.mark.parametrize("low", [1e-7, 1e5, 1e6, -1e13])
def test_long_ticks_and_many_keys_do_not_overlap(low):
    table = table_of(low * np.random.default_rng(0).uniform(1, 9, (30, 3)))
    table = table.assign(site=[f"hospital {row}" for row in range(30)], dose=table.c0 / 7 + 1e7)
    script = "data $x ignore=[dose]; cluster ward c=2; view heatmap annotate=[site, dose]"
    assert not overlapping(Painted(script, x=table).text_boxes())


def test_column_names_whose_letters_join_are_never_turned():
    table = table_of(np.random.default_rng(0).normal(size=(6, 30))).add_prefix("القاهرة")
    figure = Painted(HEATMAP, x=table)
    assert set(table) <= set(figure.texts) and not overlapping(figure.text_boxes())


def test_without_features_the_distances_are_drawn():
    points = np.random.default_rng(0).normal(size=(300, 2))
    distances = cdist(points, points)
    found = grid("data $x; cluster average c=3", x=distances)
    expected = [
        [distances[np.ix_(a, b)].mean() for b in blocks(found.rows)[:9]] for a in blocks(found.rows)
    ]
    assert found.values[:, :9] == pytest.approx(np.array(expected))
    figure = Painted("data names; cluster kmedoids c=3; view heatmap")
    assert "edit distance" in figure.texts and len(figure.objects) == 11


def test_a_graph_shows_its_adjacency():
    found = grid("a -- b [weight=3]; b -- c; c -- d [weight=2]; cluster spectral c=2")
    back = np.argsort(found.rows.order)
    expected = [[0, 3, 0, 0], [3, 0, 1, 0], [0, 1, 0, 2], [0, 0, 2, 0]]
    assert found.values[np.ix_(back, back)].tolist() == expected


@pytest.mark.parametrize("method", ["itcc c=3 l=3", "itcc c=3 l=12", "gpcc c=3", "kmeans c=3"])
def test_sparse_blocks_show_their_density(method):
    counts, script = topics(), f"data $x; cluster {method}; view heatmap"
    dense, found = counts.toarray(), grid(script, x=counts)
    expected = [
        [100 * (dense[np.ix_(rows, columns)] > 0).mean() for columns in blocks(found.columns)]
        for rows in blocks(found.rows)
    ]
    assert found.values == pytest.approx(np.array(expected)) and len(expected) == 3
    assert not overlapping(Painted(script, x=counts).text_boxes())


def test_a_few_sparse_rows_are_named_one_by_one():
    figure = Painted("data $x; cluster itcc c=3 l=3; view heatmap", x=topics(documents=12))
    assert len(figure.objects) == 12 and not overlapping(figure.text_boxes())


def test_a_sparse_matrix_too_large_to_fill_in_is_drawn():
    rows = np.arange(3000)
    counts = sparse.csr_array((np.ones(3000), (rows, rows % 3)), shape=(3000, 100_000))
    figure = Painted('data $x; cluster by (id < "2"); view heatmap', x=counts)
    assert "of the 100,000 columns" in figure.text


def test_classic3_reads_as_three_topics(reference):
    data = reference / "data"
    figure = Painted(
        f'data "{data}/classic3.mtx.gz" column_names="{data}/classic3.terms.txt"\n'
        "cluster gpcc c=3; view heatmap"
    )
    assert {"library", "boundary", "patients"} <= set(figure.texts)
    assert not overlapping(figure.text_boxes()) and figure.page.width < 900


def test_numeric_strips_darken_with_the_value_and_codes_get_keys():
    table = table_of(np.random.default_rng(0).normal(size=(9, 3)))
    table = table.assign(age=np.arange(9) * 10.5, batch=np.arange(9) % 2 + 101)
    script = "data $x ignore=[age, batch]; cluster ward c=2; view heatmap annotate=[AGE, batch]"
    figure = Painted(script, x=table)
    shades = [lightness(figure.cell(row, "age")) for row in table.index]
    assert shades == sorted(set(shades), reverse=True)
    assert [figure.cell(row, "batch") for row in table.index] == [
        figure.key(n) for n in table.batch
    ]


def test_an_unknown_annotation_gets_a_suggestion():
    with pytest.raises(clang_dsl.CdotError, match="species"):
        _ = clang_dsl.run("data iris; cluster ward c=3; view heatmap annotate=[specie]").dot


def test_a_binned_strip_gives_each_category_its_true_share():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(6000, 3))).add_prefix("v")
    table["kind"] = rng.choice(["common", "fewer", "rare"], 6000, p=[0.7, 0.25, 0.05])
    script = "data $x ignore=[kind]; cluster kmeans c=3; view heatmap annotate=[kind]"
    figure = Painted(script, x=table)
    (x, _), shares = figure.at("kind"), table.kind.value_counts(normalize=True)
    spots = np.c_[rng.uniform(x - 6.5, x + 6.5, 1500), rng.uniform(-400, 0, 1500)]
    spots[:, 1] += max(
        corners[:, 1].max() for fill, corners in figure.shapes if fill == figure.key("rare")
    )
    seen = pd.Series([(figure.colours_at(*it) or [None])[-1] for it in spots]).value_counts()
    seen = seen[[figure.key(kind) for kind in shares.index]]
    assert (seen / seen.sum()).to_numpy() == pytest.approx(shares.to_numpy(), abs=0.03)


def test_long_names_lose_what_they_share():
    figure = Painted(f'data "{CASES}/long-names.txt"; cluster average c=2; view heatmap')
    assert {"ctl_1", "ctl_2", "trt_1", "trt_2"} <= set(figure.texts)


def test_a_directed_graphs_cells_keep_their_direction_and_loops():
    script = "digraph { a -> b [weight=3]; b -> b; c -> d; d -> c [weight=2]; cluster leiden }"
    found = grid(script)
    back = np.argsort(found.rows.order)
    expected = [[0, 3, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1], [0, 0, 2, 0]]
    assert found.values[np.ix_(back, back)].tolist() == expected


def test_consensus_is_whole_within_plain_clusters_and_none_between_them():
    points = np.repeat([[0.0, 0], [50, 50]], 10, axis=0) + np.random.default_rng(0).random((20, 2))
    clustering = clang_dsl.run("data $x; cluster kmeans c=2", x=points).state.current.clustering
    found = grid_of(clustering, LIGHT, cells="consensus")
    assert found.values.tolist() == np.kron(np.eye(2), np.ones((10, 10))).tolist()
