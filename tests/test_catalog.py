"""The same checks for every entry of the catalog."""

import inspect
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import clang_dsl
from clang_dsl.apps.commands.check import errors_in
from clang_dsl.catalog.commands import COMMANDS
from clang_dsl.catalog.entries import ConstraintSupport, Input, load
from clang_dsl.catalog.functions import FUNCTIONS
from clang_dsl.catalog.methods import METHODS
from clang_dsl.catalog.topics import explain
from clang_dsl.catalog.views import THEMES, VIEWS
from clang_dsl.data.expressions import functions
from clang_dsl.errors import Source
from clang_dsl.render.graphviz import render

ENTRIES = [
    entry for command in COMMANDS.values() for entry in (command, *command.variants.values())
]
ON_TABLES = [name for name, method in METHODS.items() if method.takes is not Input.LINKS]
GROUPS = np.repeat([0, 1, 2], [16, 14, 12])
#: Three tight groups, positive and in different directions, so that counts methods see them too.
PLANTED = (
    1 + 20 * np.repeat(np.eye(3), 2, axis=1)[GROUPS] + np.random.default_rng(0).random((42, 6))
)


def statement(name, c=3):
    return f"cluster {name}" + (f" c={c}" if "c" in METHODS[name].defaults() else "")


def planted_triples():
    lines = [
        f"<x:e{row}_{copy}> a <x:T{group}_{copy}> . <x:s> <x:link{row:02}> <x:e{row}_{copy}> ."
        for row, group in enumerate(GROUPS)
        for copy in range(2)
    ]
    return "\n".join(lines)


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.name)
def test_an_entry_loads_has_help_and_its_example_runs(entry, folder):
    assert not entry.run or callable(load(entry.run))
    assert any(entry.summary in str(topic) for topic in explain([entry.name]))
    if 'data "' in entry.example:  # the user's own file
        assert errors_in(Source("example", entry.example)) == []
    elif entry.example:
        assert "graph" in clang_dsl.run(entry.example).dot


@pytest.mark.parametrize("name", METHODS)
def test_a_methods_signature_matches_its_options(name):
    method = METHODS[name]
    arguments = dict.fromkeys([*method.fit_options, "rng"])
    if method.honours is not ConstraintSupport.NONE:
        arguments["pairs"] = ()
    inspect.signature(load(method.run)).bind(None, **arguments)
    assert bool(method.chooser) == ("c" in method.defaults())


def test_every_function_is_both_declared_and_defined():
    assert set(FUNCTIONS) == {*functions.ON_NUMBERS, *functions.ON_ANYTHING, *functions.AGGREGATES}


@pytest.mark.parametrize("name", METHODS)
def test_planted_clusters_are_found_and_every_view_draws(name, folder):
    (folder / "planted.ttl").write_text(planted_triples())
    source = PLANTED if name in ON_TABLES else "planted.ttl"
    script = f"data $x; {statement(name)}"
    result = clang_dsl.run(script, x=source)
    assert result.labels.tolist() == (GROUPS + 1).tolist()
    assert result.scores.keys() >= set(METHODS[name].scores)
    assert clang_dsl.run(script, x=source).dot == result.dot

    supported = [
        view for view in VIEWS.values() if not view.needs or view.needs & METHODS[name].gives
    ]
    for place, view in enumerate(supported):
        drawn = clang_dsl.run(f"{script}; view {view.name}; theme={THEMES[place % 2]}", x=source)
        warnings = []
        svg = ET.fromstring(render(drawn.dot.encode(), "svg", warn=warnings.append))
        assert (view.name, warnings) == (view.name, [])
        assert float(svg.get("width").removesuffix("pt")) <= 1600
        assert sorted(drawn.table["order"]) == list(range(1, 43))


@pytest.mark.parametrize("name", [name for name in ON_TABLES if METHODS[name].chooser])
def test_c_is_chosen(name):
    assert clang_dsl.run(f"data $x; cluster {name}", x=PLANTED).scores["c"] == 3


@pytest.mark.parametrize("name", ON_TABLES)
def test_shuffling_the_rows_keeps_the_partition(name):
    order = np.random.default_rng(1).permutation(len(GROUPS))
    labels = clang_dsl.run(f"data $x; {statement(name)}", x=PLANTED[order]).labels
    assert adjusted_rand_score(GROUPS[order], labels) == 1


DEGENERATE = {
    "a constant column": np.c_[PLANTED, np.ones(42)],
    "huge values": PLANTED * 1e298,
    "tiny values": PLANTED * 1e-200,
    "a common offset": PLANTED + 1e9,
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", DEGENERATE)
@pytest.mark.parametrize("name", ON_TABLES)
def test_awkward_values_give_the_right_answer_or_a_clear_error(name, case):
    try:
        result = clang_dsl.run(f"data $x; {statement(name)}", x=DEGENERATE[case])
        assert result.dot and result.table
    except clang_dsl.CdotError as error:
        assert case != "a constant column"
        assert error.hints
    else:
        assert adjusted_rand_score(GROUPS, result.labels) == 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rows", [1, 2, 8])
@pytest.mark.parametrize("c", [1, 2, "auto"])
@pytest.mark.parametrize("name", ON_TABLES)
def test_identical_rows_stay_together_or_give_a_clear_error(name, c, rows):
    try:
        result = clang_dsl.run(f"data $x; {statement(name, c)}", x=np.tile([1.0, 2, 4], (rows, 1)))
        assert result.dot and result.table
    except clang_dsl.CdotError as error:
        assert c != 1 or rows < 5, error
    else:
        # A cut must give exactly c, even with ties.
        is_doubted = "no clear structure" in "".join(result.messages)
        assert len(set(result.labels)) == 1 or c == 2 or is_doubted
