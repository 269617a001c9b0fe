"""The wheel holds all that cdot needs outside the checkout."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_a_wheel_is_whole_and_runs_elsewhere(tmp_path):
    source, installed = tmp_path / "source", tmp_path / "installed"
    for name in ("clang_dsl", "grammar"):
        left_by_runs = shutil.ignore_patterns("__pycache__", ".uuid")
        shutil.copytree(ROOT / name, source / name, ignore=left_by_runs)
    wanted = {path.relative_to(source).as_posix() for path in source.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    build = "from setuptools import build_meta; build_meta.build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert wanted <= {name.removeprefix("cdot_") for name in wheel.namelist()}
        wheel.extractall(installed)
    code = (
        "import clang_dsl, cdot_grammar as grammar; print(clang_dsl.__file__, grammar.__file__);"
        "clang_dsl.run('data iris; cluster nerhcm c=3').render('svg')"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=installed, check=True, capture_output=True
    )
    assert done.stdout.decode().count(str(installed)) == 2
