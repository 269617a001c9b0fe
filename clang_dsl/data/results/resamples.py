"""A clustering, run again on resamples of its data. Runs are made when first asked for."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from clang_dsl.catalog.commands.report import RESAMPLES
from clang_dsl.core.arrays import Ints
from clang_dsl.core.threads import paced_map
from clang_dsl.errors import CdotError

if TYPE_CHECKING:
    from clang_dsl.core.validity.stability import Stability

#: `rerun(rng, most)` gives the labels of one resample of at most that many objects.
Rerun = Callable[[np.random.Generator, int], Ints]


class Resamples:
    def __init__(self, labels: Ints, rerun: Rerun, seed: int) -> None:
        self._labels, self._rerun, self._seed = labels, rerun, seed
        self._runs: dict[tuple[int, int], Ints | CdotError] = {}
        self._judged: dict[tuple[int, int | None], Stability] = {}

    def runs(self, count: int = RESAMPLES.default, most: int | None = None) -> list[Ints]:
        """A resample that the method cannot cluster, say for want of distinct rows, is left out."""
        keys = [(place, most or len(self._labels)) for place in range(count)]
        new = [key for key in keys if key not in self._runs]
        self._runs.update(zip(new, paced_map(self._run, new, "resampling"), strict=True))
        found = [self._runs[key] for key in keys]
        failures = [it for it in found if isinstance(it, CdotError)]
        if 2 * len(failures) > count:
            cause = failures[0]
            raise CdotError(
                f"most resamples cannot be clustered: {cause.message}", None, cause.hints
            )
        return [it for it in found if not isinstance(it, CdotError)]

    def stability(self, count: int = RESAMPLES.default, most: int | None = None) -> Stability:
        from clang_dsl.core.validity.stability import stability

        if (count, most) not in self._judged:
            self._judged[count, most] = stability(self._labels, self.runs(count, most))
        return self._judged[count, most]

    def _run(self, key: tuple[int, int]) -> Ints | CdotError:
        try:
            labels = self._rerun(np.random.default_rng([self._seed, key[0]]), key[1])
        except CdotError as error:
            return error
        return labels.astype(np.min_scalar_type(-max(int(labels.max()) + 1, 2)))
