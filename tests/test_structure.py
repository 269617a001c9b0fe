"""Rules for the source tree that the import contracts cannot state."""

import ast
from collections import Counter
from pathlib import Path

import grimp
import networkx as nx

SOURCE = sorted((Path(__file__).parents[1] / "clang_dsl").rglob("*.py"))


def test_no_import_runs_in_a_circle():
    imports = grimp.build_graph("clang_dsl", cache_dir=None)
    graph = nx.DiGraph(
        {it: imports.find_modules_directly_imported_by(it) for it in imports.modules}
    )
    graph.remove_node("clang_dsl")  # the front door, which only hands on the public names
    assert [it for it in nx.strongly_connected_components(graph) if len(it) > 1] == []


def test_no_two_classes_share_a_name():
    trees = (ast.parse(path.read_text("utf-8")) for path in SOURCE)
    names = Counter(it.name for tree in trees for it in tree.body if isinstance(it, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_no_folder_is_a_heap():
    sizes = Counter(path.parent for path in SOURCE if path.name != "__init__.py")
    assert [folder for folder, size in sizes.items() if size > 16] == []
