"""The examples in docs/models.md that stream files."""

import re
import shlex
from pathlib import Path

import pandas as pd

from clang_dsl import run
from clang_dsl.apps.cli import status_of
from tests.models.customers import customers

PAGE = (Path(__file__).parents[2] / "docs/models.md").read_text("utf-8")


def test_the_examples_run(folder):
    Path("events").mkdir()
    customers().to_parquet("events/a.parquet")
    for script in re.findall(r"```text\n(.*?)```", PAGE, re.S):
        run(script)
    (command,) = re.findall(r"(?m)^\$ cdot (.*)", PAGE)
    assert status_of(shlex.split(command)) == 0
    assert len(pd.read_parquet("labels.parquet")) == 150
