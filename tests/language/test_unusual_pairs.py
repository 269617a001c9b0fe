"""Features that rarely meet."""

from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import clang_dsl
from tests.data.reading import case

ROWS = pd.DataFrame({"x": [0, 1, 2, 3, 50, 51, 53, 56], "y": [1, 2] * 4, "label": list("aabbaabb")})


def test_a_given_tree_is_drawn_after_a_method_that_builds_none():
    script = "cluster kmedoids c=2; view tree"
    assert "Cluster 2" in clang_dsl.run(f'data """((a:1,b:1):5,(c:1,d:2):4);"""; {script}').dot
    with pytest.raises(clang_dsl.CdotError, match="needs a tree"):
        clang_dsl.run(f'data "absent.csv"; {script}')


def test_resamples_keep_a_column_that_only_the_distance_made_a_category():
    script = "data $x; distance euclidean categorical=[label]; cluster kmeans c=2"
    assert clang_dsl.run(script, x=ROWS).scores["stability"] > 0.7


@pytest.mark.filterwarnings("error")
def test_samples_are_titled_without_a_warning(folder):
    rows = (f"g{n},{n % 3 * 5 + 1},{n % 2 + 1},{n * 7 % 50},{'uvw'[n % 3]}" for n in range(21))
    Path("t.csv").write_text("\n".join(["id,x,y,z,k", *rows]))
    assert clang_dsl.run('data "t.csv" transpose=true; cluster ward c=2; view clusters').dot


@pytest.mark.parametrize("distance", ["", "kind=counts; distance gower"])
def test_a_model_of_a_gct_file_places_it(distance, folder):
    data = f'data "{case("expr.gct")}"'
    fitted = clang_dsl.run(f'{data} {distance}; cluster average c=2; save "m.model"')
    assert list(clang_dsl.run(f'{data}; cluster like "m.model"').labels) == list(fitted.labels)


@pytest.mark.parametrize("view", ["clusters", "summary", "heatmap"])
def test_an_svg_shows_no_internal_name_as_a_tooltip(view):
    svg = clang_dsl.run(f'"a-1" -- "b&" -- c; d -- e; cluster leiden; view {view}').render()
    titles = {it.text for it in ElementTree.fromstring(svg).iterfind(".//{*}title")}
    own = {"a-1", "b&", "c", "d", "e", "a-1--b&", "b&--c", "d--e"}
    assert titles == own if view == "clusters" else titles <= own
