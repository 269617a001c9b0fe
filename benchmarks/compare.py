"""Runs each job's contenders in turn, and prints wall time, peak memory and quality.

This process imports nothing heavy: a child's peak memory starts from its parent's.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from jobs import HERE, PROCESS_JOBS
from kernel_jobs import KERNEL_JOBS
from trees import TREE_JOBS

JOBS = PROCESS_JOBS | KERNEL_JOBS | TREE_JOBS
PATIENCE = 10  # seconds of repeats for each contender, past the first run


class Reading(NamedTuple):
    seconds: float
    megabytes: float
    quality: float | None


def measure(command, folder):
    """A contender may print JSON with its `quality`, and the `seconds` of the part that counts."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = status
        output.seek(0)
        errors.seek(0)
        if status:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.read().decode()}")
        said = json.loads(output.read() or "{}")
    megabytes = usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
    return Reading(said.get("seconds", seconds), megabytes, said.get("quality"))


def race(job, folder, repeats):
    """The best reading of each contender. They take turns, so that noise hits all alike."""
    present = {name: it for name, it in job.contenders.items() if shutil.which(it.command[0])}
    readings = {name: [] for name in present}
    spent = dict.fromkeys(present, 0.0)
    for _ in range(repeats):
        for name, contender in present.items():
            if spent[name] < PATIENCE:
                start = time.perf_counter()
                readings[name].append(measure(contender.command, folder))
                spent[name] += time.perf_counter() - start
    best = {name: min(found, key=lambda it: it.seconds) for name, found in readings.items()}
    for name, contender in present.items():
        if contender.judge:
            best[name] = best[name]._replace(quality=measure(contender.judge, folder).quality)
    return best


def rows(job, best):
    for name, contender in job.contenders.items():
        first = name == "cdot"
        title = "; ".join(filter(None, (job.title, job.quality))) if first else ""
        if name not in best:
            yield [title, name, "not installed", "", "", "", ""]
            continue
        seconds, megabytes, quality = best[name]
        ratio = seconds / best["cdot"].seconds
        verdict = "" if first else f"{contender.target:g}x" + " missed" * (ratio < contender.target)
        figures = [
            f"{seconds:.3f}",
            f"{megabytes:.0f}",
            "" if quality is None else f"{quality:.7g}",
        ]
        yield [title, name, *figures, "" if first else f"{ratio:.1f}x", verdict]


def main():
    parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=", ".join(JOBS))
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--folder", type=Path, help="keep the inputs and outputs here")
    found = parser.parse_args()
    if strangers := set(found.jobs) - set(JOBS):
        parser.error(f"no such job: {', '.join(strangers)}")
    print("| Job; quality | Contender | Seconds | Peak MB | Quality | cdot is faster by | Target |")
    print("| --- | --- | ---: | ---: | ---: | ---: | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        folder = found.folder or Path(scratch)
        folder.mkdir(exist_ok=True)
        for job in (JOBS[name] for name in found.jobs or JOBS):
            if job.input and not (folder / job.input).exists():
                subprocess.run(
                    [sys.executable, HERE / "inputs.py", job.input], cwd=folder, check=True
                )
            for row in rows(job, race(job, folder, found.repeats)):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
