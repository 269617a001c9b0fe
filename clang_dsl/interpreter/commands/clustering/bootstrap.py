"""`bootstrap=`: builds the tree again from sites or columns that are drawn with replacement."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from clang_dsl.catalog.distances import SEQUENCES
from clang_dsl.catalog.entries import Method
from clang_dsl.core.arrays import Ints
from clang_dsl.core.fit import Fit
from clang_dsl.core.threads import one_blas_thread
from clang_dsl.core.trees.support import support
from clang_dsl.data.dataset import texts
from clang_dsl.data.geometry import Geometry
from clang_dsl.data.payloads import Features, Strings
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.transforms.components import projecting
from clang_dsl.errors import CdotError, counted
from clang_dsl.interpreter.commands.clustering.fitting import fitted
from clang_dsl.progress import track

#: From a generator and an order for the objects, to the resampled data.
Resampler = Callable[[np.random.Generator, Ints], Geometry]


def with_support(clustering: Clustering) -> Clustering:
    count = clustering.options["bootstrap"]
    with one_blas_thread():
        return replace(clustering, support=support(clustering.fit, _replicates(clustering, count)))


def _replicates(clustering: Clustering, count: int) -> Iterator[tuple[Fit, Ints]]:
    geometry, method, rng = clustering.geometry, clustering.method, clustering.rng()
    assert isinstance(method, Method)
    resampled, what = _resampler(geometry)
    options, failures = method.defaults() | {"c": 1}, []
    for _ in track("bootstrap", range(count)):
        # Ties go to the earlier object, so in one order they would look like support.
        rows = rng.permutation(geometry.dataset.n)
        try:
            yield fitted(method, resampled(rng, rows), options).fit, rows
        except CdotError as error:
            failures.append(error)
            if 2 * len(failures) > count:
                message = f"most resamples of the {what} give no tree: {error.message}"
                raise CdotError(message, hints=error.hints) from None
    used = counted(count - len(failures), "resample")
    lost = f"; {len(failures):,} more gave no tree, as {failures[0].message}" if failures else ""
    geometry.say(f"support from {used} of the {what}{lost}")


def _resampler(geometry: Geometry) -> tuple[Resampler, str]:
    """Also gives what it draws from: `896 sites`."""
    dataset, distance = geometry.dataset, geometry.distance_for()
    if distance is None:
        hints = ["load the alignment or the table that they came from"]
        raise CdotError(
            f"bootstrap= needs sites or columns, and {dataset.name} has only distances or edges",
            hints=hints,
        )
    if dataset.holds(Strings):
        if not distance.on_strings.startswith(SEQUENCES):
            hints = ["align the sequences, and use the distance hamming, jc69 or k2p"]
            raise CdotError(f"bootstrap= needs sites, which {distance.name} lacks", hints=hints)
        return _by_sites(geometry), counted(len(dataset.strings[0]), "site")
    count = len(dataset.features) + len(geometry.category_codes)
    is_mixed = projecting(dataset) or dataset.text_vectors is not None
    if is_mixed or distance.name == "haversine" or count < 2:
        raise CdotError(
            "bootstrap= needs several columns that count one by one",
            hints=["not `scale pca`, haversine or texts; try `report stability`"],
        )
    return _by_columns(geometry), counted(count, "column")


def _by_sites(geometry: Geometry) -> Resampler:
    from clang_dsl.core.distances.sequences import sites_of

    dataset, distance = geometry.dataset, geometry.distance_for()
    sites = sites_of(dataset.strings)
    length = sites.shape[1]

    def resampled(rng: np.random.Generator, rows: Ints) -> Geometry:
        drawn = sites[rows].take(rng.integers(length, size=length), axis=1)
        strings = Strings(texts(drawn.view(f"U{length}").ravel().tolist()))
        sample = replace(dataset, payload=strings, given_ids=dataset.ids[rows], columns={})
        return Geometry(sample, lambda _: None, distance)

    return resampled


def _by_columns(geometry: Geometry) -> Resampler:
    dataset, distance = geometry.dataset, geometry.distance_for()
    names, numeric = [*dataset.features, *geometry.category_codes], len(dataset.features)

    def resampled(rng: np.random.Generator, rows: Ints) -> Geometry:
        drawn = np.sort(rng.integers(len(names), size=len(names)))
        copies = {str(place): names[column] for place, column in enumerate(drawn.tolist())}
        features, categories = np.split(list(copies), [np.count_nonzero(drawn < numeric)])
        sample = replace(
            dataset,
            payload=Features(features.tolist(), dataset.values[rows][:, drawn[drawn < numeric]]),
            given_ids=dataset.ids[rows],
            columns={copy: dataset.columns[copies[copy]][rows] for copy in categories.tolist()},
        )
        given = geometry.weights
        weights = {copy: given[name] for copy, name in copies.items() if name in given}
        return Geometry(sample, lambda _: None, distance, categories.tolist(), weights)

    return resampled
