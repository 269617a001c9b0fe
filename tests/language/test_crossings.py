"""Features that are tested alone elsewhere, used together."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import is_valid_linkage
from scipy.sparse import csr_array

import clang_dsl

ODD = ['a"b', "c\\", "<b>", "&amp;", "chr1:100", "\\N", "007", "\\\\host"]
TYPED = r""""a\"b" "c\\" "<b>" "&amp;" "chr1:100" "\N" 007 "\\host" """.split()
POINTS = pd.DataFrame({"name": ODD, "x": [0, 1, 2, 3, 50, 51, 53, 56], "y": [1.0, 2] * 4})
GAPS = 'data """\nname,x,y\na,,\nb,1,2\nc,2,1\nd,9,8\ne,8,8\n"""\n'


@pytest.mark.parametrize(("row", "typed"), list(enumerate(TYPED)))
def test_any_id_can_be_named_in_a_command(row, typed):
    other = "007" if row < 4 else '"<b>"'

    def run(script):
        return clang_dsl.run(f"data $x; {script}", x=POINTS)

    labels = run(f"mustlink {typed}, {other}; cluster kmeans c=2").labels
    assert labels[row] == labels[ODD.index(other.strip('"'))]
    named = run(f'cluster kmeans init=[{typed}, {other}] names=[{typed}="Mine"]')
    assert json.loads(named.render("result"))["names"][named.labels[row] - 1] == "Mine"
    assert run(f"cluster nj c=2; view tree root={typed}").table["order"][row] in (1, len(ODD))


def test_a_row_with_no_values_is_known_by_its_id():
    result = clang_dsl.run(GAPS + "cluster kmeans init=[d, b] names=[a=Empty, e=Far]")
    assert result.labels.tolist() == [0, 1, 1, 2, 2]
    assert 'a is in no cluster, so none is named "Empty"' in result.messages
    written = json.loads(result.render("result"))
    assert (written["names"][1], written["method"]["options"]["init"]) == ("Far", ["d", "b"])
    with pytest.raises(clang_dsl.CdotError, match="no values cannot be a centre: a"):
        clang_dsl.run(GAPS + "cluster kmeans init=[a, b]")


def test_an_id_that_keep_dropped_is_not_called_unknown():
    with pytest.raises(clang_dsl.CdotError, match='"b" is not among the objects that `keep` left'):
        clang_dsl.run(GAPS + "keep where (x > 1); mustlink b, c")


def test_a_late_join_gives_every_named_clustering_its_truth():
    truth = pd.DataFrame({"name": ODD, "side": list("LLLLRRRR")})
    script = "data $x; cluster kmeans c=2 as a; scale minmax; cluster ward c=8 as b"
    result = clang_dsl.run(f"{script}; join $t truth=side; report comparison", x=POINTS, t=truth)
    table = result.state.host.events[-1]
    assert [row[table.header.index("ari")] for row in table.rows] == [1, 0]


def test_clustering_by_earlier_labels_leaves_strays_in_no_cluster():
    script = "data [1, 2, 3, 21, 22, 23, 99]; cluster single c=2 min_size=2 as a; cluster by (a)"
    assert clang_dsl.run(script).labels.tolist() == [1, 1, 1, 2, 2, 2, 0]


def test_hiding_objects_changes_no_value_that_a_style_reads():
    script = (
        "hub -- {a b c}; a -- b; cluster by (id == 'c'); view clusters where (degree > 1)\n"
        'style nodes [label=f"{id} {degree} of {max(degree)}"]'
    )
    assert set(re.findall(r'"(\w+ \d) of 3"', clang_dsl.run(script).dot)) == {"hub 3", "a 2", "b 2"}


def test_counts_that_a_scaling_filled_in_are_still_words():
    counts = csr_array(np.kron(np.eye(2), np.full((3, 2), 4)) + np.eye(6, 4))
    script = (
        "data $x kind=counts column_names=[cat, dog, oil, gas]; scale zscore; keep where (cat >= 0)"
    )
    result = clang_dsl.run(f"{script}; cluster kmeans c=2; report profiles", x=counts)
    assert "cat" in result.state.current.clustering.top(1) and "cat" in result.dot
    assert json.loads(result.render("result"))["labels"] == [1, 1, 1, 2, 2, 2]


def test_a_theme_that_cannot_apply_says_so():
    assert "keeps its own colours" in clang_dsl.run("a -> b; theme=dark").messages[0]


@pytest.mark.parametrize("method", ["itcc", "average", "nj"])
@pytest.mark.parametrize("view", ["", "view heatmap"])
def test_a_column_with_no_values_goes_to_cluster_0(method, view, folder):
    counts = np.insert(np.kron(np.eye(2), np.full((3, 2), 4)) + np.eye(6, 4), [0, 2], 0, axis=1)
    script = f"data $x kind=counts; cluster {method} c=2 l=2; {view}"
    result = clang_dsl.run(script + '\nsave "columns.csv" axis=columns', x=csr_array(counts))
    assert result.column_labels.tolist() == [0, 1, 1, 0, 2, 2]
    saved = pd.read_csv("columns.csv")
    assert saved.silhouette.isna().tolist() == (saved.cluster == 0).tolist()
    assert sorted(saved.order) == [1, 2, 3, 4, 5, 6] and "graph" in result.dot
    if method == "average":
        assert is_valid_linkage(np.array(json.loads(result.render("result"))["column_linkage"]))


def test_a_path_can_hold_parameters(folder):
    POINTS.to_csv("points_a.csv", index=False)
    script = 'data f"points_{$set}.csv"; cluster kmeans c=$k; save f"c{$k:02d}.csv"'
    result = clang_dsl.run(script, set="a", k=2)
    assert pd.read_csv("c02.csv").cluster.tolist() == result.labels.tolist()


def test_derive_does_not_pretend_to_change_counts():
    with pytest.raises(clang_dsl.CdotError, match="y holds counts"):
        clang_dsl.run("data $x kind=counts; derive y=(2 * y)", x=POINTS)


@pytest.mark.parametrize("ending", ["json", "nwk", "parquet", "txt"])
def test_half_an_emoji_from_json_can_be_saved(ending, folder):
    rows = [{"id": f"{name}\ud83d", "x\ud83d": len(name)} for name in ("a", "bb", "cccccc")]
    (folder / "t.json").write_text(json.dumps(rows))
    command = "report members to=" if ending == "txt" else "save "
    clang_dsl.run(f'data "t.json"; cluster ward c=2; {command}"out.{ending}"')
    assert b"bb" in (folder / f"out.{ending}").read_bytes()


def test_a_quoted_blank_among_aligned_numbers():
    assert len(clang_dsl.run('data """\nx  y\n1  2\n" "  3\n4  5\n"""').ids) == 3


def test_a_whole_number_beyond_64_bits_is_a_number():
    assert len(clang_dsl.run(f"data $x; keep where (-{10**30} < x)", x=POINTS).ids) == len(ODD)


def test_a_row_of_panels_grows_with_a_heat_map_of_two_objects():
    x = pd.DataFrame({"a": [5, 5, 6, 6, 2, 5], "b": [2, 2, 7, 3, 7, 7], "d": [3, 3, 8, 5, 5, 9]})
    views = 'view clusters as a; view heatmap where (id in ["1", "4"]) as b; view panels [a, b]'
    assert (
        "z-score" in clang_dsl.run(f"data $x; scale zscore; cluster kmeans c=3; {views}", x=x).dot
    )


def test_gaps_that_look_like_a_triangle_under_too_many_names():
    result = clang_dsl.run('data """\na,b,c,d\nNA,NA,NA,NA\n4,NA,NA,NA\n5,7,NA,NA\n"""')
    assert result.ids == ["1", "2", "3"]
