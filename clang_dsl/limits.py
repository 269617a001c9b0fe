"""The sizes past which cdot refuses a job, before it starts."""

from __future__ import annotations

import os
import re
import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from clang_dsl.errors import CdotError

NESTING = 100  # subgraphs, lists and expressions
INCLUDE_DEPTH = 32
INCLUDES = 1000  # in all: a few files that include each other twice would never end
RANGE = 200  # values in c=A..B
TERMS = 200_000  # in one expression, with its parameters in
LINKED_IDS = 1000  # in one mustlink or cannotlink, which stands for every pair
MEMORY_SHARE = 0.8


def memory_limit() -> float:
    """Bytes that one job may take: a share of what the machine, container and `ulimit` leave."""
    if sys.platform == "win32":
        return float("inf")  # Windows commits memory up front, so allocation fails cleanly
    import resource

    used, machine = _sizes_in("/proc/self/status"), _sizes_in("/proc/meminfo")
    installed = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    left = [installed - used["VmRSS"]]
    if "MemAvailable" in machine:
        left.append(machine["MemAvailable"] + machine["SwapFree"])
    for kind, usage in ((resource.RLIMIT_AS, "VmSize"), (resource.RLIMIT_DATA, "VmData")):
        if (cap := resource.getrlimit(kind)[0]) > 0:
            left.append(cap - used[usage])
    for control in ("memory.max", "memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):
            left.append(int(Path("/sys/fs/cgroup", control).read_text()) - used["VmRSS"])
    return MEMORY_SHARE * max(min(left), 0)


def _sizes_in(name: str) -> Counter[str]:
    """The bytes that one of Linux's status files gives for each name. Elsewhere all are 0."""
    with suppress(OSError):
        found = re.findall(r"(\w+):\s+(\d+) kB", Path(name).read_text(errors="replace"))
        return Counter({key: 1024 * int(size) for key, size in found})
    return Counter()


def require_memory(needed: float, job: str, hints: Iterable[str] = ()) -> None:
    """Refuse `job` ("the distances of 200,000 objects") if `needed` bytes cannot fit."""
    if needed > 1e8 and needed > (limit := memory_limit()):
        raise CdotError(
            f"{job} would need {needed / 1e9:,.1f} GB of memory, and {limit / 1e9:,.1f} GB is free"
            " for it",
            hints=hints,
        )
