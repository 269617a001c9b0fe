import subprocess
import sys

import pytest
from lark import Lark

from clang_dsl import user_cache
from clang_dsl.syntax.parsing import table
from clang_dsl.syntax.parsing.builder import Builder


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Loads the table afresh, with its cache under `tmp_path`."""
    monkeypatch.setattr(user_cache, "folder", lambda: tmp_path / "cdot")
    return lambda: table.load_table.__wrapped__().rows


def test_the_grammar_has_no_conflicts():
    grammar = table.GRAMMAR.read_text(encoding="utf-8")
    assert Lark(grammar, parser="lalr", lexer="basic", start=table.STARTS, strict=True).rules


def test_the_builder_has_a_method_for_each_rule_and_no_other():
    methods = {name for name in vars(Builder) if not name.startswith("_")}
    assert methods == {method for _, _, method in table.load_table().rules if method}


def test_a_damaged_cache_is_replaced(load, tmp_path):
    rows = load()
    (path,) = (tmp_path / "cdot").iterdir()
    whole = path.read_bytes()
    assert load() == rows
    path.write_bytes(whole.replace(b"NAME", b"MANE"))
    assert any("NAME" in row for row in load())
    assert b"MANE" not in path.read_bytes()


def test_a_cache_that_cannot_be_written_is_done_without(load, tmp_path):
    (tmp_path / "cdot").write_text("a file where the folder should be")
    assert load()


def test_with_a_cache_parsing_imports_nothing_heavy(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    code = (
        "import sys; from clang_dsl.syntax.parsing.parser import parse_value; parse_value('1');"
        "print({'lark', 'numpy', 'rapidfuzz'} & set(sys.modules))"
    )
    for _ in range(2):
        output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert output == "set()\n"
