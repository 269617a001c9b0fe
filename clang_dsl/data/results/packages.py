"""What a cluster of a graph is about: its members' package or folder, or its leading members."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from clang_dsl.data.dataset import Dataset
from clang_dsl.data.labels import parts_end, plain_names, short_names

MOST_PACKAGES = 3
LEAST_COVER = 0.5  # the share of the members that the packages named must hold
LEAST_PART = 0.15  # of the members, for a package to be named
LEAST_LIFT = 1.2  # how much commoner a package must be here than in the whole graph
LEADERS = 2
LONGEST_LEADERS = 36  # characters


class Packages:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset

    @cached_property
    def names(self) -> list[str]:
        """What each node is called."""
        return short_names(self._dataset)

    def title(self, members: Sequence[int]) -> str:
        """`in django.db`, `mostly src/cli, src/main` or `around app`. Leaders come first."""
        if len(members) < 2:
            return ""
        # A few deep packages say most. Failing that, one that holds enough members by itself.
        for least in (LEAST_PART, LEAST_COVER):
            found: list[str] = []
            left = list(members)
            while len(found) < MOST_PACKAGES and (
                best := self._best(left, len(members), least, found)
            ):
                found.append(best)
                left = [row for row in left if best not in self._homes[row]]
            if found and len(left) <= (1 - LEAST_COVER) * len(members):
                named = ", ".join(self._shown(package) for package in found)
                return f"{'mostly' if left else 'in'} {named}"
        leaders = [self.names[row] for row in members[:LEADERS]]
        return "around " + ", ".join(leaders[: 1 + (sum(map(len, leaders)) <= LONGEST_LEADERS)])

    def _best(self, rows: list[int], size: int, least: float, found: list[str]) -> str | None:
        """The package that matches these rows best, by the F-measure; of equals, the deepest."""
        everywhere, total = self._sizes, self._dataset.n
        here = Counter(package for row in rows for package in self._homes[row])
        fits = {
            package: (count / (len(rows) + everywhere[package]), len(package))
            for package, count in here.items()
            if count >= max(least * size, 2)
            and count / size >= min(LEAST_LIFT * everywhere[package] / total, 1)
            and everywhere[package] < total
            and not any(other.startswith(package) for other in found)
        }
        return max(fits, key=fits.__getitem__, default=None)

    def _shown(self, package: str) -> str:
        """Without the folders that hold the whole graph, but for the last of them."""
        return package.removeprefix(self._root).rstrip("./\\:")

    @cached_property
    def _root(self) -> str:
        shared = [it for it, count in self._sizes.items() if count == self._dataset.n]
        return "".join(sorted(shared, key=len)[-2:-1])

    @cached_property
    def _homes(self) -> list[list[str]]:
        """The packages that each node is in, each with its separator. A package is in itself."""
        pairs = zip(self._dataset.ids.tolist(), plain_names(self._dataset), strict=True)
        paths = [own if parts_end(own) else name for own, name in pairs]
        homes = [
            [path[:end] for end in parts_end(path) if _has_letters(path[:end])] for path in paths
        ]
        packages = {home.rstrip("./\\:"): home for each in homes for home in each}
        return [
            [*each, packages[path]] if path in packages else each
            for each, path in zip(homes, paths, strict=True)
        ]

    @cached_property
    def _sizes(self) -> Counter[str]:
        return Counter(package for homes in self._homes for package in homes)


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))
