"""`.script` into another folder keeps every path working."""

import os
from pathlib import Path

from clang_dsl.apps.repl.script import _seen_from, _with_images_from
from clang_dsl.catalog.commands import COMMANDS
from clang_dsl.errors import Source
from clang_dsl.syntax.parsing.parser import parse


def test_a_path_on_another_drive_is_written_in_full(folder, monkeypatch):
    def across_drives(*_):
        raise ValueError("path is on mount 'C:', start on mount 'D:'")

    monkeypatch.setattr(os.path, "relpath", across_drives)
    assert _seen_from(Path("out"), Path(), "x.csv") == f'"{folder.resolve().as_posix()}/x.csv"'


def test_pictures_are_found_from_the_scripts_folder(folder):
    text = 'a -> { b [label="image=x", image="logo.png"] }'
    (statement,) = parse(Source("<line>", text), COMMANDS).graphs[0].statements
    assert _with_images_from(Path("out"), statement) == text.replace("logo", "../logo")
    assert _with_images_from(Path(), statement) == text
