"""The whole gene-expression job, and the faults that such jobs are known for."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from sklearn.metrics import adjusted_rand_score

import clang_dsl
from clang_dsl import CdotError
from clang_dsl.views.style.theme import LIGHT, channels
from tests.views.painted import Painted
from tests.views.placed import blobs, overlapping

GENES = """
graph genes {
  data "counts.tsv"
  join "samples.csv" axis=columns
  scale log2 offset=1
  keep top 40 by variance
  scale zscore axis=rows
  distance pearson
  cluster average c=4 l=2
  view heatmap annotate=[tissue, age, sex]
  save "modules.csv"
  save "groups.csv" axis=columns
}
"""
SAMPLES = [f"S{number}" for number in range(1, 9)]
SHEET = pd.DataFrame(
    {
        "tissue": ["liver", "brain"] * 4,
        "age": [31, 45, 52, 28, 67, 39, 58, 44],
        "sex": ["NA", "M", "F", "M", "F", "F", "M", "F"],
    },
    index=pd.Index(SAMPLES, name="sample"),
)


@pytest.fixture
def counts(folder):
    rng = np.random.default_rng(0)
    levels = 5 + 2 * rng.normal(size=(4, 8))[np.arange(90) % 4] * rng.uniform(size=(90, 1))
    table = pd.DataFrame(rng.poisson(2**levels), [f"g{row}" for row in range(90)], SAMPLES)
    table.to_csv("counts.tsv", sep="\t", index_label="gene")
    SHEET.iloc[[2, 0, 1, 7, 5, 6, 3, 4]].to_csv("samples.csv")
    return table


def strip(figure, title, sample):
    """The colour of a column's annotation. The strip's title is above its key's."""
    titles = [node for node in figure.nodes.values() if f"<b>{title}</b>" in node["label"]]
    y = max(figure.at(node["name"])[1] for node in titles)
    return figure.colour_at(figure.at(sample)[0], y)


def test_the_genes_script_agrees_with_pandas_and_scipy(counts):
    result = clang_dsl.run(GENES)
    logs = np.log2(counts + 1)
    kept = logs[logs.index.isin(logs.var(axis=1).nlargest(40).index)]
    scores = kept.sub(kept.mean(axis=1), axis=0).div(kept.std(axis=1, ddof=0), axis=0)
    assert result.ids == list(kept.index)
    for values, labels, count in ((scores, result.labels, 4), (scores.T, result.column_labels, 2)):
        linkage = hierarchy.linkage(values, "average", "correlation")
        assert adjusted_rand_score(hierarchy.fcluster(linkage, count, "maxclust"), labels) == 1


def test_the_saved_tables_agree_with_the_picture(counts):
    figure = Painted(GENES)
    genes, samples = (pd.read_csv(f"{it}.csv").sort_values("order") for it in ("modules", "groups"))
    assert list(genes.id) == figure.from_top() and list(samples.id) == figure.from_left(SAMPLES)
    bars = [figure.colour_at(-7, figure.at(gene)[1]) for gene in genes.id]
    assert bars == [LIGHT.palette[number - 1] for number in genes.cluster]
    bars = [strip(figure, "Column cluster", sample) for sample in samples.id]
    assert adjusted_rand_score(bars, samples.cluster) == 1


def test_annotations_are_matched_by_name_and_have_keys(counts):
    figure = Painted(GENES)
    for column in ("tissue", "sex"):
        expected = [figure.key(value) for value in SHEET[column].replace("NA", "missing")]
        assert [strip(figure, column, sample) for sample in SAMPLES] == expected
    assert strip(figure, "sex", "S1") == LIGHT.grey
    assert all(figure.texts.count(title) == 2 for title in SHEET) and "z-score" in figure.texts
    assert {"40", "60"} <= set(figure.texts)  # the ticks of the bar for age
    assert not overlapping(figure.text_boxes())


def test_rows_are_annotated_too(counts):
    script = 'data "counts.tsv" transpose=true; join "samples.csv"; cluster ward c=2\n'
    figure = Painted(script + "view heatmap annotate=[tissue, age]")
    assert [figure.cell(it, "tissue") for it in SAMPLES] == [figure.key(it) for it in SHEET.tissue]
    assert {"tissue", "age", "40", "60"} <= set(figure.texts)


def test_a_join_that_matches_nothing_shows_both_spellings(counts):
    counts.rename(columns=lambda name: f"S-{name[1:]}").to_csv("counts.tsv", sep="\t")
    SHEET.rename(index=lambda name: f"S.{name[1:]}").to_csv("samples.csv")
    with pytest.raises(CdotError) as caught:
        clang_dsl.run(GENES)
    assert "S-1" in str(caught.value) and "S.1" in str(caught.value)


def test_a_constant_row_is_named_with_its_cure():
    table = pd.DataFrame([[1, 2, 3], [5, 5, 5], [3, 1, 2], [2, 4, 1]], ["g6", "g7", "g8", "g9"])
    with pytest.raises(CdotError, match=r"(?s)g7.*constant.*keep where \(variance > 0\)"):
        clang_dsl.run("data $x; distance pearson; cluster average c=2", x=table.add_prefix("s"))


def test_a_square_table_is_never_taken_for_features(folder):
    Path("d.csv").write_text(",a,b,c\na,0,1,2\nb,1,0,4\nc,2,4,0\n")
    assert clang_dsl.run('data "d.csv"; cluster single c=1').linkage[:, 2].tolist() == [1, 2]
    Path("s.csv").write_text(",a,b,c\na,100,80,20\nb,80,100,40\nc,20,40,100\n")
    with pytest.raises(CdotError, match="kind=similarity"):
        clang_dsl.run('data "s.csv"; cluster single c=1')


@pytest.mark.parametrize("view", ["dendrogram", "tree", "heatmap", "scatter", "clusters"])
def test_thirteen_clusters_keep_their_own_colours_in_every_view(view):
    script = f"data $x truth=g; cluster ward c=13; view {view}"
    colours = LIGHT.palette[:13]
    whole = clang_dsl.run(script, x=blobs(52, 13)).dot
    assert all(colour in whole for colour in colours)
    second = clang_dsl.run(script + " where (cluster == 2)", x=blobs(52, 13)).dot
    assert [colour for colour in colours if colour in second] == [colours[1]]
    points = np.array([channels(colour) for colour in colours])
    assert np.sort(np.linalg.norm(points[:, None] - points, axis=2))[:, 1].min() > 40


def test_tied_heights_still_give_the_clusters_asked_for():
    figure = Painted("data $x; cluster single c=2", x=pd.DataFrame({"x": [0.0, 1, 2, 3]}))
    assert set(figure.result.labels) == {1, 2} and {"Cluster 1", "Cluster 2"} <= set(figure.texts)
    assert any("tie" in message for message in figure.result.messages)


@pytest.mark.parametrize("view", ["dendrogram", "tree", "tree root=midpoint", "heatmap"])
def test_a_chained_tree_draws(view):
    chain = pd.DataFrame({"x": np.cumsum(np.arange(2500) + 1.5)})
    svg = clang_dsl.run(f"data $x; cluster single c=2; view {view}", x=chain).render("svg")
    assert b"2,500" in svg and b"n = 2,499" in svg


def test_a_tree_that_cannot_fit_is_refused_with_alternatives():
    values = np.random.default_rng(0).normal(size=(200_000, 2))
    with pytest.raises(CdotError, match=r"(?s)200,000 objects.*GB.*kmeans"):
        clang_dsl.run("data $x; cluster average c=3", x=values)


def test_an_outlier_does_not_take_a_cluster():
    points = np.r_[np.arange(80) % 4 * 10 + np.linspace(0, 1, 80), 500.0]
    figure = Painted("data $x; cluster average c=4 min_size=10", x=pd.DataFrame({"x": points}))
    assert np.bincount(figure.result.labels).tolist() == [1, 20, 20, 20, 20]
    assert figure.branches["81"][2]["color"] == LIGHT.grey and "No cluster" in figure.texts


def test_reordered_names_join_and_short_ones_do_not():
    result = clang_dsl.run(
        'data ["John Smith", "Smith, John", "JOHN SMITH", "IBM", "BMW"]\n'
        "distance fuzzy; cluster complete height=0.2"
    )
    assert result.labels.tolist() == [1, 1, 1, 2, 3]
    assert result.table["medoid"].tolist() == ["John Smith"] * 3 + ["IBM", "BMW"]


def test_alignment_gaps_are_not_differences(folder):
    Path("a.fasta").write_text(">one\nAC-T\n>two\nACGA\n")
    result = clang_dsl.run('data "a.fasta"; distance hamming; cluster single c=1')
    assert result.linkage[0, 2] == pytest.approx(1 / 3)


def test_golubs_samples_part_as_published(reference):
    figure = Painted(
        f'data "{reference}/data/golub.tsv.gz"\n'
        f'join "{reference}/data/golub.labels.csv" axis=columns\n'
        "keep top 200 by variance; distance pearson; cluster average c=4 l=2\n"
        "view heatmap annotate=[class]"
    )
    classes = [strip(figure, "class", sample) for sample in figure.result.column_ids]
    assert classes == [figure.key(sample[:3]) for sample in figure.result.column_ids]
    assert adjusted_rand_score(classes, figure.result.column_labels) == pytest.approx(
        0.893, abs=1e-3
    )
    assert f"named: {len(figure.objects)} of 200" in figure.text
    assert figure.page.height < 800 and not overlapping(figure.text_boxes())


def test_known_classes_of_the_columns_are_scored(counts):
    script = 'data "counts.tsv"; join "samples.csv" axis=columns truth=tissue; cluster ward c=4'
    result = clang_dsl.run(f"{script} l=2")
    expected = adjusted_rand_score(SHEET.tissue, result.column_labels)
    assert result.scores["column_ari"] == pytest.approx(expected)
    assert "column_ari" not in clang_dsl.run(script).scores


def test_a_named_clustering_is_drawn_as_its_labels_would_be():
    frame = pd.DataFrame({"x": [0, 1, 5, 6, 20, 21, 40.0], "y": [3, 1, 4, 1, 5, 9, 2.0]})
    view = "cluster ward c=2; view heatmap annotate=[means] where (x > 0)"
    labels = clang_dsl.run("data $x; cluster kmeans c=3", x=frame).labels
    named = clang_dsl.run(f"data $x; cluster kmeans c=3 as means; {view}", x=frame)
    column = frame.assign(means=[f"group {label}" for label in labels])
    plain = clang_dsl.run(f"data $x; {view}", x=column)
    colours = [set(re.findall(r"#[0-9a-f]{6}", it.dot)) for it in (named, plain)]
    assert "<b>means</b>" in named.dot and colours[0] == colours[1]
