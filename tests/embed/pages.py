"""The one block that every host must take unchanged, its data, and a way to run a host."""

import os
import subprocess
import sys
from pathlib import Path

from sklearn.datasets import load_iris

SCRIPT = 'data "iris.csv" truth=species\ncluster kmeans c=3\nexpect (ari > 0.7)\nreport scores\n'
BLOCK = f'```cdot caption="Three species"\n{SCRIPT}```\n'
PROGRAMS = Path(sys.executable).parent


def build(*command, ok=True):
    environment = os.environ | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    said = done.stdout + done.stderr
    assert (done.returncode == 0) == ok and "Traceback" not in said, said
    return said


def write_iris(folder, rows=150, scrambled=False):
    iris = load_iris(as_frame=True)
    species = iris.target_names[[0, 1, 2] * 50 if scrambled else iris.target]
    folder.mkdir(parents=True, exist_ok=True)
    iris.data.assign(species=species).head(rows).to_csv(folder / "iris.csv", index=False)
