"""Runs `cdot` as a user would."""

import subprocess
import sys

CDOT = [sys.executable, "-m", "clang_dsl"]


def cdot(*arguments, stdin=b"", status=0, **more):
    done = subprocess.run([*CDOT, *map(str, arguments)], input=stdin, capture_output=True, **more)
    assert b"Traceback" not in done.stderr, done.stderr.decode()
    assert done.returncode == status, done.stderr.decode()
    return done
